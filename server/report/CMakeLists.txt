# Results read the same from every command and from the admin API.
kartstep_library(report
  SOURCES csv.cpp json.cpp race_report.cpp
  PUBLIC kartstep::codec
  PRIVATE kartstep::content fmt::fmt nlohmann_json::nlohmann_json)
