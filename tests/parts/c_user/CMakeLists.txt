# A C-only project that builds the C example against an installed Kartstep.
cmake_minimum_required(VERSION 3.16)
project(CUser LANGUAGES C)

find_package(Kartstep 0.1 REQUIRED COMPONENTS c)
add_executable(racer ${EXAMPLES}/racer.c)
target_link_libraries(racer PRIVATE kartstep::c)
