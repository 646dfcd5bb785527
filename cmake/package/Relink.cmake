# Links the installed libraries again with the sources in KARTSTEP_STUDIO. A linker takes from a static library
# only what is still undefined, so the studio's functions displace those that stand in for them.
include("${CMAKE_CURRENT_LIST_DIR}/Studio.cmake")

# Gives the studio's PART to whatever links kartstep::PART.
function(_kartstep_add_studio part)
  get_target_property(includes kartstep::${part} INTERFACE_INCLUDE_DIRECTORIES)
  kartstep_studio_objects(${part} ${includes})
  if(TARGET kartstep_studio_${part})
    set_property(TARGET kartstep::${part} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      $<TARGET_OBJECTS:kartstep_studio_${part}> $<LINK_ONLY:kartstep_studio_${part}>)
  endif()
endfunction()

# Called once for each component, when its targets have been loaded.
function(_kartstep_relink component)
  # CMake links nothing that has no source.
  set(nothing "${CMAKE_CURRENT_BINARY_DIR}/kartstep_relink.cpp")
  file(CONFIGURE OUTPUT "${nothing}" CONTENT "")

  if(component STREQUAL "client")
    _kartstep_add_studio(rules)
  elseif(component STREQUAL "server")
    _kartstep_add_studio(server)
  elseif(component STREQUAL "command" AND NOT TARGET kartstep)
    add_executable(kartstep "${nothing}")
    target_link_libraries(kartstep PRIVATE kartstep::command)
    set_target_properties(kartstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
  elseif(component STREQUAL "c")
    add_library(kartstep_c SHARED "${nothing}")
    add_library(kartstep::c ALIAS kartstep_c)
    target_link_libraries(kartstep_c PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,kartstep::c_objects>)
    get_target_property(includes kartstep::c_objects INTERFACE_INCLUDE_DIRECTORIES)
    list(GET includes -1 beside_the_header)
    target_include_directories(kartstep_c SYSTEM INTERFACE "${beside_the_header}")
    set_target_properties(kartstep_c PROPERTIES OUTPUT_NAME kartstep SOVERSION 1
      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
    kartstep_export_only_c_api(kartstep_c "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  endif()
endfunction()
