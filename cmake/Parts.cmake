# kartstep_part(NAME DESCRIPTION DEFAULT [NEEDS part...])
# Declares the option KARTSTEP_BUILD_<NAME>. It is off by default if a part that it needs is off, and an error
# if it is on all the same.
function(kartstep_part name description default)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "NEEDS")
  set(remedy "")
  foreach(needed IN LISTS arg_NEEDS)
    if(NOT KARTSTEP_BUILD_${needed})
      set(default OFF)
      string(APPEND remedy " -DKARTSTEP_BUILD_${needed}=ON")
    endif()
  endforeach()
  option(KARTSTEP_BUILD_${name} "Build ${description}" ${default})
  if(KARTSTEP_BUILD_${name} AND remedy)
    message(FATAL_ERROR "KARTSTEP_BUILD_${name} (${description}) needs parts that are switched off. "
      "Configure with${remedy}, or with -DKARTSTEP_BUILD_${name}=OFF.")
  endif()
endfunction()

# kartstep_folders(VARIABLE MARK)
# Sets VARIABLE to the folders that have that mark in folders.txt, lowest layer first.
function(kartstep_folders variable mark)
  set(list ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/folders.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  file(STRINGS ${list} folders REGEX "^[^#].* ${mark}( |$)")
  list(TRANSFORM folders REPLACE " .*" "")
  set(${variable} ${folders} PARENT_SCOPE)
endfunction()
