if(NOT KARTSTEP_BUILD_FLEET)
  return()
endif()
find_program(KARTSTEP_NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)

# One program, for the sake of the build. `test_fleet --run_test=SUITE` runs a part.
kartstep_test(fleet
  SOURCES
    broker_test.cpp
    loss_test.cpp
    processes.cpp
    results_test.cpp
    server_test.cpp
    work_test.cpp
  LINK kartstep::tools nlohmann_json::nlohmann_json)
target_compile_definitions(test_fleet PRIVATE
  KARTSTEP_SANITIZED=$<BOOL:${KARTSTEP_SANITIZE}>
  KARTSTEP_PROGRAM="$<TARGET_FILE:kartstep>" KARTSTEP_NATS_SERVER="${KARTSTEP_NATS_SERVER}")
add_dependencies(test_fleet kartstep)
