if(NOT KARTSTEP_BUILD_FLEET)
  return()
endif()
kartstep_test(board
  SOURCES api_test.cpp ranking_test.cpp sources_test.cpp survival_test.cpp
  LINK kartstep::tools kartstep_test_processes nlohmann_json::nlohmann_json)
