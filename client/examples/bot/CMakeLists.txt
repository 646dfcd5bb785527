# A project of its own: copy this folder anywhere. It uses an installed Kartstep, or fetches one:
#
#   cmake -S . -B build [-DCMAKE_PREFIX_PATH=PREFIX | -DKARTSTEP_GIT_URL=URL]
#   cmake --build build
#   build/bot [HOST:PORT]
cmake_minimum_required(VERSION 3.25)
project(KartstepBot LANGUAGES CXX)

set(KARTSTEP_GIT_URL "" CACHE STRING "A git repository to fetch Kartstep from, in place of an installed copy")
set(KARTSTEP_GIT_TAG origin/HEAD CACHE STRING "The tag, branch or commit to fetch")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(KARTSTEP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Kartstep GIT_REPOSITORY ${KARTSTEP_GIT_URL} GIT_TAG ${KARTSTEP_GIT_TAG})
  FetchContent_MakeAvailable(Kartstep)
else()
  find_package(Kartstep 0.1 REQUIRED COMPONENTS client)
endif()

add_executable(bot main.cpp)
target_link_libraries(bot PRIVATE kartstep::client kartstep::content)
