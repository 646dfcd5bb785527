#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "codec/setup_codec.hpp"
#include "codec/text.hpp"
#include "server/host/admin_api.hpp"
#include "server/host/admin_json.hpp"
#include "server/host/metrics.hpp"
#include "server/host/private_room_maker.hpp"
#include "tests/server/host/live.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/openapi.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

struct AdminRig {
    static HostSettings settings() {
        HostSettings settings = open_host(brief_room(30, true));
        settings.gate.token_key = TokenKey{{2}};
        settings.shard.limits.rooms_max = 2;
        settings.threads = 2;
        return settings;
    }

    nlohmann::json call(int status, const std::string& method, const std::string& path,
                        const std::string& body = "") const {
        const HttpResponse response = api({.method = method, .path = path, .body = body});
        BOOST_TEST(response.status == status,
                   method << ' ' << path << ' ' << body << " gave " << response.body);
        return response.body.empty() ? nlohmann::json{} : nlohmann::json::parse(response.body);
    }

    LogFile log;
    Host host{settings(), log.log};
    Catalog catalog{brief_room(30, true), false};
    AdminApi api{host, catalog, [this] { return metrics_text(host, {}); }};
    Guests guests{host.address()};
};

const OpenApi& described() {
    static const OpenApi api{"docs/openapi.yaml"};
    return api;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(admin)

BOOST_FIXTURE_TEST_CASE(the_openapi_file_and_the_server_agree, AdminRig) {
    BOOST_TEST((api({.method = "GET", .path = "/openapi.yaml"}).body == described().text));
    BOOST_TEST(route_names(AdminApi::routes()) == described().routes(), boost::test_tools::per_element());

    // Each documented key is read, and so refuses a value that suits none.
    for (const auto& [schema, path] :
         {std::pair{"RoomRequest", "/v1/rooms"}, {"TokenRequest", "/v1/tokens"}}) {
        BOOST_TEST(described().keys_of(schema).size() >= 6U);
        for (const std::string& key : described().keys_of(schema)) {
            const std::string message = call(400, "POST", path, "{\"" + key + "\":{}}").at("message");
            BOOST_TEST(
                (message.starts_with("'" + key + "' must be") || message.starts_with(key + ": must be")),
                message);
        }
    }
    for (const RaceOption& option : race_options()) {
        BOOST_TEST(described().keys_of("RoomRequest").contains(option.key), option.key);
    }
    described().check_keys(call(200, "GET", "/v1/server"), "Server");
    described().check_keys(call(404, "GET", "/v1/nothing"), "Error");
    described().check_keys(call(201, "POST", "/v1/rooms", R"({"id":"a"})"), "Room");
    const nlohmann::json token = call(201, "POST", "/v1/tokens", R"({"room":"a","player_id":"p"})");
    described().check_keys(token, "Token");
    Guest& guest = guests.add({.token = token.at("token")});
    guest.driving = false;
    BOOST_REQUIRE(guests.run_until([&] { return guest.racing(); }));
    described().check_keys(call(200, "GET", "/v1/rooms/a").at("members").at(0), "Member");
    guest.driving = true;
    BOOST_REQUIRE(
        guests.run_until([&] { return host.results().find(guest.session.info().race_id) != nullptr; }));
    const nlohmann::json result = call(200, "GET", "/v1/results").at("results").at(0);
    described().check_keys(result, "Result");
    for (const nlohmann::json& standing : result.at("results")) {
        if (standing.at("kart") == 0) {
            described().check_keys(standing, "Standing");
        }
    }
    BOOST_TEST(
        has(call(404, "GET", "/v1/results/" + guest.session.info().race_id + "/replay").dump(), "`replays`"));
}

BOOST_FIXTURE_TEST_CASE(a_reader_of_results_can_tell_that_the_server_has_restarted, AdminRig) {
    const HttpResponse stale = api({.method = "GET", .path = "/v1/results", .query = {{"after", "1"}}});
    BOOST_TEST((stale.status == 400 && has(stale.body, "restarted")), stale.body);
    const std::string run_id = call(200, "GET", "/v1/results").at("run_id");
    BOOST_TEST(call(200, "GET", "/v1/server").at("run_id").get<std::string>() == run_id);
    const AdminRig restarted;
    BOOST_TEST(restarted.call(200, "GET", "/v1/results").at("run_id").get<std::string>() != run_id);
}

BOOST_FIXTURE_TEST_CASE(an_internal_error_tells_its_cause, AdminRig) {
    const AdminApi broken{host, catalog, []() -> std::string { throw std::runtime_error{"a loose wire"}; }};
    const HttpResponse response = broken({.method = "GET", .path = "/metrics"});
    BOOST_TEST((response.status == 500 && has(response.body, "a loose wire")), response.body);
}

BOOST_AUTO_TEST_CASE(numbers_beyond_32_bits_are_declared_so_for_generated_clients) {
    const std::string described = file_text(source_path("docs/openapi.yaml"));
    for (const std::string key : {"seed", "started_at_ms", "expires_at_s", "sequence", "next_after"}) {
        BOOST_TEST(has(described, key + ": {type: integer, format: "), key);
        BOOST_TEST(!has(described, key + ": {type: integer}"), key);
    }
}

BOOST_FIXTURE_TEST_CASE(a_request_sets_the_rules_that_it_names, AdminRig) {
    const std::string track = builtin_track_names(Layout::circuit).back();
    const RoomSpec spec = read_room_request(
        R"({"track":")" + track +
            R"(","vehicles":["grip/tux","dkr/diddy","grip/tux"],"bots":["novice"],"seats":4,"laps":2,
            "seed":7,"time_limit_s":10,"pickups":["oil"],"contacts":false,"strict":false,"gather_time_s":3,"races":null})",
        catalog);
    const Setup& setup = spec.race.setup();
    BOOST_TEST(spec.race.track().data().name == track);
    BOOST_TEST(spec.arena->track == spec.race.shared_track());
    BOOST_TEST(setup.vehicles.size() == 2U);
    BOOST_TEST(spec.race.kart_count() == 4U);
    BOOST_TEST(spec.race.vehicle(1).name == "dkr/diddy");
    BOOST_TEST(spec.race.vehicle(2).name == "grip/tux");
    BOOST_TEST((spec.skills == std::vector(4, BotSkill::novice)));
    BOOST_TEST((setup.laps == 2 && setup.seed == 7 && setup.time_limit_ticks == 300 && !setup.kart_contacts));
    BOOST_TEST((setup.pickups == std::array{false, false, true}));
    BOOST_TEST((!spec.strict && spec.races == 1 && spec.gather_time == std::chrono::seconds{3}));
}

