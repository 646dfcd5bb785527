kartstep_library(fleet
  SOURCES
    blobs.cpp
    broker.cpp
    broker_settings.cpp
    job_store.cpp
    job_tracks.cpp
    job_worker.cpp
    race_jobs.cpp
    submitter.cpp
    verify_jobs.cpp
  PUBLIC kartstep::batch kartstep::codec kartstep::host kartstep::replay Threads::Threads
  PRIVATE kartstep::schema fmt::fmt)
target_compile_definitions(kartstep_fleet PRIVATE KARTSTEP_VERSION="${PROJECT_VERSION}")

# Everything else speaks to a `Broker`, and builds either way.
if(KARTSTEP_BUILD_FLEET)
  target_sources(kartstep_fleet PRIVATE nats_broker.cpp nats_connection.cpp)
  target_link_libraries(kartstep_fleet PRIVATE PkgConfig::nats)
else()
  target_sources(kartstep_fleet PRIVATE nats_absent.cpp)
endif()

# Builds share a queue only if they share the sources that decide what a job is, and what comes of it.
set(deciding shared/math shared/track shared/handling shared/race shared/bot shared/codec shared/replay server/report)
list(TRANSFORM deciding APPEND "/*.?pp")
list(APPEND deciding schema/*.fbs server/batch/batch_job.?pp server/batch/local_race.?pp
  server/batch/race_plan.?pp server/batch/summary.?pp server/fleet/blobs.?pp server/fleet/race_jobs.cpp
  server/fleet/verify_jobs.cpp)
list(TRANSFORM deciding PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE deciding CONFIGURE_DEPENDS ${deciding})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${deciding})
set(hashes "")
foreach(source IN LISTS deciding)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 edition ${hashes})
string(SUBSTRING ${edition} 0 12 edition)
file(CONFIGURE OUTPUT job_edition.inc CONTENT "\"@edition@\"\n" @ONLY)
target_include_directories(kartstep_fleet PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

kartstep_library(fleet_server
  SOURCES server_offer.cpp server_outbox.cpp server_publisher.cpp server_results.cpp
  PUBLIC kartstep::fleet kartstep::host
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::sodium)
target_compile_definitions(kartstep_fleet_server PRIVATE KARTSTEP_VERSION="${PROJECT_VERSION}")
