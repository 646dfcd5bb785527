kartstep_test(leaderboard
  SOURCES copies_test.cpp ledger_test.cpp statistics_test.cpp
  LINK kartstep::leaderboard kartstep::local)
target_compile_definitions(test_leaderboard PRIVATE KARTSTEP_SANITIZED=$<BOOL:${KARTSTEP_SANITIZE}>)
