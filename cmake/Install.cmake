# What `cmake --install` gives. See docs/packaging.md.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kartstep)
set(header_folders ${CMAKE_INSTALL_INCLUDEDIR}/kartstep ${CMAKE_INSTALL_INCLUDEDIR})
set(data_folder ${CMAKE_INSTALL_DATADIR}/kartstep)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/kartstep)
set(staging ${PROJECT_BINARY_DIR}/packaging)

# Builds what is installed, and no tests.
add_custom_target(kartstep_installed)

# kartstep_install_libraries(COMPONENT INCLUDES folder... TARGETS name...)
# One component of find_package(Kartstep), whose needs are in package/KartstepConfig.cmake. Each target
# kartstep_NAME is installed as kartstep::NAME.
function(kartstep_install_libraries component)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDES;TARGETS")
  foreach(name IN LISTS arg_TARGETS)
    set_target_properties(kartstep_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS kartstep_${name} EXPORT kartstep_${component}
      RUNTIME COMPONENT Kartstep_Runtime
      LIBRARY COMPONENT Kartstep_Runtime NAMELINK_COMPONENT Kartstep_Development
      ARCHIVE COMPONENT Kartstep_Development
      INCLUDES DESTINATION ${arg_INCLUDES})
    add_dependencies(kartstep_installed kartstep_${name})
  endforeach()
  install(EXPORT kartstep_${component} NAMESPACE kartstep:: FILE Kartstep_${component}.cmake
    DESTINATION ${package_folder} COMPONENT Kartstep_Development)
endfunction()

kartstep_install_libraries(c INCLUDES ${CMAKE_INSTALL_INCLUDEDIR} TARGETS c)
install(FILES client/c/kartstep.h TYPE INCLUDE COMPONENT Kartstep_Development)

# kartstep_archive_objects(NAME PRODUCT): the static library kartstep_NAME, of the objects of a program or a shared
# library, from which package/Relink.cmake links it again.
function(kartstep_archive_objects name product)
  add_library(kartstep_${name} STATIC $<TARGET_OBJECTS:${product}>)
  set_target_properties(kartstep_${name} PROPERTIES LINKER_LANGUAGE CXX)
  get_target_property(libraries ${product} LINK_LIBRARIES)
  target_link_libraries(kartstep_${name} PRIVATE ${libraries})
endfunction()

kartstep_archive_objects(c_objects kartstep_c)
kartstep_install_libraries(client INCLUDES ${header_folders}
  TARGETS ${KARTSTEP_CLIENT_FOLDERS} client udp xxh3 schema asio c_objects)

if(KARTSTEP_BUILD_IMPORT)
  kartstep_install_libraries(import INCLUDES ${header_folders} TARGETS import)
endif()

if(KARTSTEP_BUILD_SERVER)
  kartstep_install_libraries(server INCLUDES ${header_folders} TARGETS server server_examples)
  kartstep_install_libraries(host INCLUDES ${header_folders} TARGETS host report)
endif()

if(KARTSTEP_BUILD_TOOLS AND KARTSTEP_BUILD_SERVER)
  kartstep_install_libraries(netsim INCLUDES ${header_folders} TARGETS netsim)
  kartstep_archive_objects(command kartstep)
  kartstep_install_libraries(command INCLUDES ${header_folders}
    TARGETS command tools batch inspect leaderboard board fleet fleet_server)
endif()

if(KARTSTEP_BUILD_TOOLS)
  install(TARGETS kartstep COMPONENT Kartstep_Runtime)
  add_dependencies(kartstep_installed kartstep)
endif()

if(TARGET kartstep-play)
  # It finds libkartstep.so under any prefix.
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
    OUTPUT_VARIABLE libraries)
  set_property(TARGET kartstep-play APPEND PROPERTY INSTALL_RPATH
    $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${libraries})
  install(TARGETS kartstep-play COMPONENT Kartstep_Play)
  add_dependencies(kartstep_installed kartstep-play)
endif()

install(FILES README.md CHANGELOG.md DESTINATION ${doc_folder} COMPONENT Kartstep_Runtime)
install(DIRECTORY docs DESTINATION ${doc_folder} COMPONENT Kartstep_Runtime)
install(DIRECTORY schema DESTINATION ${data_folder} COMPONENT Kartstep_Development FILES_MATCHING PATTERN *.fbs)

# Apart from the manual, which slim container images leave out.
install(DIRECTORY examples/deployment examples/tracks DESTINATION ${data_folder}/examples COMPONENT Kartstep_Runtime)
install(DIRECTORY client/examples/bot examples/ball DESTINATION ${data_folder}/examples COMPONENT Kartstep_Development
  PATTERN build EXCLUDE)
install(FILES client/examples/racer.c server/examples/thunderbolt.cpp
  DESTINATION ${data_folder}/examples COMPONENT Kartstep_Development)
install(DIRECTORY python/examples/ DESTINATION ${data_folder}/examples/python COMPONENT Kartstep_Development
  PATTERN __pycache__ EXCLUDE)

# What is released keeps working, so any later version will do.
write_basic_package_version_file(${staging}/KartstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/package/KartstepConfig.cmake ${staging}/KartstepConfigVersion.cmake
  cmake/package/ImportLibrary.cmake cmake/package/Relink.cmake cmake/Studio.cmake cmake/no-floating-point.specs client/c/exports.map
  DESTINATION ${package_folder} COMPONENT Kartstep_Development)

# Relative to the file itself, so that the prefix may move.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE pc_prefix)
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(cmake/package/kartstep.pc.in ${staging}/kartstep.pc @ONLY)
install(FILES ${staging}/kartstep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT Kartstep_Development)
