kartstep_library(server_examples
  PUBLIC kartstep::server)
