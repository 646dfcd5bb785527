# A project of its own: copy this folder anywhere. It links an installed Kartstep with rules/ and server/.
#
#   cmake -S . -B build [-DCMAKE_PREFIX_PATH=PREFIX]
#   cmake --build build
#   build/bin/kartstep race --game ball --track bowl
cmake_minimum_required(VERSION 3.25)
project(KartstepBall LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(KARTSTEP_STUDIO ${PROJECT_SOURCE_DIR})
find_package(Kartstep 0.1 REQUIRED COMPONENTS command c)
