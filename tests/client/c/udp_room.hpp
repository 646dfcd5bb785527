#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "net/udp/socket.hpp"
#include "tests/client/c/handles.hpp"
#include "tests/support/network.hpp"

namespace kartstep::test {

/// A real server on loopback, in real time, with one room of two karts. It runs only inside `serve_until`.
struct UdpRoom : RoomObserver {
    explicit UdpRoom(std::size_t seats = 1, bool strict = false) {
        Setup setup = setup_for(2, 20);
        setup.countdown_ticks = 10;
        RoomSpec rules = room_rules(setup, seats);
        rules.strict = strict;
        BOOST_REQUIRE(!server.shard().create_room(real_time(), rules));
    }

    [[nodiscard]] Session join(std::uint32_t flags = KARTSTEP_ONLINE_THREAD) const {
        const std::string address = to_text(socket.local_address());
        return Session::online({.flags = flags, .address = address.c_str(), .room = "room", .name = "Ann"});
    }

    /// Fails the test after a minute.
    void serve_until(const std::function<bool()>& condition) {
        for (const Instant limit = real_time() + 60s; !condition();) {
            if (real_time() > limit) {
                BOOST_FAIL("it never happened");
            }
            socket.wait_until(real_time() + 2ms);
            while (const std::optional<Datagram> datagram = socket.receive()) {
                server.handle_datagram(real_time(), real_wall_time(), *datagram);
            }
            server.handle_timeout(real_time());
            while (const std::optional<Datagram> datagram = server.poll_datagram()) {
                socket.send(*datagram);
            }
        }
    }
    void serve_for(Duration duration) {
        serve_until([end = real_time() + duration] { return real_time() >= end; });
    }
    /// Until so many more of kart 0's inputs have come in time.
    void serve_inputs(std::ptrdiff_t count) {
        serve_until([&, end = inputs_in_time() + count] { return inputs_in_time() >= end; });
    }
    void update_until(const Session& session, const std::function<bool(const kartstep_state&)>& condition) {
        serve_until([&] {
            session.update(0);
            return condition(session.state());
        });
    }

    [[nodiscard]] std::ptrdiff_t inputs_in_time() const {
        return std::ranges::count(live.rows, InputSource::player,
                                  [](const Row& row) { return row.sources[0]; });
    }

    void on_row(Room& room) override {
        live.rows.push_back(room.match().rows().last());
        live.hashes.push_back(room.match().hash_at(room.match().state().tick));
    }
    void on_message(Room& room, const MemberInfo& member, ByteView data) override {
        room.send(member.id, data);
    }

    LiveRace live;
    Server server{bare_server(), *this, SecretRandom::seeded(1)};
    UdpSocket socket{resolve("127.0.0.1:0").front()};
};

}  // namespace kartstep::test
