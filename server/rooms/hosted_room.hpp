#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "server/rooms/heat.hpp"
#include "server/rooms/lobby.hpp"

namespace kartstep {

/// What the shard gives a room, beside its rules.
struct RoomGrant {
    Budget::Share room;
    Budget::Share race;
    std::uint64_t serial = 0;  ///< Counts the shard's rooms.
    std::uint64_t seed = 0;    ///< Of the first race.
    bool quick_match = false;
};

/// A room's members and its course: lobby, loading, race, results, and round again. After each call that
/// takes the time, the shard reads `next_deadline`, and removes the room if it has closed.
class HostedRoom final : public Room {
public:
    /// `context` must outlive it, and the spec must be valid and have its arena.
    HostedRoom(Instant now, RoomContext& context, RoomSpec spec, RoomGrant grant);
    /// Its parts point at one another.
    HostedRoom(const HostedRoom&) = delete;
    HostedRoom& operator=(const HostedRoom&) = delete;

    /// Empty if the connection is now a member's.
    [[nodiscard]] std::optional<Close> admit(Instant now, Connection& connection,
                                             const Application& application);
    /// The member's connection has ended.
    void leave(Instant now, Member& member, const Close& close);
    bool kick(Instant now, MemberId id, const Close& close);
    void handle_message(Instant now, Member& member, const Bytes& bytes);
    /// True if the room's deadline or phase may have changed, which they seldom do.
    [[nodiscard]] bool handle_live(Instant now, Member& member, ByteView payload);
    /// A hint that `handle_live` is about to be called.
    void warm_up(const Member& member) const {
        if (heat_) {
            heat_->warm_up(member);
        }
    }
    void handle_timeout(Instant now);
    /// Closes the room unless its race has started.
    void drain(Instant now);
    /// Stops a race that is under way, and closes the room and its connections.
    void close(Instant now, const Close& close);

    [[nodiscard]] Instant next_deadline() const;
    [[nodiscard]] const RoomGrant& grant() const { return grant_; }
    [[nodiscard]] bool has_banned(const Application& application) const {
        return roster_.is_banned(application);
    }

    [[nodiscard]] const RoomSpec& spec() const override { return spec_; }
    [[nodiscard]] RoomPhase phase() const override { return phase_; }
    [[nodiscard]] RaceNumber race_number() const override { return race_; }
    [[nodiscard]] std::size_t free_seats() const override;
    [[nodiscard]] RoomStatus status() const override;
    [[nodiscard]] const Match& match() const override { return heat_->match(); }
    [[nodiscard]] const Occasion& occasion() const override { return heat_->occasion(); }
    bool issue(const Command& command) override;
    bool send(MemberId member, ByteView data) override;
    bool broadcast(ByteView data) override;

private:
    // Members, in hosted_room_members.cpp.
    [[nodiscard]] std::optional<Close> refusal_of_newcomer(const Application& application) const;
    void connect(Member& member, Connection& connection, Budget::Share share, bool returning);
    /// Returns the connection's share of the budget.
    Budget::Share disconnect(Member& member, const Close& close);
    void remove(Member& member);
    /// Lets a player who has no more racing to do here enter another quick match.
    void release_if_done(Member& member) const;
    void act_on(Member& member, const Message& message);
    bool post(std::optional<MemberId> to, ByteView data);

    // Phases.
    /// Does whatever has become due.
    void proceed();
    void proceed_from_lobby();
    void offer_race();
    void start_race();
    void run_race();
    void finish_race(const std::string& stop_reason);
    void proceed_from_results();
    void watch_for_desertion();
    [[nodiscard]] bool is_last_race() const { return spec_.races != 0 && race_ >= spec_.races; }
    /// Brings the room's part of the shard's workload up to date, after a change of phase or members.
    void update_workload();

    RoomContext* context_;
    RoomSpec spec_;
    RoomGrant grant_;
    Instant now_;  ///< Of the call in progress, which an observer's calls share.
    RoomPhase phase_ = RoomPhase::lobby;
    Instant phase_began_;
    Instant idle_ends_;  ///< `never` while the room is wanted.
    RaceNumber race_ = 1;
    Workload workload_;
    Roster roster_;
    std::optional<Lobby> lobby_;
    std::unique_ptr<Heat> heat_;
    std::shared_ptr<const RaceRecord> last_race_;
};

}  // namespace kartstep
