# The GDExtension. It is a project of its own, which links a libkartstep that is already built: see scripts/godot.
cmake_minimum_required(VERSION 3.25)
project(KartstepGodot LANGUAGES CXX)

set(KARTSTEP_LIBRARY "" CACHE FILEPATH "libkartstep.so or kartstep.dll")
set(GODOT_INCLUDE_DIR "" CACHE PATH "Where `godot --dump-gdextension-interface` was run")

add_library(kartstep_godot MODULE call.cpp extension.cpp variant.cpp)
target_compile_features(kartstep_godot PRIVATE cxx_std_20)
target_compile_options(kartstep_godot PRIVATE -Wall -Wextra -Wconversion -Wshadow)
target_include_directories(kartstep_godot PRIVATE ../../..)
target_include_directories(kartstep_godot SYSTEM PRIVATE ${GODOT_INCLUDE_DIR})
target_link_libraries(kartstep_godot PRIVATE ${KARTSTEP_LIBRARY})
set_target_properties(kartstep_godot PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  # The library lies beside it, in the addon and in an exported game.
  INSTALL_RPATH $ORIGIN)
install(TARGETS kartstep_godot DESTINATION .)
