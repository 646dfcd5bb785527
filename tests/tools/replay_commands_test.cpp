#include <boost/test/unit_test.hpp>

#include "inspect/telemetry.hpp"
#include "race/step.hpp"
#include "replay/desync_dump.hpp"
#include "replay/player.hpp"
#include "replay/track_shelf.hpp"
#include "replay/writer.hpp"
#include "report/csv.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/network.hpp"
#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

/// Two karts that accelerate round the ring for 700 ticks, and files made of them.
struct ReplayDesk {
    using Meddling = std::function<void(Row&, RaceState&)>;

    /// `meddle` sees each row, and the state that it is about to be applied to.
    std::string record(const std::string& name, const Meddling& meddle = {}) {
        setup.track_hash = ring_track().hash;
        const Race race = must(Race::create(setup, ring_track().track));
        ReplayWriter writer{race, occasion, storage};
        RaceState state = initial_state(race);
        Events events;
        while (state.tick < 700) {
            Row row;
            row.inputs[0] = row.inputs[1] = {0, 0, button::a};
            if (meddle) {
                meddle(row, state);
            }
            step(race, state, row, events);
            writer.add(row, state);
        }
        if (complete) {
            writer.finish(state, {}, witness);
        }
        return save(name, writer.take());
    }

    [[nodiscard]] std::string save(const std::string& name, ByteView bytes) const {
        write_file(folder / name, bytes);
        return folder / name;
    }

    TemporaryFolder folder;
    Setup setup = setup_for(2, 3);
    Occasion occasion{.info = {"final", {{"id7", "Ann"}, {"", "=1+1,\"<b>\""}}},
                      .started_at = 1'000'000'000'000};
    TrackStorage storage = TrackStorage::embedded;
    bool complete = true;
    std::optional<ServerKey> witness;
};

