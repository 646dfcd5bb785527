kartstep_library(base
  PRIVATE fmt::fmt)
target_include_directories(kartstep_base SYSTEM PRIVATE ${KARTSTEP_UTF8_INCLUDE_DIR})
# Apart, because of the macros in windows.h.
set_source_files_properties(windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND PROJECT_IS_TOP_LEVEL)
  target_compile_options(kartstep_base PUBLIC
    $<BUILD_INTERFACE:-include${PROJECT_SOURCE_DIR}/cmake/no-narrow-paths.hpp>)
endif()
