#pragma once

#include "tools/cli/options.hpp"

// Each adds its command to the program.

namespace kartstep {

void add_demo_command(const Options& program);
void add_serve_command(const Options& program);
void add_join_command(const Options& program);
void add_keygen_command(const Options& program);
void add_token_command(const Options& program);
void add_netsim_command(const Options& program);
void add_loadtest_command(const Options& program);
void add_race_command(const Options& program);
void add_batch_command(const Options& program);
void add_verify_command(const Options& program);
void add_board_command(const Options& program);
void add_fleet_command(const Options& program);
void add_replay_command(const Options& program);
void add_trace_command(const Options& program);
void add_track_command(const Options& program);
void add_vehicle_command(const Options& program);
void add_game_command(const Options& program);

// These add theirs to `fleet`.

void add_fleet_room_command(const Options& fleet);
void add_fleet_results_command(const Options& fleet);

}  // namespace kartstep
