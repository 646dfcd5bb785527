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

# Builds share a queue of races only if they share the sources that decide a race's result and its replay.
set(deciding shared/math shared/track shared/handling shared/race shared/bot shared/codec shared/replay server/report)
list(TRANSFORM deciding APPEND "/*.?pp")
list(APPEND deciding server/batch/batch_job.cpp server/batch/local_race.cpp server/batch/race_plan.cpp
  server/batch/summary.cpp)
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
file(CONFIGURE OUTPUT race_edition.inc CONTENT "\"@edition@\"\n" @ONLY)
target_include_directories(kartstep_fleet PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

kartstep_library(fleet_server
  SOURCES server_offer.cpp server_outbox.cpp server_publisher.cpp server_results.cpp
  PUBLIC kartstep::fleet kartstep::host
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::sodium)
target_compile_definitions(kartstep_fleet_server PRIVATE KARTSTEP_VERSION="${PROJECT_VERSION}")
