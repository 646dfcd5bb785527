kartstep_test(tools
  SOURCES game_files_test.cpp key_commands_test.cpp outputs_test.cpp race_commands_test.cpp ranking_test.cpp
          stored_files_test.cpp trace_command_test.cpp vehicle_commands_test.cpp verify_command_test.cpp
  LINK kartstep::tools nlohmann_json::nlohmann_json)

kartstep_test(replay_tools
  SOURCES game_results_test.cpp replay_commands_test.cpp replay_script_test.cpp
  LINK kartstep::tools nlohmann_json::nlohmann_json)
