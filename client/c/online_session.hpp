#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/c/callers_transport.hpp"
#include "client/c/live_client.hpp"
#include "client/c/locked.hpp"
#include "client/c/network_thread.hpp"
#include "client/c/race_copy.hpp"
#include "client/c/session.hpp"

namespace kartstep::capi {

[[nodiscard]] inline float float_seconds(Duration duration) {
    return std::chrono::duration<float>{duration}.count();
}

/// A `ClientSession`, carried over UDP in real time or by the caller in the caller's time.
///
/// The network thread touches nothing but `live_`. The const members read nothing but copies of it, which
/// only `update` and `leave` renew, so they show one moment and take no lock.
class OnlineSession final : public kartstep_session {
public:
    /// Without an address, the transport is the caller's.
    OnlineSession(ClientSettings settings, std::string_view address, bool has_thread);

    void set_input(std::size_t seat, Input input) override;
    void set_bot(std::size_t seat, std::optional<BotSkill> skill) override;
    void update(double seconds) override;
    [[nodiscard]] std::int32_t phase() const override;
    [[nodiscard]] std::optional<CurrentRace> view() const override;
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
    };

    void copy_from(LiveClient& live);
    void copy_room(const ClientSession& session);
    void copy_lobby(const message::Lobby& lobby);
    void copy_cup(const std::optional<CupTable>& cup);

    Locked<LiveClient> live_;

    SessionPhase phase_ = SessionPhase::connecting;
    bool is_host_ = false;
    ClientStatistics statistics_;
    std::optional<Membership> membership_;
    std::optional<message::Lobby> lobby_;
    Duration lobby_age_{};
    std::optional<CupTable> cup_;  ///< Its text is `printable`.
    std::optional<RaceCopy> race_copy_;
    Presenter presenter_;
    Texts texts_;

    std::unique_ptr<NetworkThread> thread_;  ///< Last, so that it ends first. It may be null.
};

}  // namespace kartstep::capi