BOOST_FIXTURE_TEST_CASE(a_backend_asks_for_a_cup_and_starts_and_ends_its_races, AdminRig) {
    const std::vector<std::string> tracks = builtin_track_names();
    const nlohmann::json request{
        {"id", "a"},           {"cup", {tracks[1], tracks[0]}},
        {"seats", 2},          {"teams", 2},
        {"points", {5, 2}},    {"room_data", "0aFF"},
        {"host", "p"},         {"time_limit_s", 60},
        {"results_time_s", 0}, {"lineup", {{{"player_id", "p"}, {"team", 2}, {"grid_slot", 1}}}}};
    const nlohmann::json room = call(201, "POST", "/v1/rooms", request.dump());
    BOOST_TEST((room.at("races") == 2 && room.at("track") == tracks[1] && room.at("room_data") == "0aff"));
    BOOST_TEST(call(409, "POST", "/v1/rooms/a/start").at("error") == "wrong_phase");
    call(404, "POST", "/v1/rooms/b/end");
    Guest& guest =
        guests.add({.token = call(201, "POST", "/v1/tokens", R"({"room":"a","player_id":"p"})").at("token")});
    BOOST_REQUIRE(guests.run_until([&] { return guest.session.is_host(); }));
    const nlohmann::json started = call(200, "POST", "/v1/rooms/a/start");
    BOOST_TEST((started.at("host_member") == 1 && started.at("members").at(0).at("teams").at(0) == 2));
    BOOST_REQUIRE(
        guests.run_until([&] { return guest.racing() && guest.session.predictor()->confirmed().tick > 10; }));
    BOOST_TEST(guest.session.predictor()->race().setup().karts[0].grid_slot == 1);
    const nlohmann::json cup = call(200, "POST", "/v1/rooms/a/end").at("cup");
    described().check_keys(cup, "Cup");
    described().check_keys(cup.at("karts").at(0), "CupKart");
    described().check_keys(cup.at("teams").at(0), "CupTeam");
    BOOST_TEST((cup.at("karts").at(0).at("points") == 5 && cup.at("teams").at(1).at("points") == 2));
    BOOST_REQUIRE(guests.run_until(
        [&] { return guest.session.race_number() == 2 && host.results().last_sequence() == 1; }));
    BOOST_TEST(call(200, "GET", "/v1/results").at("results").at(0).at("cup") == cup);

    for (const auto& [body, words] : std::vector<std::pair<std::string, std::string>>{
             {R"({"cup":["medow"]})", "cup: 'medow' is neither"},
             {R"({"cup":["meadow"],"track":"meadow"})", "not both"},
             {R"({"vote":true})", "needs a `cup`"},
             {R"({"points":[]})", "1 to 16 numbers"},
             {R"({"grid":"random"})", "standing, reverse, given"},
             {R"({"room_data":"abc"})", "pairs of hexadecimal"},
             {R"({"lineup":[{"player_id":"p","team":1}]})", "the race has 0"},
             {R"({"lineup":[{"player_id":"p","grid_slot":2}]})", "from 0 to 1"},
             {R"({"lineup":[{"player_id":"p"},{"player_id":"p"}]})", "an id of its own"}}) {
        const std::string message = call(400, "POST", "/v1/rooms", body).at("message");
        BOOST_TEST(has(message, words), message);
    }
}

