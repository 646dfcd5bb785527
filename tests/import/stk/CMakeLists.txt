kartstep_test(stk SOURCES import_test.cpp LINK kartstep::import kartstep::bot)
kartstep_test(stk_races SLOW SOURCES races_test.cpp LINK kartstep::import kartstep::bot kartstep::replay)
