find_package(glm REQUIRED)

kartstep_library(scene
  PUBLIC glm::glm kartstep::c
  PRIVATE PkgConfig::epoxy)
