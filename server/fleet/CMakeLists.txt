kartstep_library(fleet
  SOURCES
    blobs.cpp
    broker.cpp
    broker_settings.cpp
  PUBLIC kartstep::codec Threads::Threads
  PRIVATE fmt::fmt)

# Everything else speaks to a `Broker`, and builds either way.
if(KARTSTEP_BUILD_FLEET)
  target_sources(kartstep_fleet PRIVATE nats_broker.cpp nats_connection.cpp)
  target_link_libraries(kartstep_fleet PRIVATE PkgConfig::nats)
else()
  target_sources(kartstep_fleet PRIVATE nats_absent.cpp)
endif()
