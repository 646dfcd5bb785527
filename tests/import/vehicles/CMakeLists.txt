kartstep_test(vehicles
  SOURCES
    readers_test.cpp
    traces_test.cpp
    vehicle_file_test.cpp
  LINK kartstep::import)
