kartstep_test(host
  SOURCES admin_test.cpp capacity_test.cpp host_test.cpp http_test.cpp output_test.cpp pacer_test.cpp serve_test.cpp
  LINK kartstep::client kartstep::content kartstep::host nlohmann_json::nlohmann_json)
target_compile_definitions(test_host PRIVATE KARTSTEP_PROGRAM="$<TARGET_FILE:kartstep>")
add_dependencies(test_host kartstep)
