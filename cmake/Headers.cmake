# The C++ headers as other projects get them, installed or from a subproject, so that they can live beside a
# game's own. Each finds the others by a relative path, which no `math/vector.hpp` of the game's can capture,
# and hides the macros of windows.h from itself.
set(KARTSTEP_PUBLISHED_HEADERS ${PROJECT_BINARY_DIR}/include)

# kartstep_publish_headers(PATTERN...): each under `kartstep/` and the name by which the sources include it.
function(kartstep_publish_headers)
  set(macros far interface max min near small)
  list(TRANSFORM macros REPLACE ".+" "#pragma push_macro(\"\\0\")\n#undef \\0\n" OUTPUT_VARIABLE hide)
  list(TRANSFORM macros REPLACE ".+" "#pragma pop_macro(\"\\0\")\n" OUTPUT_VARIABLE restore)
  string(JOIN "" hide ${hide})
  string(JOIN "" restore ${restore})

  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  foreach(header IN LISTS headers)
    string(REGEX REPLACE "^shared/" "" name ${header})
    cmake_path(GET name PARENT_PATH folder)
    string(REGEX REPLACE "[^/]+" ".." root ${folder})
    file(READ ${PROJECT_SOURCE_DIR}/${header} text)
    string(REPLACE "#include \"" "#include \"${root}/" text "${text}")
    string(REPLACE "#pragma once\n" "#pragma once\n${hide}" text "${text}")
    set(published ${KARTSTEP_PUBLISHED_HEADERS}/kartstep/${name})
    file(CONFIGURE OUTPUT ${published} CONTENT "@text@\n@restore@" @ONLY)
    if(KARTSTEP_INSTALL)
      install(FILES ${published} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kartstep/${folder}
        COMPONENT Kartstep_Development)
    endif()
  endforeach()
endfunction()

if(KARTSTEP_INSTALL)
  include(GNUInstallDirs)
endif()
# The folders of the component `client`.
kartstep_folders(KARTSTEP_CLIENT_FOLDERS client)
list(TRANSFORM KARTSTEP_CLIENT_FOLDERS REPLACE "^shared/" "")
foreach(folder IN LISTS KARTSTEP_CLIENT_FOLDERS)
  kartstep_publish_headers(shared/${folder}/*.hpp shared/${folder}/*/*.hpp)
endforeach()
kartstep_publish_headers(client/*.hpp)
if(KARTSTEP_BUILD_IMPORT)
  kartstep_publish_headers(shared/import/*.hpp shared/import/*/*.hpp)
endif()
if(KARTSTEP_BUILD_SERVER)
  kartstep_publish_headers(server/*.hpp server/rooms/*.hpp server/examples/*.hpp server/host/*.hpp
    shared/report/*.hpp)
endif()
if(KARTSTEP_BUILD_TOOLS AND KARTSTEP_BUILD_SERVER)
  kartstep_publish_headers(tools/network_simulation.hpp)
endif()
