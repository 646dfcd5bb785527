kartstep_library(base
  SOURCES descriptors.cpp output_file.cpp unicode.cpp
  PRIVATE fmt::fmt)
target_include_directories(kartstep_base SYSTEM PRIVATE ${KARTSTEP_UTF8_INCLUDE_DIR})
