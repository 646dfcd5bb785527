#include "server/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "codec/error.hpp"
#include "codec/track_codec.hpp"

namespace kartstep {
namespace {

/// Steps of the golden ratio spread any run of rooms evenly over the period.
Duration tick_phase_of(std::uint64_t room_number) {
    return tick_period * static_cast<std::int64_t>(room_number * 40'503 % 65'536) / 65'536;
}

SharedBytes track_message_of(const Track& track) {
    const Bytes baked = encode_track(track.data());
    return std::make_shared<const Bytes>(encode(Message{message::TrackFile{baked}}));
}

}  // namespace

Server::Server(ServerSettings settings, RoomObserver& observer)
    : settings_{std::move(settings)},
      observer_{&observer},
      line_{std::make_shared<const RacingLine>(settings_.race.track())},
      track_message_{track_message_of(settings_.race.track())},
      listener_{{.physics_version = settings_.race.setup().physics_version,
                 .connections_max = settings_.connections_max,
                 .incoming_bytes_max = client_message_bytes_max,
                 .seed = settings_.secret}} {
    assert(settings_.players >= 1 && settings_.players <= settings_.race.kart_count());
}

bool Server::has_races_left() const {
    return !shut_down_ && (settings_.races == 0 || rooms_opened_ < settings_.races);
}

void Server::handle_datagram(Instant now, const Address& from, ByteView datagram) {
    listener_.handle_datagram(now, from, datagram);
    route_arrivals(now);
}

void Server::handle_timeout(Instant now) {
    while (!schedule_.empty() && schedule_.begin()->first <= now) {
        Room& room = rooms_.at(schedule_.begin()->second).room;
        room.handle_timeout(now);
        settle(room);
    }
    listener_.handle_timeout(now);
    route_arrivals(now);
}

void Server::shut_down(Instant now) {
    shut_down_ = true;
    const Close close{CloseReason::shutting_down, "the server is shutting down"};
    for (auto& [number, hosted] : rooms_) {
        hosted.room.close(now, close);
    }
    schedule_.clear();
    memberships_.clear();
    rooms_.clear();
    listener_.close_all(now, close);
    route_arrivals(now);
}

Instant Server::next_deadline() const {
    return std::min(listener_.next_deadline(), schedule_.empty() ? never : schedule_.begin()->first);
}

bool Server::is_gathering() const {
    return rooms_opened_ == 0 ||
           std::ranges::any_of(rooms_, [](const auto& entry) { return entry.second.room.free_seats() > 0; });
}

Room* Server::room_of(ConnectionId id) {
    const auto membership = memberships_.find(id);
    const auto hosted = membership != memberships_.end() ? rooms_.find(membership->second) : rooms_.end();
    return hosted != rooms_.end() ? &hosted->second.room : nullptr;
}

void Server::route_arrivals(Instant now) {
    while (const std::optional<Arrival> arrival = listener_.poll_arrival()) {
        Connection& connection = *arrival->connection;
        Room* const room = room_of(connection.id());
        if (arrival->kind == Arrival::Kind::live) {
            if (const std::optional<Up> up = decode_up(arrival->bytes); up && room != nullptr) {
                room->handle_up(now, connection.id(), *up);
            }
        } else if (arrival->kind == Arrival::Kind::message) {
            route_message(now, connection, room, arrival->bytes);
        } else {
            memberships_.erase(connection.id());
            if (room != nullptr) {
                room->leave(now, connection.id(), *connection.closed());
                settle(*room);
            }
        }
    }
}

void Server::route_message(Instant now, Connection& connection, Room* room, const Bytes& bytes) {
    const std::optional<Message> message = decode_message(bytes);
    if (!message) {
        connection.close(now, {CloseReason::bad_message, "the client sent a malformed message"});
    } else if (room != nullptr) {
        room->handle_message(now, connection.id(), *message);
        settle(*room);
    } else if (const auto* const join = std::get_if<message::Join>(&*message); join && !connection.closed()) {
        seat(now, connection, *join);
    }
}

void Server::seat(Instant now, Connection& connection, const message::Join& join) {
    const std::size_t seats_allowed = std::min(seats_max, settings_.players);
    if (join.seats == 0 || join.seats > seats_allowed) {
        connection.close(now, {CloseReason::bad_message,
                               fmt::format("a client of this server may take 1 to {} seats", seats_allowed)});
        return;
    }
    if (join.name.size() > player_name_bytes_max) {
        connection.close(now, {CloseReason::bad_message,
                               fmt::format("a name may have at most {} bytes", player_name_bytes_max)});
        return;
    }
    const auto with_space = std::ranges::find_if(
        rooms_, [&](const auto& entry) { return entry.second.room.free_seats() >= join.seats; });
    if (with_space == rooms_.end() && (!has_races_left() || rooms_.size() >= settings_.rooms_max)) {
        connection.close(
            now, {CloseReason::server_full, has_races_left() ? "every room of the server is taken"
                                                             : "the server's last race has no seat free"});
        return;
    }
    Room& room = with_space != rooms_.end() ? with_space->second.room : open_room();
    memberships_.emplace(connection.id(), room.number());
    room.join(now, connection, join);
    settle(room);
}

Room& Server::open_room() {
    Setup setup = settings_.race.setup();
    setup.seed += rooms_opened_;
    const RoomNumber number = ++rooms_opened_;
    RoomPlan plan{
        .number = number,
        .race_id = fmt::format("{}-{}", settings_.name, number),
        .race = value_or_throw(Race::create(std::move(setup), settings_.race.shared_track()), "race"),
        .skills = settings_.skills,
        .seat_count = settings_.players,
        .tick_phase = tick_phase_of(number),
        .line = line_,
        .track_message = track_message_};
    return rooms_.emplace(number, HostedRoom{Room{std::move(plan), *observer_}}).first->second.room;
}

void Server::settle(const Room& room) {
    const RoomNumber number = room.number();
    Instant& deadline = rooms_.at(number).deadline;
    schedule_.erase({deadline, number});
    deadline = room.next_deadline();
    if (room.phase() == Room::Phase::closed) {
        rooms_.erase(number);
    } else {
        schedule_.emplace(deadline, number);
    }
}

}  // namespace kartstep
