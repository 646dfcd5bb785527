kartstep_library(fleet
  SOURCES blobs.cpp broker*.cpp job_*.cpp *_jobs.cpp submitter.cpp
  PUBLIC kartstep::batch kartstep::codec kartstep::host kartstep::replay Threads::Threads
  PRIVATE kartstep::schema fmt::fmt)
target_compile_definitions(kartstep_fleet PRIVATE KARTSTEP_VERSION="${PROJECT_VERSION}")

# Everything else speaks to a `Broker`, and builds either way.
if(KARTSTEP_BUILD_FLEET)
  target_sources(kartstep_fleet PRIVATE nats_broker.cpp nats_connection.cpp nats_streams.cpp)
  target_link_libraries(kartstep_fleet PRIVATE PkgConfig::nats)
else()
  target_sources(kartstep_fleet PRIVATE nats_absent.cpp)
endif()

kartstep_library(fleet_server
  SOURCES result_*.cpp server_*.cpp
  PUBLIC kartstep::fleet kartstep::host
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json kartstep::libsodium)
target_compile_definitions(kartstep_fleet_server PRIVATE KARTSTEP_VERSION="${PROJECT_VERSION}")
