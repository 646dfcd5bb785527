if(KARTSTEP_SANITIZE)
  return()
endif()

# parts_test(NAME OPTION...): configures the project afresh, without building it.
function(parts_test name)
  add_test(NAME parts_${name}
    COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B ${name} -G ${CMAKE_GENERATOR}
      -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" ${ARGN})
endfunction()

# Asking for one of these is then an error.
set(absent Boost CLI11 OpenSSL nlohmann_json pugixml TinyGLTF tinyobjloader tomlplusplus)
list(TRANSFORM absent REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")
parts_test(client_alone -DKARTSTEP_BUILD_IMPORT=OFF -DKARTSTEP_BUILD_SERVER=OFF ${absent})

parts_test(impossible -DKARTSTEP_BUILD_SERVER=OFF -DKARTSTEP_BUILD_TOOLS=ON)
set_tests_properties(parts_impossible PROPERTIES
  PASS_REGULAR_EXPRESSION "CMake Error.*-DKARTSTEP_BUILD_SERVER=ON")
