#pragma once

#include <boost/test/unit_test.hpp>
#include <chrono>

#include "codec/track_codec.hpp"
#include "race/state_fields.hpp"
#include "replay/verifier.hpp"
#include "server/recorder.hpp"
#include "tests/support/ring.hpp"
#include "tools/network_simulation.hpp"

namespace kartstep::test {

using namespace std::chrono_literals;

inline constexpr LinkProfile clean_link{.delay = 50ms};
inline constexpr LinkProfile bad_link{.delay = 75ms, .jitter = 30ms, .loss_ppm = 100'000};

/// A lap takes about twelve seconds.
inline const LoadedTrack& ring_track() {
    static const LoadedTrack track = must(load_track(ring_data()));
    return track;
}

inline ServerSettings server_settings(Setup setup, std::size_t players,
                                      const LoadedTrack& track = ring_track()) {
    setup.track_hash = track.hash;
    return {.race = must(Race::create(setup, track.track)),
            .skills = std::vector(setup.karts.size(), BotSkill::expert),
            .players = players,
            .races = 1,
            .secret = setup.seed};
}

/// A simulated server that keeps its races.
struct NetworkedRace : RaceCollector {
    explicit NetworkedRace(const ServerSettings& settings) : network{settings, *this, settings.secret} {}
    NetworkedRace(std::size_t karts, std::size_t players, int laps = 1)
        : NetworkedRace{server_settings(setup_for(karts, laps), players)} {}

    void on_start(const Room& room) override {
        RaceCollector::on_start(room);
        match = &room.match();
    }

    /// Until the latest race to start has committed this many rows.
    void run_to_tick(std::uint32_t tick) {
        const Instant limit = network.now() + 120s;
        while ((match == nullptr || match->state().tick < tick) && races().empty() && network.now() < limit) {
            network.run_for(10ms);
        }
        BOOST_REQUIRE(match != nullptr && races().empty() && match->state().tick >= tick);
    }

    /// Runs to the end of the only race, and checks that its replay gives the live hash, which it returns.
    std::uint64_t finish() {
        network.run();
        BOOST_REQUIRE(races().size() == 1);
        const Race& race = result().race();
        const Verification verification = verify_replay(races().front().replay, [&](const Digest& hash) {
            return Result<LoadedTrack>{LoadedTrack{race.shared_track(), hash}};
        });
        BOOST_REQUIRE(verification.verdict == Verdict::reproduced);
        BOOST_CHECK(verification.simulated->state == result().state());
        return hash_state(race, result().state());
    }

    [[nodiscard]] const Match& result() const { return races().front().match; }

    NetworkSimulation network;
    const Match* match = nullptr;  ///< Only while its room is open.
};

}  // namespace kartstep::test
