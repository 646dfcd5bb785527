kartstep_library(server_examples
  SOURCES thunderbolt.cpp
  PUBLIC kartstep::server)
