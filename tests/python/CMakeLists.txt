if(NOT KARTSTEP_BUILD_PYTHON)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
add_custom_target(test_python DEPENDS kartstep kartstep_python)
add_test(NAME python
  COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES
  TIMEOUT 600
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;KARTSTEP_PROGRAM=$<TARGET_FILE:kartstep>")
