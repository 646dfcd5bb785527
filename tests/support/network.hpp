#pragma once

#include <boost/test/unit_test.hpp>
#include <chrono>
#include <map>

#include "codec/track_codec.hpp"
#include "race/state_fields.hpp"
#include "replay/reader.hpp"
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

/// Rooms on one track share an arena, which takes longer to make than a short race takes to run.
inline RoomSpec room_rules(Setup setup, std::size_t seats, const LoadedTrack& track = ring_track()) {
    static std::map<Digest, std::shared_ptr<const Arena>> arenas;
    std::shared_ptr<const Arena>& arena = arenas[track.hash];
    if (!arena) {
        arena = std::make_shared<const Arena>(track.track);
    }
    setup.track_hash = track.hash;
    return {.id = "room",
            .race = must(Race::create(setup, arena->track)),
            .skills = std::vector(setup.karts.size(), BotSkill::expert),
            .arena = arena,
            .seats = seats};
}

/// An open server with no room yet.
inline ServerSettings bare_server(std::uint8_t key = 1) {
    return {.gate = {.key = ServerKey{KeyBytes{key}}}};
}

/// What the server committed in one race, as it happened.
struct LiveRace {
    std::vector<Row> rows;
    std::vector<std::uint64_t> hashes;  ///< After each row.
    std::vector<Event> events;
};

/// A simulated server with one room, whose races it keeps. The race's seed also seeds the network.
struct NetworkedRace : RaceCollector {
    explicit NetworkedRace(const RoomSpec& rules, const ServerSettings& settings = bare_server())
        : network{settings, *this, rules.race.setup().seed} {
        BOOST_REQUIRE(!network.create_room(rules));
    }
    NetworkedRace(std::size_t karts, std::size_t seats, int laps = 1, std::uint64_t seed = 1)
        : NetworkedRace{room_rules(setup_for(karts, laps, seed), seats)} {}

    SimulatedClient& join(const LinkProfile& link, ClientSettings settings = {}) {
        settings.room = "room";
        return network.add_client(link, std::move(settings));
    }

    void on_start(Room& room) override {
        RaceCollector::on_start(room);
        live.emplace_back();
    }

    void on_row(Room& room) override {
        RaceCollector::on_row(room);
        const Match& match = room.match();
        live.back().rows.push_back(match.rows().last());
        live.back().hashes.push_back(match.hash_at(match.state().tick));
        live.back().events.insert(live.back().events.end(), match.events().begin(), match.events().end());
        if (after_row) {
            after_row(room);
        }
    }

    void on_message(Room& room, const MemberInfo& member, ByteView data) override {
        room.send(member.id, data);
    }

    /// The rows of the latest race to start.
    [[nodiscard]] std::uint32_t tick() const {
        return live.empty() ? 0 : static_cast<std::uint32_t>(live.back().rows.size());
    }

    /// Fails the test if it takes more than two minutes of virtual time.
    void run_until(const std::function<bool()>& condition, Duration step = 10ms) {
        const Instant limit = network.now() + 120s;
        while (!condition() && network.now() < limit) {
            network.run_for(step);
        }
        BOOST_REQUIRE(condition());
    }

    void run_to_tick(std::uint32_t target) {
        run_until([&] { return tick() >= target; });
    }

    /// How many rows of the latest race, from tick `first` on, had a kart's input from this source.
    [[nodiscard]] std::uint32_t rows_from(InputSource source, std::size_t kart,
                                          std::uint32_t first = 0) const {
        BOOST_REQUIRE(first < tick());
        return static_cast<std::uint32_t>(
            std::ranges::count_if(std::span{live.back().rows}.subspan(first),
                                  [&](const Row& row) { return row.sources[kart] == source; }));
    }

    [[nodiscard]] std::uint32_t late_rows(std::size_t kart, std::uint32_t first = 0) const {
        return tick() - first - rows_from(InputSource::player, kart, first);
    }

    /// Each replay must verify, and hold the rows and hashes that were live.
    void check_replays() const {
        BOOST_REQUIRE(races().size() == live.size());
        for (std::size_t index = 0; index < live.size(); ++index) {
            const auto& [record, file] = races()[index];
            const std::shared_ptr<const Track>& track = record->race.shared_track();
            const Verification verification = verify_replay(
                file, [&](const Digest& hash) { return Result<LoadedTrack>{LoadedTrack{track, hash}}; });
            BOOST_REQUIRE_MESSAGE(verification.verdict == Verdict::reproduced ||
                                      (!record->stop_reason.empty() && verification.simulated),
                                  verification.reason);
            BOOST_CHECK(verification.simulated->state == record->state);
            for (std::size_t kart = 0; kart < record->race.kart_count(); ++kart) {
                BOOST_CHECK(verification.time_lost.at(kart) == record->time_lost[kart].count());
            }
            const Replay replay = *read_replay(file).replay;
            BOOST_REQUIRE(replay.rows == live[index].rows);
            for (std::size_t second = 0; second < replay.state_hashes.size(); ++second) {
                BOOST_REQUIRE(replay.state_hashes[second] ==
                              live[index].hashes[(second + 1) * state_hash_period - 1]);
            }
        }
    }

    /// Runs until the room has closed, and checks its replays.
    void finish() {
        run_until([&] { return network.server().shard().statistics().rooms == 0; }, 1s);
        network.run();
        BOOST_REQUIRE(!races().empty());
        check_replays();
    }

    /// Whether the client reached the last race's final hash, with no desync on the way.
    [[nodiscard]] bool agrees(const SimulatedClient& client) const {
        const std::shared_ptr<const RaceResult>& seen = client.session.result();
        return seen && seen->final_hash == live.back().hashes.back() &&
               client.session.statistics().desyncs == 0;
    }

    [[nodiscard]] const RaceRecord& result() const { return *races().back().record; }
    [[nodiscard]] RoomStatus status() { return network.server().shard().room_status("room").value(); }

    std::vector<LiveRace> live;
    std::function<void(Room&)> after_row;
    NetworkSimulation network;
};

}  // namespace kartstep::test
