find_package(glm REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

kartstep_library(scene
  SOURCES
    actors.cpp
    camera.cpp
    effects.cpp
    face_tree.cpp
    geometry.cpp
    gpu.cpp
    landscape.cpp
    looks.cpp
    models.cpp
    scene.cpp
    shaders.cpp
    track_faces.cpp
    track_plan.cpp
    world.cpp
  PUBLIC glm::glm kartstep::c
  PRIVATE PkgConfig::epoxy)
