kartstep_test(dkr_exact SOURCES comparison_test.cpp game_math_test.cpp LINK kartstep::handling)
if(NOT MSVC)
  # The reference must round after every operation, so no fused multiply-add.
  target_compile_options(test_dkr_exact PRIVATE -ffp-contract=off)
  # Its work is in the reference, and it should also run under the sanitizers.
  set_source_files_properties(comparison_test.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()
