#include <fmt/format.h>

#include <utility>

#include "net/gate.hpp"
#include "server/rooms/room_table.hpp"
#include "server/rooms/shard.hpp"

// The part of `Shard` that finds a client its room, or opens one.

namespace kartstep {
namespace {

std::optional<Close> physics_refusal(const RoomSpec& spec, VersionRange physics) {
    const int version = spec.race.setup().physics_version;
    if (physics.contains(version)) {
        return std::nullopt;
    }
    return version_refusal(CloseReason::physics_mismatch, "the room uses physics", version, physics);
}

CloseReason close_reason_of(RoomRefusal::Reason reason) {
    if (reason == RoomRefusal::Reason::overloaded) {
        return CloseReason::overloaded;
    }
    return reason == RoomRefusal::Reason::draining ? CloseReason::draining : CloseReason::server_full;
}

std::variant<HostedRoom*, Close> for_client(const std::variant<HostedRoom*, RoomRefusal>& opened) {
    if (const auto* const refusal = std::get_if<RoomRefusal>(&opened)) {
        return Close{close_reason_of(refusal->reason), refusal->message};
    }
    return std::get<HostedRoom*>(opened);
}

}  // namespace

std::variant<HostedRoom*, Close> Shard::open_quick_room(Instant now) {
    if (budgets_->connections.exhausted()) {
        return Close{CloseReason::server_full, "the server has all the connections that it takes"};
    }
    RoomSpec spec = *settings_.quick_match;
    do {
        spec.id = fmt::format("quick-{}", ++quick_names_);
    } while (shard_of_room(spec.id, settings_.count) != settings_.index || rooms_->find(spec.id) != nullptr);
    return for_client(open(now, std::move(spec), true));
}

std::variant<HostedRoom*, Close> Shard::open_private_room(Instant now, const Application& application,
                                                          VersionRange physics) {
    if (!settings_.private_room) {
        return Close{CloseReason::room_refused, "this server has no private rooms"};
    }
    if (held_room(application, budgets_->quick_seats)) {
        return already_seated();
    }
    if (budgets_->connections.exhausted()) {
        return Close{CloseReason::server_full, "the server has all the connections that it takes"};
    }
    std::variant<PrivateRooms::Lease, Close> lease = budgets_->private_rooms.lease(application.parties);
    if (const auto* const refusal = std::get_if<Close>(&lease)) {
        return *refusal;
    }
    Result<RoomSpec> asked = settings_.private_room(application.room_options);
    if (!asked) {
        return Close{CloseReason::room_refused, asked.problem().message};
    }
    RoomSpec spec = *std::move(asked);
    do {
        spec.id = draw_room_code(random_);
    } while (shard_of_room(spec.id, settings_.count) != settings_.index || rooms_->find(spec.id) != nullptr);
    if (const std::optional<Problem> problem = validate(spec, settings_.limits)) {
        return Close{CloseReason::room_refused, problem->message};
    }
    if (application.seats > spec.seats) {
        return Close{CloseReason::room_refused, fmt::format("the room would have {} seats, and you need {}",
                                                            spec.seats, application.seats)};
    }
    if (std::optional<Close> refusal = physics_refusal(spec, physics)) {
        return *std::move(refusal);
    }
    return for_client(open(now, std::move(spec), false, std::get<PrivateRooms::Lease>(std::move(lease))));
}

std::variant<HostedRoom*, Close> Shard::named_room(Instant now, const Application& application) {
    HostedRoom* const room = rooms_->find(application.room);
    const bool is_private = room != nullptr && room->is_private();
    const bool is_found =
        room != nullptr && (!application.quick_rooms_only || room->grant().quick_match || is_private);
    // Over the limit a right code must get the answer of a wrong one, or guessing would go on.
    const bool is_guess = settings_.private_room && is_room_code(application.room) &&
                          (!is_found || (is_private && !room->knows(application)));
    if (is_guess && !budgets_->private_rooms.allow_guess(now, application.parties, is_found)) {
        return Close{CloseReason::rate_limited, "too many wrong codes have been tried; try again soon"};
    }
    if (!is_found) {
        return Close{CloseReason::no_such_room, fmt::format("there is no room '{}'", application.room)};
    }
    return room;
}

std::variant<HostedRoom*, Close> Shard::room_for(Instant now, const Application& application,
                                                 VersionRange physics) {
    if (application.opens_room) {
        return open_private_room(now, application, physics);
    }
    if (!application.room.empty()) {
        return named_room(now, application);
    }
    if (const std::optional<std::string> held = held_room(application, budgets_->quick_seats)) {
        // It is on another shard only if the player has joined twice at once.
        if (HostedRoom* const room = rooms_->find(*held)) {
            return room;
        }
        return already_seated();
    }
    const std::optional<RoomSpec>& spec = settings_.quick_match;
    if (!spec) {
        return Close{CloseReason::no_such_room, "this server has no quick matches: name a room"};
    }
    // Before a room is opened for a client that could not enter it.
    if (std::optional<Close> refusal = physics_refusal(*spec, physics)) {
        return *std::move(refusal);
    }
    if (application.seats > spec->seats) {
        return Close{CloseReason::room_full, fmt::format("a quick match has {} seats, and you need {}",
                                                         spec->seats, application.seats)};
    }
    if (HostedRoom* const room =
            application.seats == 0 ? rooms_->newest_quick_room() : rooms_->vacancy_for(application)) {
        return room;
    }
    if (application.seats == 0) {
        return Close{CloseReason::no_such_room, "there is no quick match to watch"};
    }
    return open_quick_room(now);
}

std::optional<Close> Shard::enter_room(Instant now, MemberConnection& connection,
                                       const Applicant& applicant) {
    const std::variant<Application, Close> read = read_application(applicant);
    if (const auto* const refusal = std::get_if<Close>(&read)) {
        return *refusal;
    }
    const auto& application = std::get<Application>(read);
    const std::variant<HostedRoom*, Close> found = room_for(now, application, applicant.physics);
    if (const auto* const refusal = std::get_if<Close>(&found)) {
        return *refusal;
    }
    HostedRoom& room = *std::get<HostedRoom*>(found);
    std::optional<Close> refusal = physics_refusal(room.spec(), applicant.physics);
    if (!refusal) {
        refusal = room.admit(now, connection, application, overloaded_);
    }
    refile(room);
    return refusal;
}

}  // namespace kartstep
