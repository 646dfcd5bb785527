#include <cstring>
#include <limits>
#include <thread>

#include "tests/client/c/handles.hpp"

using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(boundary)

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

// The last field that each struct had in version 1. Programs already built depend on its staying there.
#if UINTPTR_MAX == UINT64_MAX
static_assert(offsetof(kartstep_pose, cuts) == 48);
static_assert(offsetof(kartstep_vehicle, name) == 8);
static_assert(offsetof(kartstep_track_info, pickup_count) == 36);
static_assert(offsetof(kartstep_mesh, high) == 56);
static_assert(offsetof(kartstep_material, speed_factor) == 24);
static_assert(offsetof(kartstep_path, distances) == 32);
static_assert(offsetof(kartstep_pickup, position) == 8);
static_assert(offsetof(kartstep_hit, normal) == 24);
static_assert(offsetof(kartstep_online_options, reserved) == 92);
static_assert(offsetof(kartstep_offline_options, reserved) == 84);
static_assert(offsetof(kartstep_offline_options, options) == 88);
static_assert(offsetof(kartstep_replay_source, track) == 24);
static_assert(offsetof(kartstep_state, oil) == 80);
static_assert(offsetof(kartstep_kart, best_lap) == 136);
static_assert(offsetof(kartstep_event, fresh) == 44);
static_assert(offsetof(kartstep_connection, spectator_delay) == 48);
static_assert(offsetof(kartstep_lobby, starts_in) == 40);
static_assert(offsetof(kartstep_member, local) == 48);
static_assert(offsetof(kartstep_online_options, room_options) == 96);
static_assert(offsetof(kartstep_connection, data) == 56);
static_assert(offsetof(kartstep_lobby, game) == 48);
static_assert(offsetof(kartstep_member, teams) == 56);
static_assert(offsetof(kartstep_network, datagrams_rejected) == 72);
static_assert(offsetof(kartstep_verification, signer) == 32);
static_assert(offsetof(kartstep_verified_kart, player_id_size) == 72);
#endif

/// Gives a function a null or a zero for every parameter.
template <class... Parameters>
bool refuses_nulls(kartstep_status (*function)(Parameters...)) {
    return function(Parameters{}...) == KARTSTEP_ERROR_ARGUMENT;
}

template <class... Functions>
void check_refuse_nulls(Functions... functions) {
    for (std::size_t index = 0; const bool refused : {refuses_nulls(functions)...}) {
        BOOST_TEST(refused, "function " << index);
        ++index;
    }
}

BOOST_AUTO_TEST_CASE(every_function_refuses_null_pointers) {
    check_refuse_nulls(
        kartstep_builtin_vehicle, kartstep_builtin_track, kartstep_track_open, kartstep_track_load,
        kartstep_track_get_info, kartstep_track_get_mesh, kartstep_track_get_material,
        kartstep_track_get_path, kartstep_track_get_grid_slot, kartstep_track_get_pickup,
        kartstep_track_cast_ray, kartstep_session_open_online, kartstep_session_open_offline,
        kartstep_session_open_replay, kartstep_session_set_input, kartstep_session_set_bot,
        kartstep_session_update, kartstep_session_seek, kartstep_session_get_state,
        kartstep_session_get_track, kartstep_session_get_pose, kartstep_session_get_kart,
        kartstep_session_get_standing, kartstep_session_poll_event, kartstep_session_get_connection,
        kartstep_session_get_lobby, kartstep_session_get_member, kartstep_session_choose_vehicles,
        kartstep_session_set_ready, kartstep_session_send_message, kartstep_session_leave,
        kartstep_session_get_network, kartstep_session_impair, kartstep_session_put_datagram,
        kartstep_session_take_datagram, kartstep_session_encode_replay, kartstep_session_save_replay,
        kartstep_verify_replay, kartstep_get_verified_kart, kartstep_track_get_checkpoint,
        kartstep_track_get_marker, kartstep_session_get_lap_time, kartstep_session_get_split);
    kartstep_track_free(nullptr);
    kartstep_session_free(nullptr);
}

BOOST_AUTO_TEST_CASE(a_good_output_does_not_excuse_a_null_handle) {
    auto material = sized<kartstep_material>();
    BOOST_TEST(fails(kartstep_track_get_material(nullptr, 0, &material), KARTSTEP_ERROR_ARGUMENT, "track"));
    auto state = sized<kartstep_state>();
    BOOST_TEST(fails(kartstep_session_get_state(nullptr, &state), KARTSTEP_ERROR_ARGUMENT, "session"));
}

