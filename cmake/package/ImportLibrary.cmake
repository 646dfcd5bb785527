# kartstep_import_library(NAME HEADER [REQUIRED])
# Defines kartstep::libNAME for a C library that has no CMake package everywhere, if it is found. It is a
# target, so that an installed package names no path of the machine that built it.
function(kartstep_import_library name header)
  string(TOUPPER KARTSTEP_${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} ${ARGN})
  find_library(${prefix}_LIBRARY NAMES ${name} lib${name} ${ARGN})
  if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY AND NOT TARGET kartstep::lib${name})
    add_library(kartstep::lib${name} UNKNOWN IMPORTED)
    set_target_properties(kartstep::lib${name} PROPERTIES
      IMPORTED_LOCATION "${${prefix}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
  endif()
endfunction()
