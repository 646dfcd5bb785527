# A studio's project, with Kartstep as a subproject. check-package.sh looks for what has leaked into it.
cmake_minimum_required(VERSION 3.25)
project(Parent VERSION 2 LANGUAGES C CXX)
enable_testing()

# For every target, Kartstep's too.
include_directories(../game)
add_subdirectory(../../.. kartstep)
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")

file(CONFIGURE OUTPUT game.c CONTENT "int main(void) { return 0; }\n")
add_executable(c_game ${PROJECT_BINARY_DIR}/game.c)
target_link_libraries(c_game PRIVATE kartstep::c)

configure_file(../game/game.cpp.in game.cpp COPYONLY)
add_executable(cpp_game ${PROJECT_BINARY_DIR}/game.cpp)
target_link_libraries(cpp_game PRIVATE kartstep::client kartstep::content kartstep::replay)
target_include_directories(cpp_game PRIVATE ../game)
