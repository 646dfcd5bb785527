// Rooms that clients open, and their codes.

#include <boost/test/unit_test.hpp>
#include <set>

#include "tests/server/arrivals.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

/// A private room has four seats, and no option but `fine=yes`.
ServerSettings with_private_rooms(ServerSettings settings = bare_server()) {
    settings.shard.private_room = [](std::span<const std::string> options) -> Result<RoomSpec> {
        if (std::ranges::count(options, "fine=yes") != std::ssize(options)) {
            return Problem{"no such option"};
        }
        return sprint_rules(4, 4, 300);
    };
    return settings;
}

ClientSettings opening(ClientSettings settings = {}) {
    settings.opens_room = true;
    return settings;
}

/// Clients with one IP address.
SimulatedClient& arrive_from_home(NetworkSimulation& network, ClientSettings settings,
                                  std::uint8_t first_byte = 192) {
    SimulatedClient& client = network.add_client({.delay = 1ms}, std::move(settings));
    client.address.ip = {first_byte, 0, 2, 1};
    network.run_for(50ms);
    return client;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(private_rooms)

BOOST_AUTO_TEST_CASE(a_server_opens_none_by_default) {
    NetworkedRace race{sprint_rules(1, 1), with_quick_matches(sprint_rules(2, 2))};
    BOOST_TEST(closed_for(arrive(race.network, opening()), CloseReason::room_refused));
}

BOOST_AUTO_TEST_CASE(only_the_code_leads_in_and_the_opener_is_the_host_while_it_is_there) {
    NetworkedRace race{sprint_rules(1, 1), with_private_rooms(with_quick_matches(sprint_rules(2, 2)))};
    NetworkSimulation& network = race.network;
    BOOST_TEST(arrive(network, opening({.room_options = {"fine=no"}})).session.closed()->text ==
               "no such option");
    SimulatedClient& opener = arrive(network, opening({.room_options = {"fine=yes", "fine=yes"}}));
    const std::string code = place_of(opener).room;
    BOOST_TEST((place_of(opener).is_private && is_room_code(code) && opener.session.is_host()));
    BOOST_TEST(closed_for(arrive(network, {.seats = 0}), CloseReason::no_such_room));
    BOOST_TEST(place_of(arrive(network, {})).room != code);

    SimulatedClient& guest = arrive(network, {.room = code});
    BOOST_TEST((place_of(guest).is_private && !guest.session.is_host()));
    BOOST_TEST(!opener.session.start_race(network.now()));
    race.run_to_tick(10);
    leave(network, opener);
    BOOST_TEST(guest.session.is_host());
    SimulatedClient& back = arrive(network, opening({.ticket = place_of(opener).ticket}));
    BOOST_TEST((place_of(back).room == code && back.session.is_host() && !guest.session.is_host()));
}

BOOST_AUTO_TEST_CASE(rooms_are_limited_for_each_address_unless_it_is_exempt_and_in_all) {
    ServerSettings settings = with_private_rooms();
    settings.shard.limits.private_rooms_per_address_max = 2;
    settings.shard.limits.private_rooms_max = 6;
    NetworkedRace race{sprint_rules(1, 1), settings};
    SimulatedClient& first = arrive_from_home(race.network, opening());
    BOOST_TEST(!arrive_from_home(race.network, opening()).session.closed());
    BOOST_TEST(closed_for(arrive_from_home(race.network, opening()), CloseReason::rate_limited));
    leave(race.network, first);
    BOOST_TEST(!arrive_from_home(race.network, opening()).session.closed());
    for (int count = 0; count < 4; ++count) {
        BOOST_TEST(!arrive_from_home(race.network, opening(), 127).session.closed());
    }
    BOOST_TEST(closed_for(arrive_from_home(race.network, opening(), 127), CloseReason::server_full));
}

BOOST_AUTO_TEST_CASE(a_named_gateway_is_exempt_and_a_neighbour_in_its_subnet_is_not) {
    const Address gateway{.ip = {0x20, 0x01, 0x0d, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, .ipv6 = true};
    ServerSettings settings = with_private_rooms();
    settings.gate.limits = {.connections_per_address_max = 1, .gateways = {gateway}};
    settings.shard.limits.private_rooms_per_address_max = 1;
    NetworkedRace race{sprint_rules(1, 1), settings};
    const auto open_from = [&](std::uint8_t last_byte) -> SimulatedClient& {
        SimulatedClient& client = race.network.add_client({.delay = 1ms}, opening());
        client.address.ipv6 = true;
        client.address.ip = gateway.ip;
        client.address.ip.back() = last_byte;
        race.network.run_for(50ms);
        return client;
    };
    BOOST_TEST(place_of(open_from(2)).is_private);
    BOOST_TEST(closed_for(open_from(2), CloseReason::rate_limited));
    for (int count = 0; count < 3; ++count) {
        BOOST_TEST(place_of(open_from(1)).is_private);
    }
}

BOOST_AUTO_TEST_CASE(a_player_has_one_room_open_even_after_leaving_it_to_others) {
    NetworkedRace race{sprint_rules(1, 1), with_private_rooms(token_server())};
    NetworkSimulation& network = race.network;
    BOOST_TEST(closed_for(arrive(network, opening(with_token("p", "room"))), CloseReason::bad_message));
    SimulatedClient& opener = arrive(network, opening(with_token("p", "")));
    BOOST_TEST(closed_for(arrive(network, opening(with_token("p", ""))), CloseReason::already_seated));
    ClientSettings invited = with_token("q", "");
    invited.room = place_of(opener).room;
    SimulatedClient& guest = arrive(network, invited);
    leave(network, opener);
    BOOST_TEST(closed_for(arrive(network, opening(with_token("p", ""))), CloseReason::rate_limited));
    leave(network, guest);
    BOOST_TEST(place_of(arrive(network, opening(with_token("p", "")))).is_private);
}

BOOST_AUTO_TEST_CASE(after_too_many_wrong_codes_a_right_one_tells_nothing_but_a_member_comes_back) {
    ServerSettings settings = with_private_rooms();
    settings.shard.limits.wrong_codes_max = 3;
    NetworkedRace race{sprint_rules(1, 1), settings};
    NetworkSimulation& network = race.network;
    const Membership opened = place_of(arrive_from_home(network, opening()));
    for (int count = 0; count < 3; ++count) {
        BOOST_TEST(!arrive_from_home(network, {.room = opened.room, .seats = 0}).session.closed());
        BOOST_TEST(
            closed_for(arrive_from_home(network, {.room = "222222222222"}), CloseReason::no_such_room));
    }
    SeatTicket forged = opened.ticket.value();
    forged.secret[0] ^= 1;
    BOOST_TEST(closed_for(arrive_from_home(network, {.room = "222222222222"}), CloseReason::rate_limited));
    BOOST_TEST(closed_for(arrive_from_home(network, {.room = opened.room}), CloseReason::rate_limited));
    BOOST_TEST(closed_for(arrive_from_home(network, {.ticket = forged}), CloseReason::rate_limited));
    BOOST_TEST(place_of(arrive_from_home(network, {.ticket = opened.ticket})).id == opened.id);
    BOOST_TEST(!arrive(network, {.room = opened.room}).session.closed());
    BOOST_TEST(!arrive_from_home(network, {.room = opened.room}).session.closed());
}

BOOST_AUTO_TEST_CASE(the_longest_request_to_open_a_room_fits_a_handshake) {
    NetworkedRace race{sprint_rules(1, 1), with_private_rooms()};
    ClientSettings settings = opening({.name = std::string(player_name_bytes_max, 'n'),
                                       .data = Bytes(player_data_bytes_max),
                                       .room_options = {std::string(room_options_bytes_max, 'o')}});
    BOOST_TEST(arrive(race.network, settings).session.closed()->text == "no such option");
    settings.room_options.emplace_back();
    BOOST_TEST(validate(settings).has_value());
}

BOOST_AUTO_TEST_CASE(every_character_of_a_code_takes_all_32_values) {
    SecretRandom random = SecretRandom::seeded(1);
    std::set<std::pair<std::size_t, char>> seen;
    for (int count = 0; count < 1000; ++count) {
        const std::string code = draw_room_code(random);
        for (std::size_t place = 0; place < code.size(); ++place) {
            seen.emplace(place, code[place]);
        }
    }
    BOOST_TEST(seen.size() == 12U * 32U);
}

BOOST_AUTO_TEST_SUITE_END()
