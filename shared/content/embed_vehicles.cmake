# Turns each `key = value` line of the files in vehicles/ into a row of vehicle_settings.inc, so that a
# client has the built-in vehicles without linking a TOML reader. A test reads the same files as TOML.
file(GLOB_RECURSE vehicle_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/vehicles
  ${CMAKE_CURRENT_LIST_DIR}/vehicles/*.toml)
set(rows "")
foreach(file IN LISTS vehicle_files)
  set(path ${CMAKE_CURRENT_LIST_DIR}/vehicles/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  string(REGEX REPLACE "\\.toml$" "" vehicle ${file})
  file(STRINGS ${path} lines REGEX "^[a-z]" ENCODING UTF-8)
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "^([a-z_.]+) = \"?([^\"#]+)\"?$")
      message(FATAL_ERROR "${path}: a built-in vehicle takes only plain 'key = value' lines: ${line}")
    endif()
    string(APPEND rows "Setting{\"${vehicle}\", \"${CMAKE_MATCH_1}\", \"${CMAKE_MATCH_2}\"},\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/vehicle_settings.inc CONTENT "${rows}" @ONLY)
