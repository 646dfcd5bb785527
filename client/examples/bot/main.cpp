// A custom bot. With no arguments it races the built-in bots offline; with HOST:PORT it joins that server,
// using the token in KARTSTEP_TOKEN if there is one. Its exit status is 0 if its kart finished.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <variant>
#include <vector>

#include "bot/driver.hpp"
#include "client/session.hpp"
#include "client/udp_transport.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "race/standings.hpp"
#include "race/step.hpp"
#include "road_follower.hpp"

namespace {

using namespace kartstep;

/// Prints how the kart did, and returns whether it finished.
bool report(const Race& race, const RaceState& state, std::size_t kart) {
    for (const Standing& standing : standings(race, state)) {
        if (standing.kart == kart && standing.finished) {
            std::printf("finished in place %d of %zu, in %.2f s\n", standing.place, race.kart_count(),
                        static_cast<double>(standing.time) / 1e6);
            return true;
        }
    }
    std::puts("did not finish");
    return false;
}

/// Kart 0 against three novices, as fast as the processor goes.
bool race_offline() {
    const LoadedTrack track = builtin_track(default_track_name).value();
    Setup setup;
    setup.track_hash = track.hash;
    setup.time_limit_ticks = default_time_limit_ticks(track.track->driveline().lap_length(), setup.laps);
    setup.vehicles = {builtin_vehicle(default_vehicle_name).value()};
    setup.karts = {{.grid_slot = 3}, {.grid_slot = 0}, {.grid_slot = 1}, {.grid_slot = 2}};
    const Race race = value_or_throw(Race::create(setup, track.track), "the setup");

    example::RoadFollower follower{0};
    const RacingLine line{race.track()};
    std::vector<Driver> rivals;
    for (std::size_t kart = 1; kart < race.kart_count(); ++kart) {
        rivals.emplace_back(race, kart, BotSkill::novice);
    }

    RaceState state = initial_state(race);
    Events events;
    while (!state.over()) {
        Row row;
        row.inputs[0] = follower.drive(race, state);
        for (std::size_t kart = 1; kart < race.kart_count(); ++kart) {
            row.inputs[kart] = rivals[kart - 1].drive(race, line, state);
        }
        step(race, state, row, events);
    }
    return report(race, state, 0);
}

/// One seat, for every race of the room. It drives by the predicted state, as a player would.
bool race_online(const char* server) {
    const char* const token = std::getenv("KARTSTEP_TOKEN");
    UdpTransport transport{server};
    ClientSession session{real_time(), {.token = token != nullptr ? token : "", .name = "road follower"}};
    std::optional<example::RoadFollower> follower;
    bool finished = false;
    while (!session.closed()) {
        transport.wait(session);
        const Instant now = transport.receive(session);
        while (const std::optional<Notice> news = session.poll_notice()) {
            if (std::holds_alternative<notice::Loaded>(*news)) {
                follower.emplace(session.predictor()->karts().front());
            } else if (const auto* const end = std::get_if<notice::Finished>(&*news)) {
                finished = report(end->result->race, end->result->state, end->result->karts.front());
            }
        }
        while (follower && session.wants_input(now)) {
            const Predictor& view = *session.predictor();
            session.submit(now, std::array{follower->drive(view.race(), view.predicted())});
        }
        transport.send(session);
    }
    transport.drain(session);
    if (session.closed()->reason != CloseReason::done) {
        std::fprintf(stderr, "bot: %s: %s\n", printable(server).c_str(),
                     printable(session.closed()->text).c_str());
    }
    return finished;
}

}  // namespace

int main(int count, char** arguments) {
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        std::fputs("Usage: bot [HOST:PORT]\n", stderr);
        return 2;
    }
    try {
        return (count == 2 ? race_online(arguments[1]) : race_offline()) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bot: %s\n", error.what());
        return 2;
    }
}
