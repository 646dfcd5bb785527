# What the source build and an installed package share, so that KARTSTEP_STUDIO means the same in both.
# See docs/studio.md.

# kartstep_core_options(TARGET): no exceptions and no floating-point registers.
function(kartstep_core_options target)
  if(MSVC)
    return()
  endif()
  target_compile_options(${target} PRIVATE -fno-exceptions)
  # Only GCC turns -mgeneral-regs-only into an error at the offending line. A specs file hides the
  # flag from clang-tidy and clangd, which could not parse the standard library with it.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64")
    target_compile_options(${target} PRIVATE -specs=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/no-floating-point.specs)
  endif()
endfunction()

# kartstep_export_only_c_api(TARGET VERSION_SCRIPT)
# Hidden visibility leaves the standard library's templates and GCC's ifunc resolvers exported.
function(kartstep_export_only_c_api target exports)
  if(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_kartstep_*")
  elseif(NOT WIN32)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--gc-sections)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

# kartstep_studio_objects(PART INCLUDE_FOLDER...)
# Compiles the studio's folder PART, rules or server, as kartstep_studio_PART, unless it has no sources.
function(kartstep_studio_objects part)
  set(target kartstep_studio_${part})
  get_filename_component(studio "${KARTSTEP_STUDIO}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
  file(GLOB_RECURSE any "${studio}/rules/*.cpp" "${studio}/server/*.cpp")
  if(NOT any)
    message(FATAL_ERROR "KARTSTEP_STUDIO is ${studio}, which has no .cpp file under rules/ or server/.")
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${studio}/${part}/*.cpp")
  if(NOT sources OR TARGET ${target})
    return()
  endif()
  add_library(${target} OBJECT ${sources})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} SYSTEM PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD OFF)
  if(part STREQUAL "rules")
    kartstep_core_options(${target})
  else()
    target_link_libraries(${target} PRIVATE fmt::fmt)
  endif()
endfunction()
