#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "codec/files.hpp"
#include "codec/game_codec.hpp"
#include "codec/vehicle_codec.hpp"
#include "tests/client/c/handles.hpp"
#include "tests/support/darts.hpp"
#include "tests/support/paths.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(games)

kartstep_baked baked_from(const Bytes& bytes) {
    return sized<kartstep_baked>(
        {.byte_count = static_cast<std::uint32_t>(bytes.size()), .bytes = bytes.data()});
}

kartstep_game game_of(const Session& session) {
    return filled<kartstep_game>(kartstep_session_get_game, session.get());
}

std::vector<kartstep_object> objects_of(const Session& session) {
    std::vector<kartstep_object> objects;
    for (std::uint32_t index = 0; index < game_of(session).object_count; ++index) {
        objects.push_back(filled<kartstep_object>(kartstep_session_get_object, session.get(), index));
    }
    return objects;
}

/// Two seats, a second after the start. Seat 0 has taken the box.
Session dart_race(const GameFile& file, const char* option = "teams=0") {
    const Bytes bytes = encode_game(must(compile("darts", file)));
    const kartstep_baked game = baked_from(bytes);
    const TrackHandle track = track_from(encode_track(dart_track()));
    Session session = Session::offline({.track = track.get(),
                                        .karts = 2,
                                        .seats = 2,
                                        .options = &option,
                                        .option_count = 1,
                                        .own_game = &game});
    session.update(4);
    return session;
}

BOOST_AUTO_TEST_CASE(the_classic_games_objects_are_its_pickups) {
    const Session session = Session::offline({});
    BOOST_TEST(game_of(session).name == "classic");
    BOOST_TEST(game_of(session).time_left < 0);
    const std::vector<kartstep_object> objects = objects_of(session);
    BOOST_REQUIRE(!objects.empty() && objects.size() == session.state().pickup_count);
    const TrackHandle track = open_track("meadow");
    for (const kartstep_object& object : objects) {
        const auto pickup = filled<kartstep_pickup>(kartstep_track_get_pickup, track.get(), object.id);
        const auto kind = filled<kartstep_kind>(kartstep_session_get_kind, session.get(), object.kind);
        BOOST_TEST(length(point(object.position) - point(pickup.position) - Real3{0, 0.75, 0}) < 1e-3);
        BOOST_TEST((kind.look == KARTSTEP_LOOK_BANANA) == (pickup.item == KARTSTEP_ITEM_BANANA));
    }
}

BOOST_AUTO_TEST_CASE(each_listed_game_opens_and_only_classic_has_the_old_pickups) {
    std::uint32_t index = 0;
    for (const char* name = nullptr; kartstep_builtin_game(index, &name) == KARTSTEP_OK; ++index) {
        const std::string text = std::string{"game="} + name;
        const char* const option = text.c_str();
        const Session session = Session::offline({.options = &option, .option_count = 1});
        BOOST_TEST(game_of(session).name == name);
        BOOST_TEST(game_of(session).is_classic == (index == 0 ? 1U : 0U));
        BOOST_TEST(session.state().pickups_present[0] == (index == 0 ? 1 : 0));
    }
    BOOST_TEST(index >= 5U);
}

