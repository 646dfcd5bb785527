find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 2 CONFIG REQUIRED)

nanobind_add_module(kartstep_python NOSTRIP NB_SUPPRESS_WARNINGS
  native/bind_live.cpp
  native/bind_plan.cpp
  native/bind_races.cpp
  native/bind_replay.cpp
  native/bind_tournament.cpp
  native/module.cpp)
kartstep_configure(kartstep_python)
target_link_libraries(kartstep_python PRIVATE kartstep::learning fmt::fmt)

# With PYTHONPATH=build/python, `import kartstep` finds the module beside links to the sources.
set(package ${PROJECT_BINARY_DIR}/python/kartstep)
set_target_properties(kartstep_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS kartstep/*.py kartstep/*.pyi kartstep/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

if(SKBUILD)
  install(TARGETS kartstep_python LIBRARY DESTINATION kartstep COMPONENT python)
endif()
