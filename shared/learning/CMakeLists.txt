kartstep_library(learning
  PUBLIC kartstep::batch kartstep::client kartstep::replay
  PRIVATE fmt::fmt Threads::Threads)
