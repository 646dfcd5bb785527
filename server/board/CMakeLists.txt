# The board serves its own pages and description.
file(GLOB pages CONFIGURE_DEPENDS pages/*.css pages/*.html pages/*.mjs)
kartstep_embed(board_files.inc ${pages} ${PROJECT_SOURCE_DIR}/docs/board-openapi.yaml)

kartstep_library(board
  PUBLIC kartstep::fleet_server kartstep::host kartstep::leaderboard
  PRIVATE kartstep::import kartstep::inspect fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::prometheus)
target_include_directories(kartstep_board PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(kartstep_board SYSTEM PRIVATE ${KARTSTEP_BEAST_INCLUDE_DIR})
# It only waits for the network, and optimising Beast takes longer than all the rest.
set_source_files_properties(http_client.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
target_compile_definitions(kartstep_board PRIVATE KARTSTEP_VERSION="${PROJECT_VERSION}")
