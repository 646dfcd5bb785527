add_library(kartstep_corpus STATIC corpus.cpp coverage.cpp game_coverage.cpp)
kartstep_configure(kartstep_corpus)
target_link_libraries(kartstep_corpus PUBLIC kartstep::content kartstep::replay fmt::fmt)

kartstep_test(corpus SOURCES corpus_test.cpp LINK kartstep_corpus)

if(NOT KARTSTEP_SANITIZE)
  add_executable(corpus_tool generate.cpp tool.cpp)
  kartstep_configure(corpus_tool)
  target_link_libraries(corpus_tool PRIVATE kartstep_corpus kartstep::bot kartstep::import)

  # .ci/check-determinism builds these two in its own ways. Here they are kept free of warnings, and linted.
  add_library(kartstep_determinism_mains OBJECT rehearsal.cpp runner.cpp)
  kartstep_configure(kartstep_determinism_mains)
  set_target_properties(kartstep_determinism_mains PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(kartstep_determinism_mains PRIVATE kartstep_corpus kartstep::local)

  foreach(target IN ITEMS kartstep_corpus corpus_tool kartstep_determinism_mains)
    target_compile_options(${target} PRIVATE ${quick_test_options})
  endforeach()
endif()
