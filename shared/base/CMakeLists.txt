kartstep_library(base
  PRIVATE fmt::fmt)
target_include_directories(kartstep_base SYSTEM PRIVATE ${KARTSTEP_UTF8_INCLUDE_DIR})
