#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "tests/server/puppet.hpp"

// Servers, tokens and clients that come and go.

namespace kartstep::test {

inline constexpr TokenKey test_token_key{{7}};

inline ServerSettings token_server() {
    ServerSettings settings = bare_server();
    settings.gate.token_key = test_token_key;
    return settings;
}

inline ClientSettings with_token(std::string player, std::string room = "room", int seats = 1,
                                 std::string name = "Ada", std::uint64_t serial = 0) {
    const Token token{.server = bare_server().gate.key.public_key(),
                      .room = std::move(room),
                      .seats = seats,
                      .player = std::move(player),
                      .name = std::move(name),
                      .game_data = {1, 2},
                      .expires = NetworkSimulation::first_date + 1h,
                      .serial = serial};
    return {.token = must(mint_token(token, test_token_key))};
}

inline ServerSettings with_quick_matches(RoomSpec rules, ServerSettings settings = bare_server()) {
    settings.shard.quick_match = std::move(rules);
    return settings;
}

/// Adds a client, and gives it time to be seated or refused.
inline SimulatedClient& arrive(NetworkSimulation& network, ClientSettings settings) {
    SimulatedClient& client = network.add_client(clean_link, std::move(settings));
    network.run_for(1s);
    return client;
}

inline const Membership& place_of(const SimulatedClient& client) {
    return client.session.membership().value();
}

inline void leave(NetworkSimulation& network, SimulatedClient& client) {
    network.after(1ms, [&] { client.session.leave(network.now()); });
    network.run_for(1s);
}

}  // namespace kartstep::test
