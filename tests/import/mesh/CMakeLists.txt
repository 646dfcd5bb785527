kartstep_test(mesh SOURCES crowded_walls_test.cpp exporters_test.cpp layouts_test.cpp mesh_tracks_test.cpp
  readers_test.cpp LINK kartstep::import kartstep::bot fmt::fmt kartstep::libsodium)

kartstep_test(mesh_causes SOURCES causes_test.cpp
  LINK kartstep::tools kartstep::bot fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml)