BOOST_AUTO_TEST_CASE(a_thrown_item_leaves_its_kart_in_the_frame_of_the_press) {
    const Session session = dart_race(dart_game());
    const kartstep_kart kart = session.kart();
    BOOST_CHECK(kart.held == 0 && kart.held_count == 3 && kart.item == KARTSTEP_ITEM_NONE &&
                kart.lives == -1);
    const auto kind = filled<kartstep_kind>(kartstep_session_get_kind, session.get(), 0U);
    BOOST_TEST(kind.name == "dart");
    BOOST_CHECK(kind.look == KARTSTEP_LOOK_MISSILE && kind.colour == 0x123456 &&
                kind.use == KARTSTEP_USE_SHOT);
    BOOST_TEST(session.events().back().kind == KARTSTEP_EVENT_COLLECTED);

    session.press(KARTSTEP_BUTTON_ITEM);
    session.update(one_tick / 4);
    const kartstep_object early = objects_of(session).back();
    BOOST_CHECK(early.owner == 0 && early.target == -1 && session.kart().held_count == 2);
    const kartstep_event used = session.events().back();
    BOOST_CHECK(used.kind == KARTSTEP_EVENT_ITEM_USED && used.object_kind == 0 &&
                used.value == KARTSTEP_ITEM_NONE && used.other == -1);
    session.update(one_tick / 2);
    const kartstep_object later = objects_of(session).back();
    BOOST_TEST(later.id == early.id);
    const Real3 from_kart = point(early.position) - session.position();
    BOOST_TEST(length(from_kart) > 0.2);
    BOOST_TEST(length(point(later.position) - session.position() - from_kart * 3) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_battle_has_a_clock_lives_scores_and_hits_that_name_both_karts) {
    GameFile file = dart_game();
    file.mode = Mode::battle;
    file.clock = 60_fx;
    file.lives = 1;
    file.items[0].flight = Flight::none;
    file.items[0].aim = Aim::all;
    file.items[0].strikes = true;
    const Session session = dart_race(file, "teams=2");
    session.update(one_tick / 2);
    BOOST_TEST(std::abs(game_of(session).time_left + session.state().time - 60) < 1e-3);
    BOOST_CHECK(game_of(session).ranks_by_score == 1 && game_of(session).teams == 2);
    BOOST_CHECK(session.kart(1).lives == 1 && session.kart(1).team == 2);

    session.press(KARTSTEP_BUTTON_ITEM);
    session.update(1);
    const std::vector<Session::Polled> events = session.events();
    const auto first = [&](std::int32_t kind) {
        const auto found = std::ranges::find(events, kind, &kartstep_event::kind);
        BOOST_REQUIRE(found != events.end());
        return *found;
    };
    const kartstep_event hit = first(KARTSTEP_EVENT_HIT);
    BOOST_CHECK(hit.kart == 1 && hit.other == 0 && hit.object_kind == 0);
    BOOST_CHECK(first(KARTSTEP_EVENT_SCORE).kart == 0 && first(KARTSTEP_EVENT_SCORE).value == 1);
    BOOST_TEST(first(KARTSTEP_EVENT_ELIMINATED).kart == 1);
    BOOST_TEST(session.state().end == KARTSTEP_END_DECIDED);
    BOOST_CHECK(session.kart(0).score == 1 && session.kart(0).items_used == 1 &&
                session.kart(0).eliminated == 0);
    BOOST_CHECK(session.kart(1).lives == 0 && session.kart(1).hits_taken == 1 &&
                session.kart(1).eliminated == 1);
    std::int64_t score = 0;
    ok(kartstep_session_get_team_score(session.get(), 1, &score));
    BOOST_TEST(score == 1);
    BOOST_TEST(kartstep_session_get_team_score(session.get(), 3, &score) == KARTSTEP_NONE);
}

BOOST_AUTO_TEST_CASE(a_race_under_anothers_rules_has_its_game) {
    const Session first = dart_race(dart_game());
    const Session second = Session::offline({.rules_of = first.get(), .karts = 1});
    second.update(4);
    BOOST_TEST(game_of(second).name == "darts");
    BOOST_TEST(second.kart().held_count == 3U);
}

BOOST_AUTO_TEST_CASE(baked_vehicles_come_as_bytes_or_paths_and_bad_files_are_named) {
    const TemporaryFolder folder;
    const std::string path = folder / "cart.ksvehicle";
    const Bytes bytes = encode_vehicle({.name = "cart"});
    write_file(path, bytes);
    const kartstep_baked held = baked_from(bytes);
    const auto stored = sized<kartstep_baked>({.path = path.c_str(), .name = "barrow"});
    const std::array files{&held, &stored};
    auto options =
        sized<kartstep_offline_options>({.karts = 2, .own_vehicle_count = 2, .own_vehicles = files.data()});
    const Session dealt = Session::offline(options);
    BOOST_TEST(dealt.kart(0).vehicle == "cart");
    BOOST_TEST(dealt.kart(1).vehicle == "barrow");

    const std::array names{"kart/light", "cart"};
    options.vehicles = names.data();
    options.vehicle_count = 2;
    const Session named = Session::offline(options);
    BOOST_TEST(named.kart(0).model == KARTSTEP_MODEL_KART);
    BOOST_TEST(named.kart(1).vehicle == "cart");

    kartstep_session* session = nullptr;
    options.own_game = &stored;
    BOOST_TEST(
        fails(kartstep_session_open_offline(&options, &session), KARTSTEP_ERROR_INPUT, "cart.ksvehicle"));
    const auto empty = sized<kartstep_baked>();
    options.own_game = &empty;
    BOOST_TEST(fails(kartstep_session_open_offline(&options, &session), KARTSTEP_ERROR_ARGUMENT, "own_game"));
}

BOOST_AUTO_TEST_SUITE_END()
