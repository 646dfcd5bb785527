file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(KARTSTEP_HAS_SOCKETS)
  list(FILTER sources EXCLUDE REGEX "/no_sockets.cpp$")
  add_library(kartstep_c SHARED ${sources})
  target_link_libraries(kartstep_c PRIVATE Threads::Threads)
else()
  # client/web links it.
  list(FILTER sources EXCLUDE REGEX "/socket_[a-z_]*.cpp$")
  add_library(kartstep_c OBJECT ${sources})
endif()
add_library(kartstep::c ALIAS kartstep_c)

# Those who link it get kartstep.h, and neither C++20 nor the include roots of the tree.
kartstep_configure(kartstep_c)
set_target_properties(kartstep_c PROPERTIES
  INTERFACE_COMPILE_FEATURES ""
  INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  OUTPUT_NAME kartstep
  # The major number never changes: the API only grows, and the minor number is KARTSTEP_API_VERSION.
  VERSION 1.2.0
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  DEFINE_SYMBOL KARTSTEP_BUILDING_LIBRARY
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
if(WIN32)
  set_target_properties(kartstep_c PROPERTIES PREFIX "")
endif()
target_compile_definitions(kartstep_c PRIVATE KARTSTEP_RELEASE="${PROJECT_VERSION}")
target_link_libraries(kartstep_c PRIVATE kartstep::client kartstep::content kartstep::replay fmt::fmt)

kartstep_export_only_c_api(kartstep_c ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
