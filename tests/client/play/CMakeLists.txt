if(NOT KARTSTEP_BUILD_PLAY)
  return()
endif()

kartstep_test(play SOURCES play_test.cpp scene_test.cpp
  LINK kartstep::play_logic kartstep::replay kartstep::scene)

add_custom_target(test_play_online DEPENDS kartstep kartstep-play)
add_test(NAME play_online
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/online_race.py $<TARGET_FILE:kartstep> $<TARGET_FILE:kartstep-play>)
set_tests_properties(play_online PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
