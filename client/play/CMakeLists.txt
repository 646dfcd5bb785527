add_subdirectory(scene)

# What needs no window, so that it can be tested without one.
kartstep_library(play_logic
  SOURCES
    controls.cpp
    game_session.cpp
    incidents.cpp
    options.cpp
    text.cpp
  PUBLIC kartstep::c SDL2::SDL2
  PRIVATE kartstep::base CLI11::CLI11 fmt::fmt)
# It runs once, and optimising CLI11 would take longer than building the rest of the game.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

add_executable(kartstep-play
  game.cpp
  game_hud.cpp
  hud.cpp
  icons.cpp
  lobby_panel.cpp
  main.cpp
  menu.cpp
  minimap.cpp
  network_panel.cpp
  panels.cpp
  results_panel.cpp
  stage.cpp
  theme.cpp
  trace.cpp
  window.cpp)
kartstep_configure(kartstep-play)
target_link_libraries(kartstep-play PRIVATE
  kartstep::base kartstep::play_logic kartstep::scene fmt::fmt PkgConfig::epoxy kartstep_imgui ${CMAKE_DL_LIBS})
