kartstep_test(math EVERY_BUILD SOURCES fixed_test.cpp exact_test.cpp LINK kartstep::math)
