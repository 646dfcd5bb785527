kartstep_test(mesh SOURCES crowded_walls_test.cpp exporters_test.cpp mesh_tracks_test.cpp readers_test.cpp
  LINK kartstep::import kartstep::bot fmt::fmt PkgConfig::sodium)
