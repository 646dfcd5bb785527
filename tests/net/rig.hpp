#pragma once

#include <boost/test/unit_test.hpp>
#include <functional>
#include <vector>

#include "net/connection_table.hpp"
#include "net/dialer.hpp"
#include "net/gate.hpp"
#include "net/simulated_link.hpp"

namespace kartstep::test {

using namespace std::chrono_literals;

inline constexpr std::size_t message_bytes_max = 300'000;
inline constexpr WallTime today{std::chrono::seconds{1'800'000'000}};
inline constexpr LinkProfile dead_link{.loss_ppm = 1'000'000};

// From the ranges that are set aside for documentation. No socket ever sees them.
inline constexpr Address home{.ip = {192, 0, 2, 1}, .port = 1000};
inline constexpr Address elsewhere{.ip = {198, 51, 100, 1}, .port = 2000};
inline constexpr Address called{.ip = {203, 0, 113, 1}, .port = 7777};

inline ServerKey server_key(std::uint8_t number = 1) {
    return ServerKey{KeyBytes{number}};
}

inline Bytes random_bytes(Random& random, std::size_t size) {
    Bytes bytes(size);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random.next()); });
    return bytes;
}

inline DialSettings with_room_for_messages(DialSettings settings) {
    settings.incoming_bytes_max = message_bytes_max;
    return settings;
}

/// A dialer, a gate and a server's connections, in steps of 2 ms.
struct Rig {
    explicit Rig(const LinkProfile& link = {}, const DialSettings& dial = {},
                 const GateSettings& settings = {server_key()})
        : gate{settings, [this](const Applicant&) { return place; }, SecretRandom::seeded(1)},
          dialer{{}, with_room_for_messages(dial), SecretRandom::seeded(3)},
          up{link, Random{1}},
          down{link, Random{2}} {}

    /// What the server does with one datagram. Returns its replies.
    std::vector<Datagram> serve(const Bytes& bytes, const Address& from = home) {
        if (shard_of(bytes)) {
            if (Connection* const connection = connections.find(bytes)) {
                if (auto live = connection->handle_datagram(now, bytes, {from, called})) {
                    received.emplace_back(live->begin(), live->end());
                }
                while (auto message = connection->poll_message()) {
                    received.push_back(*std::move(message));
                }
            }
        } else {
            gate.handle_datagram(now, today, {from, bytes, called});
        }
        while (const auto admission = gate.poll_admission()) {
            accepted = &connections.add(now, *admission);
            admissions.push_back(*admission);
            admissions.back().lease.reset();
            on_admission(*accepted);
        }
        return server_output();
    }

    std::vector<Datagram> server_output() {
        std::vector<Datagram> output;
        // The connections first, as a shard's thread may overtake the gate's.
        while (auto datagram = connections.poll_datagram()) {
            output.push_back(*std::move(datagram));
        }
        while (auto datagram = gate.poll_datagram()) {
            output.push_back(*std::move(datagram));
        }
        sent_down.insert(sent_down.end(), output.begin(), output.end());
        return output;
    }

    void carry_down(const std::vector<Datagram>& datagrams) {
        for (const Datagram& datagram : datagrams) {
            if (datagram.peer == client_address && datagram.local == called) {
                down.send(now, datagram.bytes);
            }
        }
    }

    void run_for(Duration duration) {
        for (const Instant end = now + duration; now < end; now += 2ms) {
            while (const auto datagram = up.receive(now)) {
                carry_down(serve(*datagram, client_address));
            }
            while (const auto datagram = down.receive(now)) {
                live_received += dialer.handle_datagram(now, *datagram) ? 1 : 0;
            }
            // Only when they ask, so that a wrong deadline shows.
            if (now >= gate.next_deadline()) {
                gate.handle_timeout(now);
            }
            if (now >= connections.next_deadline()) {
                for (const Connection* const connection : connections.handle_timeout(now)) {
                    closes.push_back(*connection->closed());
                }
            }
            dialer.handle_timeout(now);
            carry_down(server_output());
            while (const auto datagram = dialer.poll_datagram()) {
                up.send(now, sent_up.emplace_back(*datagram));
            }
        }
    }

    Connection& connect() {
        while (!dialer.connection() && !dialer.closed()) {
            run_for(2ms);
        }
        run_for(100ms);
        BOOST_REQUIRE(dialer.connection());
        return *dialer.connection();
    }

    /// Takes a dialer as far as its Connect, which is returned and not sent.
    Bytes prepare_connect(Dialer& caller, const Address& from = home) {
        caller.handle_timeout(now);
        static_cast<void>(
            caller.handle_datagram(now, serve(caller.poll_datagram().value(), from).back().bytes));
        return caller.poll_datagram().value();
    }

    /// A live packet from the client that has not been sent.
    Bytes live_packet(const Bytes& payload = Bytes(8)) {
        dialer.connection()->send_live(now, payload);
        return dialer.poll_datagram().value();
    }

    [[nodiscard]] boost::test_tools::assertion_result closed_for(CloseReason reason,
                                                                 std::string_view words = "") const {
        const std::optional<Close>& close = dialer.closed();
        boost::test_tools::assertion_result result{close && close->reason == reason &&
                                                   close->text.find(words) != std::string::npos};
        result.message() << (close ? std::string{name_of(close->reason)} + ": " + close->text : "it is open");
        return result;
    }

    Instant now;
    std::variant<std::size_t, Close> place = std::size_t{5};
    std::function<void(Connection&)> on_admission = [](Connection&) {};
    Address client_address = home;

    Gate gate;
    ConnectionTable<Connection> connections{
        message_bytes_max, {.per_second = 200, .burst = 400}, SecretRandom::seeded(2)};
    Dialer dialer;
    SimulatedLink up;
    SimulatedLink down;

    Connection* accepted = nullptr;  ///< The latest, until it has closed and is forgotten.
    std::vector<Admission> admissions;
    std::vector<Bytes> received;  ///< By the server: live payloads and messages.
    std::vector<Close> closes;
    std::vector<Bytes> sent_up;
    std::vector<Datagram> sent_down;
    int live_received = 0;
};

}  // namespace kartstep::test
