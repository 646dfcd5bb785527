kartstep_library(inspect
  PUBLIC kartstep::bot kartstep::replay kartstep::report pugixml::pugixml
  PRIVATE fmt::fmt)
