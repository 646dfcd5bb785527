kartstep_library(batch
  PUBLIC kartstep::bot kartstep::import kartstep::report
  PRIVATE kartstep::replay $<BUILD_INTERFACE:Boost::headers> fmt::fmt)

# The sources behind `build_edition`.
kartstep_folders(deciding edition)
list(TRANSFORM deciding APPEND "/*.?pp")
list(APPEND deciding schema/*.fbs server/fleet/blobs.?pp server/fleet/race_jobs.cpp server/fleet/verify_jobs.cpp)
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
set_source_files_properties(edition.cpp PROPERTIES COMPILE_DEFINITIONS KARTSTEP_EDITION="${edition}")
