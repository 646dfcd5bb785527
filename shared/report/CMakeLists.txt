# Results read the same from every command and from the admin API.
kartstep_library(report
  PUBLIC kartstep::codec
  PRIVATE kartstep::content fmt::fmt nlohmann_json::nlohmann_json)
