kartstep_library(inspect
  PUBLIC kartstep::bot kartstep::replay kartstep::report
  PRIVATE fmt::fmt)
