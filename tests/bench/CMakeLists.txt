# Benchmarks are run by hand, and mean nothing under a sanitizer.
if(UNIX AND NOT KARTSTEP_SANITIZE)
  add_executable(bench_mesh mesh_bench.cpp)
  kartstep_configure(bench_mesh)
  target_link_libraries(bench_mesh PRIVATE kartstep::import kartstep::bot fmt::fmt)

  add_executable(bench_board_filler EXCLUDE_FROM_ALL board_filler.cpp)
  kartstep_configure(bench_board_filler)
  target_link_libraries(bench_board_filler PRIVATE kartstep::board kartstep::local fmt::fmt)
endif()

add_subdirectory(speed)
