kartstep_library(rules CORE PUBLIC kartstep::race)
