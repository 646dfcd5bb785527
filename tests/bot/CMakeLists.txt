kartstep_test(bot SOURCES driver_test.cpp games_test.cpp open_tracks_test.cpp LINK kartstep::bot kartstep::content)
kartstep_test(bot_races SLOW SOURCES races_test.cpp strength_test.cpp LINK kartstep::bot kartstep::import kartstep::netsim)
