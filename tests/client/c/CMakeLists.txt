kartstep_test(capi
  SOURCES
    boundary_test.cpp
    engines_test.cpp
    game_test.cpp
    offline_test.cpp
    online_test.cpp
    track_test.cpp
    verification_test.cpp
  LINK kartstep::c kartstep::netsim kartstep::batch)

kartstep_test(capi_thread SOURCES thread_test.cpp LINK kartstep::c kartstep::netsim)
if(NOT KARTSTEP_SANITIZE)
  # It replaces operator new, as the sanitizers do.
  target_sources(test_capi_thread PRIVATE memory_test.cpp)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME capi_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-exports.sh
    ${CMAKE_NM} $<TARGET_FILE:kartstep_c> ${PROJECT_SOURCE_DIR}/client/c/kartstep.h)
  add_custom_target(test_capi_exports DEPENDS kartstep_c)
endif()
