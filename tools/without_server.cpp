// Stands in for the folders that need the server, so that asking for one of their commands gets a plain
// answer.

#include <string>

#include "base/input_error.hpp"
#include "tools/cli/fleet.hpp"
#include "tools/commands.hpp"

namespace kartstep {
namespace {

constexpr std::string_view needs_server = "needs a build with the server, which runs only on Linux";

void add_absent_command(const Options& program, const std::string& name) {
    const Options options = program.subcommand(name, "Only on Linux, with the server");
    options.ignore_arguments();
    options.on_run([name]() -> ExitStatus { throw InputError{name, needs_server}; });
}

}  // namespace

void add_demo_command(const Options& program) {
    add_absent_command(program, "demo");
}

void add_serve_command(const Options& program) {
    add_absent_command(program, "serve");
}

void add_join_command(const Options& program) {
    add_absent_command(program, "join");
}

void add_netsim_command(const Options& program) {
    add_absent_command(program, "netsim");
}

void add_loadtest_command(const Options& program) {
    add_absent_command(program, "loadtest");
}

void add_board_command(const Options& program) {
    add_absent_command(program, "board");
}

void add_fleet_command(const Options& program) {
    add_absent_command(program, "fleet");
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it.
std::unique_ptr<Fleet> connect_fleet(Fleet::Settings settings) {
    if (settings.broker.url) {
        throw OptionError{"nats", needs_server};
    }
    return nullptr;
}

}  // namespace kartstep
