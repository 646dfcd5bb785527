find_package(glm REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

kartstep_library(scene
  SOURCES
    scene.cpp
  PUBLIC glm::glm kartstep::c
  PRIVATE PkgConfig::epoxy)
