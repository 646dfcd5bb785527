kartstep_test(dkr_speed SOURCES dkr_speed_test.cpp LINK kartstep::handling)
if(NOT MSVC)
  # The reference must round after every operation, so no fused multiply-add.
  target_compile_options(test_dkr_speed PRIVATE -ffp-contract=off)
endif()
add_subdirectory(models)
add_subdirectory(exact)
add_subdirectory(kart)
