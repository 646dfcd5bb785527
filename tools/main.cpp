#include "tools/commands.hpp"

#include "tools/cli/windows.hpp"

namespace {

int run(int argc, const char* const* argv) try {
    using namespace kartstep;
    return run_command_line(argc, argv, [](const Options& program) {
        // In the order of the help.
        add_demo_command(program);
        add_race_command(program);
        add_batch_command(program);
        add_serve_command(program);
        add_join_command(program);
        add_keygen_command(program);
        add_token_command(program);
        add_netsim_command(program);
        add_loadtest_command(program);
        add_verify_command(program);
        add_board_command(program);
        add_fleet_command(program);
        add_replay_command(program);
        add_trace_command(program);
        add_track_command(program);
        add_vehicle_command(program);
        add_game_command(program);
    });
} catch (...) {
    // Not even the error could be reported.
    return static_cast<int>(kartstep::ExitStatus::bad_input);
}

}  // namespace

#ifdef _WIN32
int wmain(int argc, wchar_t** argv) {
    return kartstep::run_in_utf8(argc, argv, run);
}
#else
int main(int argc, char** argv) {
    return run(argc, argv);
}
#endif
