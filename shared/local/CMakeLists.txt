kartstep_library(local
  PUBLIC kartstep::bot kartstep::content
  PRIVATE fmt::fmt)
