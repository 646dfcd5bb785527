# Benchmarks are run by hand, and mean nothing under a sanitizer.
if(UNIX AND NOT KARTSTEP_SANITIZE)
  add_executable(bench_mesh mesh_bench.cpp)
  kartstep_configure(bench_mesh)
  target_link_libraries(bench_mesh PRIVATE kartstep::import kartstep::bot fmt::fmt)
endif()

add_subdirectory(speed)