BOOST_AUTO_TEST_CASE(bad_numbers_are_refused_and_change_nothing) {
    const Session session = Session::offline({.karts = 1});
    kartstep_session* const handle = session.get();
    const auto refused = [](kartstep_status status, std::string_view name) {
        return fails(status, KARTSTEP_ERROR_ARGUMENT, name);
    };
    for (const double seconds : {double{not_a_number}, -0.001, 3600.1, HUGE_VAL}) {
        BOOST_TEST(refused(kartstep_session_update(handle, seconds), "seconds"));
    }
    BOOST_TEST(refused(kartstep_session_set_input(handle, 0, 1, not_a_number, 1), "y is not a number"));
    BOOST_TEST(refused(kartstep_session_set_input(handle, 0, 1, 0, 32), "buttons"));
    BOOST_TEST(refused(kartstep_session_set_input(handle, 0, 1, 0, 65'536), "buttons"));
    BOOST_TEST(refused(kartstep_session_set_input(handle, KARTSTEP_SEATS_MAX, 0, 0, 0), "seat"));
    BOOST_TEST(refused(kartstep_session_set_bot(handle, 0, -1), "skill"));
    auto pose = sized<kartstep_pose>();
    BOOST_TEST(refused(kartstep_session_get_pose(handle, 0, 3, &pose), "which"));
    BOOST_TEST(kartstep_session_get_pose(handle, UINT32_MAX, 0, &pose) == KARTSTEP_NONE);
    BOOST_TEST(session.state().tick == 0U);
    session.update(one_tick);
    BOOST_TEST(session.kart().input_x == 0);

    session.press(0, -HUGE_VALF);
    session.update(one_tick);
    BOOST_TEST(session.kart().input_x == -1);
}

BOOST_AUTO_TEST_CASE(bad_options_name_their_fault_and_leave_no_handle) {
    const Session other = Session::offline({.karts = 1});
    const auto refused = [&](auto open, auto options, kartstep_status status, std::string_view words) {
        options.size = sizeof options;
        kartstep_session* session = other.get();
        BOOST_TEST(fails(open(&options, &session), status, words));
        BOOST_TEST(session == nullptr);
    };
    const auto offline = [&](kartstep_offline_options options, kartstep_status status, const char* words) {
        refused(kartstep_session_open_offline, options, status, words);
    };
    const auto online = [&](kartstep_online_options options, kartstep_status status, const char* words) {
        refused(kartstep_session_open_online, options, status, words);
    };
    const char* const unknown = "dkr/\x1b[nobody";
    const char* const missing = nullptr;
    const std::string long_name(33, 'n');
    offline({.laps = 100}, KARTSTEP_ERROR_ARGUMENT, "laps");
    offline({.karts = 17}, KARTSTEP_ERROR_ARGUMENT, "karts");
    offline({.karts = 1, .seats = 2}, KARTSTEP_ERROR_ARGUMENT, "seats");
    offline({.flags = 128}, KARTSTEP_ERROR_ARGUMENT, "flags");
    offline({.reserved = 1}, KARTSTEP_ERROR_ARGUMENT, "later version");
    offline({.bot_count = 1}, KARTSTEP_ERROR_ARGUMENT, "bots is null");
    offline({.vehicles = &missing, .vehicle_count = 1}, KARTSTEP_ERROR_ARGUMENT, "vehicles[0] is null");
    offline({.vehicles = &unknown, .vehicle_count = 1}, KARTSTEP_ERROR_INPUT, R"(dkr/\x1b[nobody)");
    offline({.name = long_name.c_str()}, KARTSTEP_ERROR_INPUT, "32 bytes");

    constexpr std::uint32_t own = KARTSTEP_ONLINE_OWN_TRANSPORT;
    online({}, KARTSTEP_ERROR_ARGUMENT, "an address");
    online({.flags = own, .address = "127.0.0.1:0"}, KARTSTEP_ERROR_ARGUMENT, "an address");
    online({.address = "127.0.0.1:0"}, KARTSTEP_ERROR_INPUT, "port 0");
    online({.flags = own, .token = "garbled"}, KARTSTEP_ERROR_INPUT, "token");
    online({.flags = own, .server_key = "12"}, KARTSTEP_ERROR_INPUT, "server_key");
    online({.flags = own, .ticket = "12"}, KARTSTEP_ERROR_INPUT, "ticket");
    online({.flags = own, .name = long_name.c_str()}, KARTSTEP_ERROR_INPUT, "32 bytes");
    online({.flags = own, .reserved = 1}, KARTSTEP_ERROR_ARGUMENT, "later version");
    online({.flags = own, .seats = 5}, KARTSTEP_ERROR_ARGUMENT, "seats");
}

BOOST_AUTO_TEST_CASE(a_call_for_another_kind_of_session_is_refused) {
    const Session offline = Session::offline({.karts = 1});
    const Session online = Session::online({.flags = KARTSTEP_ONLINE_OWN_TRANSPORT});
    BOOST_TEST(fails(kartstep_session_leave(offline.get()), KARTSTEP_ERROR_STATE, "not online"));
    BOOST_TEST(fails(kartstep_session_seek(offline.get(), 0), KARTSTEP_ERROR_STATE, "not a replay"));
    BOOST_TEST(fails(kartstep_session_save_replay(online.get(), ""), KARTSTEP_ERROR_STATE, "not an offline"));
    BOOST_TEST(fails(kartstep_session_send_message(online.get(), "x", 1), KARTSTEP_ERROR_STATE, "room"));
}

BOOST_AUTO_TEST_CASE(an_older_callers_struct_is_neither_overrun_nor_overread) {
    const auto options =
        kartstep_offline_options{.size = offsetof(kartstep_offline_options, karts), .karts = 99};
    kartstep_session* session = nullptr;
    ok(kartstep_session_open_offline(&options, &session));
    kartstep_state state{.size = offsetof(kartstep_state, laps), .laps = 77};
    ok(kartstep_session_get_state(session, &state));
    kartstep_session_free(session);
    BOOST_TEST(state.size == offsetof(kartstep_state, laps));
    BOOST_TEST(state.kart_count == 8U);
    BOOST_TEST(state.laps == 77U);
}

template <class Struct>
struct Newer {
    Struct known{.size = sizeof(Newer)};
    std::uint64_t added = 1;
};

BOOST_AUTO_TEST_CASE(a_newer_callers_fields_read_as_zero_and_its_options_must_be_zero) {
    Newer<kartstep_vehicle> vehicle;
    ok(kartstep_builtin_vehicle(0, &vehicle.known));
    BOOST_TEST(std::string_view{vehicle.known.name}.starts_with("dkr/"));
    BOOST_TEST(vehicle.added == 0U);

    Newer<kartstep_offline_options> options;
    kartstep_session* session = nullptr;
    BOOST_TEST(fails(kartstep_session_open_offline(&options.known, &session), KARTSTEP_ERROR_ARGUMENT,
                     "later version"));
    options.added = 0;
    ok(kartstep_session_open_offline(&options.known, &session));
    kartstep_session_free(session);
}

BOOST_AUTO_TEST_CASE(a_size_that_was_never_set_is_refused_and_costs_no_event) {
    const Session session = Session::offline({.karts = 1});
    for (const std::uint32_t size : {0U, 6U, 0xcdcd'cdccU}) {
        kartstep_event event{.size = size};
        BOOST_TEST(
            fails(kartstep_session_poll_event(session.get(), &event), KARTSTEP_ERROR_ARGUMENT, "sizeof"));
    }
    BOOST_TEST(session.events().at(0).kind == KARTSTEP_EVENT_RACE_LOADED);
}

BOOST_AUTO_TEST_CASE(each_thread_has_its_own_last_error) {
    BOOST_TEST(kartstep_builtin_track(0, nullptr) == KARTSTEP_ERROR_ARGUMENT);
    std::string at_first = "unread";
    std::thread{[&] {
        at_first = kartstep_last_error();
        kartstep_session_leave(nullptr);
    }}.join();
    BOOST_TEST(at_first.empty());
    BOOST_TEST(kartstep_last_error() == "name is null");
    BOOST_TEST(kartstep_api_version() == std::uint32_t{KARTSTEP_API_VERSION});
}

BOOST_AUTO_TEST_SUITE_END()
