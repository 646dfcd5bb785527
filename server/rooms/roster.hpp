#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "math/inlining.hpp"
#include "net/connection.hpp"
#include "net/rate_limit.hpp"
#include "server/rooms/application.hpp"
#include "server/rooms/budgets.hpp"
#include "server/rooms/intake.hpp"
#include "server/rooms/status.hpp"

namespace kartstep {

class HostedRoom;
struct Member;

[[nodiscard]] inline SharedBytes shared_message(const Message& message) {
    return std::make_shared<const Bytes>(encode(message));
}

/// How far one connection has got with one race.
struct SyncState {
    bool loaded = false;  ///< Nothing is sent before.
    bool wants_snapshot = false;
    bool outcome_sent = false;
    std::uint8_t rollback_depth = 0;
    KartRange karts{};  ///< The member's, once it has loaded.
    std::uint32_t rows_acknowledged = 0;
    std::uint32_t next_row = 0;  ///< It has the rows before this, or a snapshot is on its way.
    std::uint32_t inputs_received = 0;
    Duration lead{};  ///< As `MemberStatus::input_margin`.
    Instant next_snapshot = Instant::min();
    std::weak_ptr<const Bytes> last_snapshot;
};

/// A connection with all else that its datagrams need, so that neither they nor a tick visit the `Member`.
struct MemberConnection : Connection {
    using Connection::Connection;

    /// Starts loading what a datagram touches, which is the end of this object. Among thousands of players,
    /// it has left the cache since the last tick.
    void prefetch_state() const {
        constexpr std::size_t line_bytes = 64;
        constexpr std::size_t touched_bytes = 7 * line_bytes;
        static_assert(touched_bytes < sizeof(MemberConnection));
        for (std::size_t back = 1; back <= touched_bytes + 1; back += line_bytes) {
            prefetch(reinterpret_cast<const char*>(this + 1) - back);
        }
    }

    /// Both are null if the client was refused or has gone.
    HostedRoom* room = nullptr;
    Member* member = nullptr;
    SyncState sync;
};

/// What a member has only while it is connected.
struct Presence {
    MemberConnection* connection;
    Budget::Share share;
    RateLimit messages;
    bool track_sent = false;
    /// It has yet to be sent the `Lobby` or, during a race, the `Seating` as it is now.
    bool news_is_due = true;
    std::weak_ptr<const Bytes> last_news{};  ///< The connection lets go of a message once it is delivered.
    std::vector<std::weak_ptr<const Bytes>> game_messages{};

    void send_news(Instant now, SharedBytes news);
    /// News goes one at a time, so that it cannot pile up before a slow client.
    [[nodiscard]] bool can_take_news() const { return last_news.expired(); }
};

/// A player, who keeps its seats through a race or a cup even while it is away; or a spectator.
struct Member {
    /// The rest of the connection's queue is for the room's own messages, which must never find it full.
    static constexpr std::size_t undelivered_game_messages_max = ReliableChannel::queued_messages_max * 3 / 4;

    /// False if it is away, or too many are undelivered.
    bool send_game_message(Instant now, const Bytes& message);
    [[nodiscard]] bool is_spectator() const { return info.seats == 0; }
    [[nodiscard]] bool is_present_player() const { return presence && !is_spectator(); }

    MemberInfo info;
    std::optional<Presence> presence{};
    Bytes seat_secret{};
    std::optional<Digest> bearer{};  ///< As in `Application`.
    Bytes vehicles{};                ///< One for each seat.
    bool ready = false;
    QuickSeats::Hold hold{};  ///< Keeps a quick-match player out of other quick matches.
    Bytes teams{};            ///< A wish for each seat; 0 for any.
    bool teams_are_fixed = false;
    std::optional<std::uint8_t> vote{};  ///< An index into the cup's tracks.
    bool is_away_since_lobby = false;    ///< It has not been there since the latest lobby opened.
    bool yields = false;  ///< It is away, and may come back only until a newcomer needs its seats.
};

/// Who is in a room, who may come back to it and who may not.
class Roster {
public:
    explicit Roster(std::size_t bans_max) : bans_max_{bans_max} {}

    /// The member that the applicant is already, by its seat's secret or its token's player; null if it is
    /// new.
    [[nodiscard]] std::variant<Member*, Close> recognize(const Application& application);
    [[nodiscard]] bool is_banned(const Application& application) const;

    /// A member stays at its address until it is removed.
    Member& add(const Application& application, Bytes seat_secret);
    void connect(Member& member, Presence presence);
    /// Returns what it had. The member must be there.
    Presence disconnect(Member& member);
    /// One who is not there.
    void remove(const Member& member);
    void remove_absent();
    /// Makes news due to everyone who is there.
    void note_change();
    /// Refuses its secret and its token from now on.
    void ban(const Member& member);

    [[nodiscard]] Member* find(MemberId id);
    /// The member that has the kart in this race, or null.
    [[nodiscard]] const Member* driver_of(std::size_t kart) const;
    [[nodiscard]] std::size_t seats_taken() const;
    /// Those of members who do not yield.
    [[nodiscard]] std::size_t seats_held() const;
    [[nodiscard]] std::size_t spectator_count() const;
    [[nodiscard]] bool is_anyone_present() const;
    [[nodiscard]] bool is_any_player_present() const;

    /// Of the members who are there, in the same order.
    [[nodiscard]] const std::vector<MemberConnection*>& connections() const { return connections_; }
    /// In the order in which they came.
    [[nodiscard]] auto begin() { return members_.begin(); }
    [[nodiscard]] auto end() { return members_.end(); }
    [[nodiscard]] auto begin() const { return members_.begin(); }
    [[nodiscard]] auto end() const { return members_.end(); }

private:
    struct Ban {
        Bytes seat_secret;
        std::optional<Digest> bearer;
    };

    void list_connections();

    std::vector<MemberConnection*> connections_;
    std::list<Member> members_;
    MemberId last_id_ = 0;
    std::size_t bans_max_;
    std::deque<Ban> bans_;
};

}  // namespace kartstep
