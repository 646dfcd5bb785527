find_package(glm REQUIRED)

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
