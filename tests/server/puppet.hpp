#pragma once

#include <vector>

#include "codec/row_codec.hpp"
#include "net/dialer.hpp"
#include "tests/support/network.hpp"

namespace kartstep::test {

/// A client that says exactly what a test tells it to, over a perfect link, and keeps all that it hears. A
/// network can have one at a time.
class Puppet {
public:
    /// With the number of rows that the server had committed when it sent them.
    struct Heard {
        Bytes bytes;
        std::uint32_t live_tick = 0;
    };

    Puppet(NetworkedRace& race, const message::Join& join, VersionRange physics = DialSettings{}.physics)
        : race_{&race},
          dialer_{now(),
                  {.request = encode(Message{join}),
                   .physics = physics,
                   .incoming_bytes_max = server_message_bytes_max},
                  SecretRandom::seeded(static_cast<std::uint64_t>(now().time_since_epoch().count()))} {
        race.network.on_stray = [this](const Datagram& datagram) { hear(datagram); };
        run_for(200ms);
    }
    Puppet(const Puppet&) = delete;
    ~Puppet() { race_->network.on_stray = nullptr; }

    void say(const Message& message) { say_bytes(encode(message)); }
    void say_bytes(Bytes bytes) { dialer_.connection()->send_message(now(), std::move(bytes)); }
    void send(const Up& up) { dialer_.connection()->send_live(now(), encode(up)); }
    /// One input a tick, for a single seat.
    void send_inputs(std::uint32_t first_tick, const std::vector<Input>& inputs, std::uint8_t race = 1) {
        std::vector<Row> rows;
        rows.reserve(inputs.size());
        for (const Input input : inputs) {
            rows.push_back({.inputs = {input}});
        }
        send({0, first_tick, static_cast<std::uint8_t>(rows.size()), encode_rows(rows, 1), race});
    }
    void get_ready_and_load() {
        say(message::Choose{.ready = true});
        run_until([&] { return !heard<message::Offer>().empty(); });
        say(message::Loaded{});
    }

    void run_for(Duration duration) {
        for (const Instant end = now() + duration; now() < end; race_->network.run_for(10ms)) {
            dialer_.handle_timeout(now());
            while (std::optional<Bytes> datagram = dialer_.poll_datagram()) {
                race_->network.inject({{.ip = {127, 0, 0, 9}, .port = 9}, *std::move(datagram)});
            }
        }
    }
    void run_until(const std::function<bool()>& condition) {
        for (const Instant limit = now() + 120s; !condition() && now() < limit;) {
            run_for(10ms);
        }
        BOOST_REQUIRE(condition());
    }

    template <class Kind>
    [[nodiscard]] std::vector<Kind> heard() const {
        std::vector<Kind> found;
        for (const Heard& each : messages) {
            if (const Message message = decode_message(each.bytes).value();
                std::holds_alternative<Kind>(message)) {
                found.push_back(std::get<Kind>(message));
            }
        }
        return found;
    }
    [[nodiscard]] const std::optional<Close>& closed() const { return dialer_.closed(); }
    [[nodiscard]] bool closed_for(CloseReason reason) const {
        return dialer_.closed() && dialer_.closed()->reason == reason;
    }

    std::vector<Heard> messages;
    std::vector<Heard> downs;

private:
    [[nodiscard]] Instant now() const { return race_->network.now(); }

    void hear(const Datagram& datagram) {
        if (const std::optional<ByteView> live = dialer_.handle_datagram(now(), datagram.bytes)) {
            downs.push_back({Bytes(live->begin(), live->end()), race_->tick()});
        }
        while (std::optional<Bytes> message =
                   dialer_.connection() ? dialer_.connection()->poll_message() : std::nullopt) {
            messages.push_back({*std::move(message), race_->tick()});
        }
    }

    NetworkedRace* race_;
    Dialer dialer_;
};

inline bool closed_for(const SimulatedClient& client, CloseReason reason) {
    return client.session.closed() && client.session.closed()->reason == reason;
}

/// A race that the time limit ends this many ticks after it starts, with no countdown.
inline RoomSpec sprint_rules(std::size_t karts, std::size_t seats, std::uint32_t ticks = 60) {
    Setup setup = setup_for(karts, 9);
    setup.countdown_ticks = 0;
    setup.time_limit_ticks = ticks;
    return room_rules(setup, seats);
}

}  // namespace kartstep::test
