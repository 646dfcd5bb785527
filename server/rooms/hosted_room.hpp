#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "codec/secret_random.hpp"
#include "server/room.hpp"
#include "server/rooms/lobby.hpp"
#include "server/rooms/room_race.hpp"
#include "server/rooms/shard_settings.hpp"
#include "server/rooms/workload.hpp"

namespace kartstep {

/// What the shard gives a room, beside its rules.
struct RoomGrant {
    Budget::Share room;
    Budget::Share race;
    std::uint64_t serial = 0;  ///< Counts the shard's rooms.
    std::uint64_t seed = 0;    ///< Of the first race.
    bool quick_match = false;
    PrivateRooms::Lease private_lease{};  ///< Null unless a client opened the room.
};

/// A room's members and its phases: lobby, loading, race, results, and round again. After each call that
/// takes the time, the shard reads `next_deadline`, and removes the room if it has closed.
class HostedRoom final : public Room {
public:
    /// The references must outlive it, and the spec must be valid and have its arenas.
    HostedRoom(Instant now, RoomSpec spec, RoomGrant grant, const ShardSettings& settings, Budgets& budgets,
               RoomObserver& observer, ShardStatistics& statistics, SecretRandom random);
    /// Its parts point at one another.
    HostedRoom(const HostedRoom&) = delete;
    HostedRoom& operator=(const HostedRoom&) = delete;

    /// Empty if the connection is now a member's. An overloaded shard takes no new spectator.
    [[nodiscard]] std::optional<Close> admit(Instant now, MemberConnection& connection,
                                             const Application& application, bool overloaded);
    /// The member's connection has ended.
    void leave(Instant now, Member& member, const Close& close);
    bool kick(Instant now, MemberId id, const Close& close);
    void handle_message(Instant now, Member& member, const Bytes& bytes);
    /// True if the room's deadline or phase may have changed, which they seldom do.
    [[nodiscard]] bool handle_live(Instant now, MemberConnection& connection, ByteView payload);
    void handle_timeout(Instant now);
    /// Ends the lobby, whoever is missing or not ready. False if there is none, or no player is in it.
    bool start_now(Instant now);
    /// Stops the race, which is scored as it stands; the room goes on. False if none is running.
    bool end_now(Instant now, std::string_view reason);
    /// Closes the room unless its race has started. If it has, no other follows and nobody new enters.
    void drain(Instant now);
    /// Stops a race that is under way, and closes the room and its connections.
    void close(Instant now, const Close& close);

    [[nodiscard]] Instant next_deadline() const;
    [[nodiscard]] const RoomGrant& grant() const { return grant_; }
    [[nodiscard]] const Workload& workload() const { return workload_; }
    [[nodiscard]] bool is_private() const { return grant_.private_lease != nullptr; }
    /// Whether the applicant is a member already.
    [[nodiscard]] bool knows(const Application& application);
    [[nodiscard]] bool has_banned(const Application& application) const {
        return roster_.is_banned(application);
    }

    [[nodiscard]] const RoomSpec& spec() const override { return spec_; }
    [[nodiscard]] RoomPhase phase() const override { return phase_; }
    [[nodiscard]] RaceNumber race_number() const override { return race_number_; }
    [[nodiscard]] std::size_t free_seats() const override;
    [[nodiscard]] RoomStatus status() const override;
    [[nodiscard]] const Match& match() const override { return race_->match; }
    [[nodiscard]] const Occasion& occasion() const override { return race_->occasion; }
    bool issue(const Command& command) override;
    bool send(MemberId member, ByteView data) override { return send_game_message(member, data); }
    bool broadcast(ByteView data) override { return send_game_message(std::nullopt, data); }

private:
    // Coming and going, in hosted_room_members.cpp.
    [[nodiscard]] std::optional<Close> refusal_of_newcomer(const Application& application,
                                                           bool overloaded) const;
    /// Puts out whichever yielding members are in its way.
    Member& add_newcomer(const Application& application);
    void connect(Member& member, MemberConnection& connection, Budget::Share share, bool returning);
    /// Returns the connection's share of the budget.
    Budget::Share disconnect(Member& member, const Close& close);
    void remove(Member& member);
    /// Lets a player who has no more racing to do here enter another quick match.
    void release_if_done(Member& member) const;
    /// Needed after a change of members.
    void update_host();

    // What members say and are told, in hosted_room_messages.cpp.
    void act_on(Member& member, const Message& message);
    bool send_game_message(std::optional<MemberId> to, ByteView data);
    /// To those who have not seen it as it is.
    void send_seating();

    // Phases.
    /// Does whatever has become due.
    void proceed();
    void proceed_from_lobby();
    void offer_race();
    void send_offer(Member& member) const;
    void note_loaded(const Member& member);
    void start_race();
    /// Commits the rows that are due, and sends them.
    void run_race();
    void count_inputs();
    /// `goes_on` unless the room is closing.
    void finish_race(const std::string& stop_reason, bool goes_on);
    void proceed_from_results();
    void open_next_lobby();
    void update_idle_deadline();
    [[nodiscard]] bool is_last_race() const { return spec_.races != 0 && race_number_ >= spec_.races; }
    /// Needed after a change of phase or members.
    void update_workload();

    const ShardSettings* settings_;
    Budgets* budgets_;
    RoomObserver* observer_;
    ShardStatistics* statistics_;
    Instant now_;  ///< Of the call in progress, which an observer's calls share.
    RoomPhase phase_ = RoomPhase::lobby;
    bool draining_ = false;
    Instant phase_began_;
    Instant idle_ends_;  ///< `never` while the room is wanted.
    RaceNumber race_number_ = 1;
    Workload workload_;
    std::unique_ptr<RoomRace> race_;  ///< Null in the lobby.
    RoomGrant grant_;
    Roster roster_;
    // What a tick and a datagram touch is above, in a few cache lines, but for some of the spec.
    RoomSpec spec_;
    SecretRandom random_;
    MemberId host_ = 0;  ///< 0 while none is there.
    Cup cup_{spec_};
    std::optional<Lobby> lobby_;
    std::shared_ptr<const RaceRecord> last_race_;
};

}  // namespace kartstep
