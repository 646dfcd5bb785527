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
set(absent PkgConfig OpenGL SDL2 Boost CLI11 OpenSSL nlohmann_json pugixml TinyGLTF tinyobjloader tomlplusplus)
list(TRANSFORM absent REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")
parts_test(client_alone -DKARTSTEP_BUILD_IMPORT=OFF -DKARTSTEP_BUILD_SERVER=OFF ${absent})

parts_test(offline_command -DKARTSTEP_BUILD_SERVER=OFF -DKARTSTEP_BUILD_TOOLS=ON
  -DCMAKE_DISABLE_FIND_PACKAGE_OpenSSL=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON)

parts_test(impossible -DKARTSTEP_BUILD_IMPORT=OFF -DKARTSTEP_BUILD_TOOLS=ON)
set_tests_properties(parts_impossible PROPERTIES
  PASS_REGULAR_EXPRESSION "CMake Error.*-DKARTSTEP_BUILD_IMPORT=ON")

# The example is a project of its own, which check-package.sh builds. This copy keeps it current and linted.
add_executable(example_bot ${PROJECT_SOURCE_DIR}/client/examples/bot/main.cpp)
kartstep_configure(example_bot)
target_link_libraries(example_bot PRIVATE kartstep::client kartstep::content)

# Likewise the studio's example, which is only compiled.
add_library(example_ball OBJECT
  ${PROJECT_SOURCE_DIR}/examples/ball/rules/ball.cpp ${PROJECT_SOURCE_DIR}/examples/ball/server/announcer.cpp)
kartstep_configure(example_ball)
target_include_directories(example_ball SYSTEM PRIVATE ${KARTSTEP_PUBLISHED_HEADERS})
target_compile_options(example_ball PRIVATE ${quick_test_options})
target_link_libraries(example_ball PRIVATE fmt::fmt)
set_target_properties(example_ball PROPERTIES UNITY_BUILD OFF)

# The quick steps of `./dev check-package`.
set(steps bot subproject)
add_custom_target(test_parts_package DEPENDS example_bot kartstep)
if(KARTSTEP_INSTALL)
  list(APPEND steps install studio)
  add_dependencies(test_parts_package kartstep_installed)
endif()
add_test(NAME parts_package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-package.sh --build ${PROJECT_BINARY_DIR} ${steps})
set_tests_properties(parts_package PROPERTIES TIMEOUT 600)
