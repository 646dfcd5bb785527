kartstep_test(rules
  SOURCES
    boxes_test.cpp
    extremes_test.cpp
    items_test.cpp
    modes_test.cpp
    sweep_test.cpp
  LINK kartstep::content)
