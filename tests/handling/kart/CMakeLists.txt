kartstep_test(kart SOURCES rules_test.cpp LINK kartstep::content)
kartstep_test(kart_races SLOW SOURCES races_test.cpp LINK kartstep::bot kartstep::content)
