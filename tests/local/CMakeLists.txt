kartstep_test(local SOURCES hints_test.cpp race_plan_test.cpp rollback_check_test.cpp LINK kartstep::local)
