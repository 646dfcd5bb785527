#include "client/play/trace.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <utility>

namespace kartstep::play {
namespace {

const char* phase_name(std::int32_t phase) {
    constexpr std::array names{"connecting", "lobby", "loading", "racing", "results", "closed"};
    return phase >= 0 && phase < std::ssize(names) ? names[static_cast<std::size_t>(phase)] : "unknown";
}

kartstep_network network_of(const GameSession& session) {
    const auto network = session.is_online()
                             ? get<kartstep_network>(kartstep_session_get_network, session.handle())
                             : std::nullopt;
    return network.value_or(kartstep_network{});
}

}  // namespace

void Trace::print(const GameSession& session) {
    const kartstep_state& state = session.state();
    const kartstep_kart kart = session.racers().empty() ? kartstep_kart{} : session.followed().kart;
    const kartstep_network network = network_of(session);
    std::string line = fmt::format(
        R"({{"phase":"{}","tick":{},"confirmed_tick":{},"kart":{},"distance_m":{:.3f},"input_x":{:.0f},)"
        R"("input_y":{:.0f},"input_buttons":{},"inputs_in_time":{}}})",
        phase_name(state.phase), state.tick, state.confirmed_tick, kart.index, kart.distance,
        kart.input_x * 127, kart.input_y * 127, kart.buttons, network.inputs_due - network.inputs_late);
    if (line != printed_) {
        std::puts(line.c_str());
        std::fflush(stdout);
        printed_ = std::move(line);
    }
}

}  // namespace kartstep::play