BOOST_AUTO_TEST_CASE(a_client_chooses_its_private_room_within_the_servers_rules_on_any_thread) {
    const Catalog catalog{brief_room(30, true), false};
    const PrivateRoomMaker maker{
        catalog, {.tracks = {"meadow"}, .games = {"classic"}, .vehicles = {"grip/tux"}, .laps_max = 2}};
    using Texts = std::vector<std::string>;
    const RoomSpec spec =
        *maker(Texts{"cup=meadow", "cup=meadow", "vote=true", "laps=2", "vehicles=grip/tux", "room_data=07"});
    BOOST_TEST(
        (spec.cup.size() == 2 && spec.races == 2 && spec.vote && spec.seats == 2 && spec.data == Bytes{7}));
    BOOST_TEST((spec.race.setup().laps == 2 && spec.race.vehicle(0).name == "grip/tux"));
    BOOST_TEST(spec.arena == catalog.usual().arena);
    for (const std::string option :
         {"track=flyover", "cup=flyover", "game=party", "vehicles=pod/ebe-endocott", "laps=3", "karts=3",
          "seats=3", "cheats=vitaminb", "settings=weight=2", "seed=1", "vote=1", "laps"}) {
        const Result<RoomSpec> refused = maker(Texts{option});
        BOOST_TEST((!refused && has(refused.problem().message, option.substr(0, option.find('=')))), option);
    }

    LogFile log;
    HostSettings settings = open_host(brief_room(30, true));
    settings.threads = 3;
    settings.shard.private_room = maker;
    const Host host{settings, log.log};
    Guests guests{host.address()};
    std::set<std::size_t> shards;
    for (int count = 0; count < 3; ++count) {
        const Guest& opener = guests.add({.opens_room = true});
        BOOST_REQUIRE(guests.run_until([&] { return opener.session.is_host(); }));
        const std::string code = opener.session.membership()->room;
        const Guest& guest = guests.add({.room = code});
        BOOST_REQUIRE(guests.run_until([&] { return guest.session.membership().has_value(); }));
        shards.insert(shard_of_room(code, 3));
    }
    BOOST_TEST(shards.size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_generated_track_is_kept_while_a_room_has_it_and_a_client_gets_only_those_offered) {
    Catalog catalog{brief_room(30, true), false};
    catalog.add_track("random:0", catalog.track_named("random:0"));
    const auto room_on = [&](int seed) { return catalog.room({.track = "random:" + std::to_string(seed)}); };
    const std::weak_ptr<const Arena> offered = room_on(0).arena;
    const std::weak_ptr<const Arena> idle = room_on(1).arena;
    const RoomSpec open = room_on(2);
    for (int seed = 3; seed < 20; ++seed) {
        static_cast<void>(room_on(seed));
    }
    BOOST_TEST((idle.expired() && !offered.expired()));
    BOOST_TEST(catalog.find_track(to_hex(open.race.setup().track_hash)) == open.race.shared_track());

    const PrivateRoomMaker maker{catalog, {.vehicles = {"grip/tux"}}};
    BOOST_TEST(!!maker(std::vector<std::string>{"track=random:0"}));
    BOOST_TEST(!maker(std::vector<std::string>{"track=random:2"}));
}

BOOST_AUTO_TEST_CASE(a_room_has_the_servers_fixed_seed_unless_the_request_says_otherwise) {
    RoomSpec usual = brief_room(30, true);
    Setup setup = usual.race.setup();
    setup.seed = 7;
    usual.race = *Race::create(setup, usual.race.shared_track());
    const Catalog drawing{usual, false};
    usual.seed_is_fixed = true;
    const Catalog fixed{usual, false};

    for (const RoomSpec& room : {read_room_request("{}", fixed), read_match_request("{}", fixed, {}).room}) {
        BOOST_TEST(room.race.setup().seed == 7U);
        BOOST_TEST((rules_hash(room.race.setup(), room.seed_is_fixed) == rules_hash(setup, true)));
    }
    BOOST_TEST(read_room_request(R"({"seed":8})", fixed).race.setup().seed == 8U);
    BOOST_TEST(read_room_request(R"({"seed_is_fixed":false})", fixed).race.setup().seed != 7U);
    BOOST_TEST(read_room_request("{}", drawing).race.setup().seed != 7U);
}

BOOST_FIXTURE_TEST_CASE(it_is_not_ready_while_it_has_no_space, AdminRig) {
    call(201, "POST", "/v1/rooms", R"({"id":"a"})");
    call(200, "GET", "/readyz");
    call(201, "POST", "/v1/rooms");
    BOOST_TEST(call(503, "GET", "/readyz").at("error").get<std::string>() == "server_full");
    call(200, "GET", "/healthz");
    call(204, "DELETE", "/v1/rooms/a");
    BOOST_TEST(eventually([&] { return api({.method = "GET", .path = "/readyz"}).status == 200; }));
}

BOOST_AUTO_TEST_CASE(it_is_not_ready_while_its_threads_are_overloaded) {
    LogFile log;
    Host host{open_host(brief_room(30, false)), log.log};
    const Catalog catalog{brief_room(30, false), false};
    const AdminApi api{host, catalog, [] { return std::string{}; }};
    HttpResponse answer{.status = 201};
    while (answer.status == 201) {
        answer = api({.method = "POST", .path = "/v1/rooms", .body = R"({"seats":16})"});
    }
    BOOST_TEST((answer.status == 503 && has(answer.body, "overloaded")), answer.body);
    answer = api({.method = "GET", .path = "/readyz"});
    BOOST_TEST((answer.status == 503 && has(answer.body, "overloaded")), answer.body);
}

BOOST_AUTO_TEST_CASE(each_poller_is_waited_for_until_it_has_what_it_asks_for_or_has_gone) {
    using namespace std::chrono_literals;
    const Race race = brief_room(30, true).race;
    ResultShelf results{8};
    results.add({.room = "a", .race = race, .occasion = {.info = {.race_id = "first"}}, .times = {{}, {}}},
                {});
    ResultPollers pollers;
    const auto waiting_at = [&](Duration time) { return pollers.are_waiting(Instant{time}, results); };
    BOOST_TEST(!waiting_at(0s));
    pollers.note_poll(Instant{}, {.user_agent = "backend", .room = "b"}, 0);
    pollers.note_poll(Instant{}, {.user_agent = "backend", .race_id = "second"}, 0);
    BOOST_TEST(!waiting_at(0s));

    pollers.note_poll(Instant{}, {"backend"}, 0);
    pollers.note_poll(Instant{}, {"curl"}, 1);
    BOOST_TEST(waiting_at(9s));
    pollers.note_poll(Instant{10s}, {"backend"}, 1);
    pollers.note_poll(Instant{12s}, {"backend"}, 1);
    BOOST_TEST(waiting_at(12s));
    BOOST_TEST(!waiting_at(13s));

    const ResultPollers::Poller of_one_race{.user_agent = "backend", .race_id = "first"};
    pollers.note_poll(Instant{20s}, of_one_race, 0);
    BOOST_TEST(waiting_at(10min));
    BOOST_TEST(!waiting_at(11min));
    pollers.note_fetch(Instant{30s}, of_one_race);
    BOOST_TEST(waiting_at(32s));
    BOOST_TEST(!waiting_at(33s));
}

BOOST_FIXTURE_TEST_CASE(pollers_with_one_user_agent_are_told_apart_by_address_but_not_by_port, AdminRig) {
    const auto poll_from = [&](const char* peer) {
        BOOST_TEST(api({.method = "GET",
                        .path = "/v1/results",
                        .user_agent = "backend",
                        .peer = resolve(peer).front()})
                       .status == 200);
    };
    poll_from("127.0.0.1:1000");
    poll_from("127.0.0.2:1000");
    guests.add({.token = call(201, "POST", "/v1/tokens").at("token")});
    BOOST_REQUIRE(guests.run_until([&] { return host.results().last_sequence() == 1; }));
    poll_from("127.0.0.1:1001");
    BOOST_TEST(api.has_unread_results());
    poll_from("127.0.0.2:1001");
    BOOST_TEST(!api.has_unread_results());
}

BOOST_FIXTURE_TEST_CASE(a_bad_request_is_explained_and_opens_no_room_or_file, AdminRig) {
    const TemporaryFolder folder;
    write_file(folder / "t.kstrack", encode_track(builtin_track(default_track_name)->track->data()));
    const std::string vehicle_file = source_path("shared/content/vehicles/grip/tux.toml");
    for (const auto& [body, cause] : std::vector<std::pair<std::string, std::string>>{
             {nlohmann::json{{"track", folder / "t.kstrack"}}.dump(), "neither built in nor loaded"},
             {R"({"vehicles":[")" + vehicle_file + R"("]})", "neither built in nor loaded"},
             {R"({"scale":2})", "scale: no file is read"},
             {nlohmann::json{{"materials", {vehicle_file}}}.dump(), "materials: no file is read"},
             {R"({"players":2})", "the nearest is 'seats'"},
             {R"({"lap":2})", "the nearest is 'laps'"},
             {R"({"laps":0})", "laps: must be a whole number from 1 to 99"},
             {R"({"seed":-1})", "whole number"},
             {R"({"seed":1e999})", "too large"},
             {R"({"id":"../a"})", "A-Z"},
             {R"({"seats":3,"karts":2})", "seat"},
             {R"({"spectators_max":65})", "spectators"},
             {R"({"bots":["ace"]})", "novice"},
             {"[1]", "object"},
             {std::string(9000, '['), "not JSON"}}) {
        const std::string message = call(400, "POST", "/v1/rooms", body).at("message");
        BOOST_TEST(has(message, cause), message);
    }
    BOOST_TEST(call(400, "POST", "/v1/rooms", R"({"weather":1})").at("message").get<std::string>() ==
               "unknown key 'weather'");
    BOOST_TEST(host.rooms().empty());
    call(400, "POST", "/v1/tokens", R"({"data":"zz"})");
    call(400, "POST", "/v1/tokens", R"({"name":")" + std::string(33, 'n') + R"("})");
    call(404, "POST", "/v1/tokens", R"({"room":"absent"})");
    call(404, "GET", "/v1/results/../replay");
    call(405, "PUT", "/v1/rooms");
}

BOOST_FIXTURE_TEST_CASE(rooms_are_created_watched_and_closed_and_players_kicked, AdminRig) {
    call(201, "POST", "/v1/rooms", R"({"id":"a","seats":2})");
    call(409, "POST", "/v1/rooms", R"({"id":"a"})");
    call(201, "POST", "/v1/rooms");
    BOOST_TEST(has(call(503, "POST", "/v1/rooms").dump(), "server_full"));
    BOOST_TEST(call(200, "GET", "/v1/rooms").at("rooms").size() == 2U);

    const std::string token = call(201, "POST", "/v1/tokens", R"({"room":"a","player_id":"p1"})").at("token");
    Guest& first = guests.add({.token = token});
    Guest& second = guests.add({.token = call(201, "POST", "/v1/tokens", R"({"room":"a"})").at("token")});
    const Guest& stranger = guests.add({.room = "a"});
    second.driving = false;
    BOOST_REQUIRE(guests.run_until([&] {
        return first.racing() && stranger.session.closed() && host.room("a").phase == RoomPhase::racing;
    }));
    BOOST_TEST(stranger.close_name() == "bad_token");
    const std::string metrics = api({.method = "GET", .path = "/metrics"}).body;
    for (const char* const line :
         {"\nkartstep_rooms 2\n", "\nkartstep_connections{role=\"player\"} 2\n",
          "\nkartstep_player_loss_ratio{percentile=\"50\"} 0\n", "\nprocess_resident_memory_bytes ",
          "\nkartstep_tick_lateness_seconds_bucket{le=\"0.005\"} "}) {
        BOOST_TEST(has(metrics, line), line);
    }

    call(404, "DELETE", "/v1/rooms/a/members/9");
    call(204, "DELETE", "/v1/rooms/a/members/" + std::to_string(first.session.membership()->id));
    BOOST_REQUIRE(guests.run_until([&] { return first.session.closed().has_value(); }));
    BOOST_TEST(first.close_name() == "kicked");
    call(204, "DELETE", "/v1/rooms/a");
    BOOST_REQUIRE(guests.run_until_closed());
    BOOST_TEST(second.close_name() == "room_closed");
    call(404, "GET", "/v1/rooms/a");

    call(200, "GET", "/readyz");
    host.drain();
    call(503, "GET", "/readyz");
    call(200, "GET", "/healthz");
    BOOST_REQUIRE(eventually([&] { return has(log.text(), "room_closed"); }));
    BOOST_TEST(!has(log.text(), token.substr(token.size() - 20)));
}

BOOST_AUTO_TEST_SUITE_END()
