kartstep_library(leaderboard
  PUBLIC kartstep::replay kartstep::report
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json kartstep::libsqlite3)
