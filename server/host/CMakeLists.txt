# The server serves its own description.
kartstep_embed(openapi.inc ${PROJECT_SOURCE_DIR}/docs/openapi.yaml)

kartstep_library(host
  PUBLIC kartstep::report kartstep::server Threads::Threads
  PRIVATE
    kartstep::content
    fmt::fmt
    nlohmann_json::nlohmann_json
    OpenSSL::SSL
    PkgConfig::prometheus
    kartstep::libsodium)
target_include_directories(kartstep_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Beast is header-only, so an installed copy needs no Boost. It is slow to compile, so its file stays apart.
target_include_directories(kartstep_host SYSTEM PRIVATE ${KARTSTEP_BEAST_INCLUDE_DIR})
set_source_files_properties(http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(kartstep_host PRIVATE KARTSTEP_VERSION="${PROJECT_VERSION}")
