# The programs behind `./dev bench`. Only a build that names one compiles it.
pkg_check_modules(benchmark QUIET IMPORTED_TARGET benchmark)
pkg_check_modules(bullet QUIET IMPORTED_TARGET bullet)

if(benchmark_FOUND AND bullet_FOUND AND NOT KARTSTEP_SANITIZE)
  add_executable(bench_speed EXCLUDE_FROM_ALL bullet_cars.cpp main.cpp recording.cpp)
  kartstep_configure(bench_speed)
  target_link_libraries(bench_speed PRIVATE
    kartstep::batch kartstep::replay PkgConfig::benchmark PkgConfig::bullet)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT KARTSTEP_SANITIZE)
  add_executable(bench_bare_loop EXCLUDE_FROM_ALL bare_loop.cpp)
  kartstep_configure(bench_bare_loop)
  target_link_libraries(bench_bare_loop PRIVATE kartstep::import kartstep::local kartstep::udp Threads::Threads)
endif()
