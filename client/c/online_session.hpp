#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/c/callers_transport.hpp"
#include "client/c/session.hpp"
#include "client/c/transport.hpp"

namespace kartstep::capi {

[[nodiscard]] inline float float_seconds(Duration duration) {
    return std::chrono::duration<float>{duration}.count();
}

/// A `ClientSession`, carried over UDP in real time or by the caller in the caller's time.
class OnlineSession final : public kartstep_session {
public:
    /// Without an address, the transport is the caller's.
    OnlineSession(ClientSettings settings, std::string_view address);

    void update(double seconds) override;
    [[nodiscard]] std::int32_t phase() const override;
    [[nodiscard]] std::optional<CurrentRace> view() const override { return current_race(client_); }
    [[nodiscard]] const Presenter& presenter() const override { return presenter_; }

    [[nodiscard]] kartstep_connection connection() const;
    [[nodiscard]] std::optional<kartstep_lobby> lobby() const;
    [[nodiscard]] std::optional<kartstep_member> member(std::size_t index) const;
    [[nodiscard]] std::optional<kartstep_lobby_track> lobby_track(std::size_t index) const;
    [[nodiscard]] std::optional<kartstep_cup> cup() const;
    [[nodiscard]] std::optional<kartstep_cup_standing> cup_kart(std::size_t index) const;
    [[nodiscard]] std::optional<kartstep_cup_standing> cup_team(std::size_t index) const;
    [[nodiscard]] kartstep_network network() const;

    void choose_vehicles(std::vector<std::string> names);
    void set_ready(bool ready);
    void choose_teams(ByteView teams);
    void vote(std::size_t track);
    void start_race();
    void end_race();
    void send_message(ByteView data);
    void leave();
    void impair(const LinkProfile& profile);

    /// Throws `StateError` if the transport is not the caller's.
    [[nodiscard]] CallersTransport& callers_transport();

private:
    /// The session's text, after `printable`.
    struct Texts {
        std::string server_key;
        std::string ticket;
        std::string close_reason;
        std::string close_text;
        std::string track_name;
        std::vector<std::string> vehicles;
        std::vector<const char*> vehicle_pointers;
        std::vector<std::string> members;
        std::string game;
        std::vector<std::string> tracks;
        std::vector<CupKart> cup_karts;
    };

    void send() { transport_->send(client_); }
    void collect_notices();
    void copy_lobby(const message::Lobby& lobby);
    void copy_cup();
    /// Sends a choice, or throws: `InputError` if it was wrong, and `StateError` if none can be made just
    /// now.
    void send_choice(const std::optional<Problem>& problem);
    /// Sends a request, or throws `StateError`.
    void send_request(const std::optional<Problem>& problem);

    std::unique_ptr<Transport> transport_;
    Instant now_;
    ClientSession client_;
    Presenter presenter_;
    Instant lobby_heard_;
    Texts texts_;
};

}  // namespace kartstep::capi
