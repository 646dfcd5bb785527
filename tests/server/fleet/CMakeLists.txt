if(NOT KARTSTEP_BUILD_FLEET)
  return()
endif()
find_program(KARTSTEP_NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)

# The board's tests run real programs too.
add_library(kartstep_test_processes OBJECT processes.cpp)
kartstep_configure(kartstep_test_processes)
target_link_libraries(kartstep_test_processes PRIVATE kartstep::tools Boost::unit_test_framework nlohmann_json::nlohmann_json)
target_compile_options(kartstep_test_processes PRIVATE ${quick_test_options})
target_compile_definitions(kartstep_test_processes
  PUBLIC KARTSTEP_SANITIZED=$<BOOL:${KARTSTEP_SANITIZE}> KARTSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    KARTSTEP_PROGRAM="$<TARGET_FILE:kartstep>" KARTSTEP_NATS_SERVER="${KARTSTEP_NATS_SERVER}")
add_dependencies(kartstep_test_processes kartstep)

# One program, for the sake of the build. `test_fleet --run_test=SUITE` runs a part.
kartstep_test(fleet
  SOURCES
    broker_test.cpp
    loss_test.cpp
    results_test.cpp
    server_test.cpp
    work_test.cpp
  LINK kartstep::tools kartstep_test_processes nlohmann_json::nlohmann_json)