/// The kind, tick, kart and field of the first difference.
std::string first_found(const std::string& first, const std::string& second) {
    const Outcome outcome = run({"replay", "diff", first, second, "--json"});
    BOOST_TEST_REQUIRE(outcome.status == 1, outcome.err);
    const nlohmann::json json = outcome.json();
    return outcome.text("kind") + " " + json.at("tick").dump() + " " + json.at("kart").dump() + " " +
           outcome.text("field");
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(replay_commands, ReplayDesk)

BOOST_AUTO_TEST_CASE(a_seek_gives_the_state_and_events_that_playing_gives) {
    const auto replay =
        std::make_shared<const Replay>(*read_replay(read_file(record("a.ksr"), file_bytes_max)).replay);
    ReplayPlayer player = must(ReplayPlayer::open(replay, {}));
    std::vector<ReplayPlayer> played{player};
    while (player.advance()) {
        played.push_back(player);
    }
    BOOST_TEST_REQUIRE(played.size() == 701U);
    for (const std::uint32_t tick : {0U, 650U, 300U, 299U, 1U, 600U, 601U, 9999U}) {
        player.seek(tick);
        const ReplayPlayer& expected = played[std::min(tick, 700U)];
        BOOST_CHECK(player.state() == expected.state());
        BOOST_CHECK(std::ranges::equal(player.events(), expected.events()));
    }
    BOOST_CHECK(!player.first_mismatch());
}

BOOST_AUTO_TEST_CASE(info_tells_the_occasion_and_the_simulated_results) {
    const Outcome info = run({"replay", "info", record("a.ksr"), "--json"});
    BOOST_TEST(info.status == 0);
    BOOST_CHECK(info.json().at("started_at_ms") == 1'000'000'000'000);
    BOOST_TEST(contains(run({"replay", "info", folder / "a.ksr"}).out, "2001-09-09T01:46:40Z"));
    BOOST_TEST(info.text("race_id") == "final");
    BOOST_TEST(info.text("room_kind") == "local");
    BOOST_CHECK(info.json().at("karts").at(0).at("player_id") == "id7");
    BOOST_TEST(info.text("final_hash") == run({"verify", folder / "a.ksr", "--json"}).text("final_hash"));
}

BOOST_AUTO_TEST_CASE(info_shows_the_signer) {
    BOOST_TEST(run({"replay", "info", record("plain.ksr"), "--json"}).json().at("signer").is_null());
    witness.emplace(KeyBytes{7});
    BOOST_TEST(run({"replay", "info", record("signed.ksr"), "--json"}).text("signer") ==
               to_text(witness->public_key()));
}

BOOST_AUTO_TEST_CASE(only_info_does_without_the_track) {
    storage = TrackStorage::by_hash;
    const std::string file = record("a.ksr");
    const Outcome info = run({"replay", "info", file});
    BOOST_TEST((info.status == 0 && contains(info.out, "Ann") && contains(info.err, "not found")));
    BOOST_TEST(run({"replay", "plot", file}).status == 2);
    const TemporaryFolder tracks;
    save_track_for_replays(tracks.path(), must(Race::create(setup, ring_track().track)));
    BOOST_TEST(run({"replay", "plot", file, "--tracks", tracks.path()}).status == 0);
}

BOOST_AUTO_TEST_CASE(an_incomplete_replay_serves_and_a_damaged_one_does_not) {
    const std::string whole = record("whole.ksr");
    complete = false;
    const std::string cut = record("cut.ksr");
    Bytes bytes = read_file(whole, file_bytes_max);
    bytes.back() ^= 1;
    const std::string damaged = save("damaged.ksr", bytes);
    for (const char* const command : {"info", "plot", "export"}) {
        const Outcome outcome = run({"replay", command, cut});
        BOOST_TEST((outcome.status == 0 && !outcome.out.empty() && contains(outcome.err, "incomplete")));
        BOOST_TEST(run({"replay", command, damaged}).status == 2);
    }
    // Eleven whole chunks of 60 rows.
    BOOST_TEST(first_found(whole, cut) == "length 660 null ticks");
}

BOOST_AUTO_TEST_CASE(telemetry_agrees_with_itself_and_with_the_inputs) {
    const std::string file = record(
        "a.ksr", [](Row& row, const RaceState& state) { row.inputs[1].x = state.tick == 120 ? -5 : 0; });
    const Outcome lines = run({"replay", "export", file, "--json", "--kart", "1"});
    const nlohmann::json before = lines.json(120);
    const nlohmann::json after = lines.json(121);
    BOOST_CHECK(before.at("tick") == 120 && before.at("time_s") == 1.0 && before.at("input_x") == -5);
    BOOST_TEST(lines.text("name") == occasion.info.players[1].name);
    const auto moved = [&](const char* key) {
        return after.at(key).get<double>() - before.at(key).get<double>();
    };
    const double speed = after.at("speed_m_s");
    BOOST_TEST(speed > 1);
    BOOST_TEST(std::abs(std::hypot(moved("x_m"), moved("z_m")) * 30 - speed) < 0.05);
    BOOST_TEST(lines.json(700).at("input_x").is_null());

    BOOST_TEST(run({"replay", "export", file, "--out", folder / "a.csv"}).status == 0);
    const std::string csv = file_text(folder / "a.csv");
    BOOST_TEST(csv == run({"replay", "export", file}).out);
    BOOST_TEST(csv.starts_with("tick,time_s,kart,name,"));
    BOOST_TEST(std::ranges::count(csv, '\n') == 1 + 2 * 701);
    // Ticks 0, 300, 600 and the last.
    BOOST_TEST(std::ranges::count(run({"replay", "export", file, "--every", "300"}).out, '\n') == 1 + 2 * 4);
    BOOST_TEST(run({"replay", "export", file, "--kart", "2"}).status == 2);
    BOOST_TEST(run({"replay", "export", file, "--out", file}).status == 2);
    BOOST_TEST(run({"verify", file}).status == 0);
}

BOOST_AUTO_TEST_CASE(export_and_diff_name_the_servers_commands) {
    const auto commanded = [&](const std::string& name, std::uint16_t ticks) {
        return record(name, [=](Row& row, const RaceState& state) {
            if (state.tick == 125) {
                row.commands = {Command{CommandKind::slow, 1, {50}, ticks}, Command{CommandKind::shield, 1}};
                row.command_count = 2;
            }
        });
    };
    const std::string file = commanded("a.ksr", 100);
    // Tick 200's line is the first after them.
    const Outcome lines = run({"replay", "export", file, "--json", "--kart", "1", "--every", "100"});
    BOOST_CHECK(lines.json(2).at("commands") == "slow shield" && lines.json(2).at("slowed") == true);
    BOOST_CHECK(lines.json(3).at("commands").get<std::string>().empty() &&
                lines.json(3).at("slowed") == false);
    BOOST_TEST(contains(run({"replay", "diff", file, commanded("b.ksr", 60)}).out,
                        "slow 50 0 0 for kart 1, lasting 60 ticks"));
}

BOOST_AUTO_TEST_CASE(names_stay_text) {
    BOOST_TEST(csv_text("Émile, \"Jr\"") == "\"Émile, \"\"Jr\"\"\"");
    BOOST_TEST(csv_text(" =A1") == "\" '=A1\"");
    BOOST_TEST(csv_text("007") == "\"'007\"");
    BOOST_TEST(csv_text("a;@b\n") == "\"a;'@b\\x0a\"");
    const std::string file = record("a.ksr");
    BOOST_TEST(contains(run({"replay", "export", file}).out, ",\"'=1+1,\"\"<b>\"\"\","));
    const std::string picture = run({"replay", "plot", file}).out;
    BOOST_TEST((contains(picture, "&lt;b&gt;") && !contains(picture, "<b>") && !contains(picture, "nan")));
    BOOST_TEST(!contains(run({"replay", "plot", file, "--kart", "1"}).out, "Ann"));
}

BOOST_AUTO_TEST_CASE(diff_names_an_input_a_name_or_a_part_of_the_setup) {
    const std::string base = record("base.ksr");
    BOOST_TEST(run({"replay", "diff", base, record("same.ksr")}).status == 0);
    const std::string steered = record("steered.ksr", [](Row& row, const RaceState& state) {
        row.inputs[1].x = state.tick == 125 ? 127 : 0;
    });
    BOOST_TEST(first_found(base, steered) == "input 125 1 x");
    BOOST_TEST(contains(run({"replay", "diff", base, steered}).out, "Also: tick 126, kart 1, state "));
    occasion.info.players[0].name = "Bo";
    BOOST_TEST(first_found(base, record("renamed.ksr")) == "label null 0 name");
    setup.karts[1].grid_slot = 5;
    BOOST_TEST(first_found(base, record("moved.ksr")) == "setup null 1 grid_slot");
    setup.laps = 4;
    BOOST_TEST(first_found(base, record("longer.ksr")) == "setup null null laps");
}

BOOST_AUTO_TEST_CASE(a_recording_that_went_astray_is_a_failed_check) {
    const std::string astray = record("astray.ksr", [](const Row&, RaceState& state) {
        state.karts[0].body.position.x += state.tick == 100 ? 0.01_fx : 0_fx;
    });
    BOOST_TEST(first_found(record("base.ksr"), astray) == "hash 120 null stored_hash");
    const Outcome info = run({"replay", "info", astray});
    BOOST_TEST((info.status == 1 && contains(info.err, "by tick 120")));
}

BOOST_AUTO_TEST_CASE(a_clients_dump_names_the_tick_and_field_of_its_corruption) {
    NetworkedRace race{2, 1};
    SimulatedClient& client = race.join(bad_link);
    notice::Desynced desynced;
    client.on_notice = [&](const Notice& notice) {
        if (const auto* const found = std::get_if<notice::Desynced>(&notice)) {
            desynced = *found;
        }
    };
    race.run_to_tick(150);
    // An outage, so that the next check of the hash comes many ticks after the fault.
    client.down_cut_until = race.network.now() + 700ms;
    race.network.run_for(400ms);
    const std::uint32_t tick = client.session.predictor()->confirmed().tick;
    client.session.corrupt();
    race.finish();
    BOOST_TEST_REQUIRE(desynced.tick > tick + 10);

    const std::string replay = folder / "race.ksr";
    const auto& [finished, file] = race.races().back();
    save_replay(replay, finished->race, file);
    const std::string& id = client.session.info().race_id;
    const Bytes bytes = encode_desync_dump(*desynced.dump, id);
    const std::string dump = save("client.ksd", bytes);
    BOOST_TEST(first_found(replay, dump) == "state " + std::to_string(tick) + " 0 position.x");
    const Outcome reversed = run({"replay", "diff", dump, replay, "--json"});
    BOOST_TEST(std::abs(std::stod(reversed.text("first")) - std::stod(reversed.text("second")) - 0.01) <
               1e-6);
    BOOST_TEST(reversed.json().at("differences").size() == 1U);
    BOOST_TEST(first_found(record("other.ksr"), dump) == "label null null race_id");

    DesyncDump wild = *desynced.dump;
    wild.states[0][1] = 99;
    BOOST_TEST(first_found(replay, save("wild.ksd", encode_desync_dump(wild, id))) ==
               "state " + std::to_string(tick) + " null end");
    wild.states[0].pop_back();
    BOOST_TEST(run({"replay", "diff", replay, save("short.ksd", encode_desync_dump(wild, id))}).status == 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        Bytes changed = bytes;
        changed[i] ^= 0x10;
        BOOST_REQUIRE(!decode_desync_dump(changed) && !decode_desync_dump(ByteView{bytes}.first(i)));
    }
}

BOOST_AUTO_TEST_CASE(join_refuses_a_dump_that_it_could_not_write_before_it_connects) {
    const Outcome outcome = run({"join", "127.0.0.1:0", "--desync-dump", folder / "absent" / "a.ksd"});
    BOOST_TEST((outcome.status == 2 && contains(outcome.err, "absent")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
