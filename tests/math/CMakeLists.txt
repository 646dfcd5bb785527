kartstep_test(math SOURCES fixed_test.cpp exact_test.cpp soft_float_test.cpp LINK kartstep::math)
