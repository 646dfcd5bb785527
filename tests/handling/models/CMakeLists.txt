kartstep_test(models SOURCES grip_test.cpp momentum_test.cpp pod_test.cpp LINK kartstep::import)
kartstep_test(model_races SLOW SOURCES races_test.cpp LINK kartstep::import kartstep::netsim)
