kartstep_test(batch
  SOURCES command_test.cpp summary_test.cpp
  LINK kartstep::tools nlohmann_json::nlohmann_json)
