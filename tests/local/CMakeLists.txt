kartstep_test(local SOURCES hints_test.cpp race_plan_test.cpp LINK kartstep::local)
