#include "server/rooms/application.hpp"

#include <fmt/format.h>

#include <sstream>

#include "codec/digest.hpp"
#include "net/messages.hpp"

namespace kartstep {
namespace {

Digest bearer_of(const Token& token) {
    Hasher hasher{"kartstep bearer 1"};
    hasher.add_bytes(bytes_of(token.player));
    if (token.player.empty()) {
        hasher.add_bytes(bytes_of(token.room));
        hasher.add_integer(token.seats);
        hasher.add_bytes(bytes_of(token.name));
        hasher.add_bytes(token.game_data);
        hasher.add_integer(token.expires.time_since_epoch().count());
        hasher.add_integer(static_cast<std::int64_t>(token.serial));
    }
    return hasher.digest();
}

std::optional<Close> first_fault(const Application& application) {
    if (application.seats > seats_max) {
        return Close{CloseReason::bad_message, fmt::format("a client may take at most {} seats", seats_max)};
    }
    if (application.player.name.size() > player_name_bytes_max) {
        return Close{CloseReason::bad_message,
                     fmt::format("a name may have at most {} bytes", player_name_bytes_max)};
    }
    if (application.player.data.size() > player_data_bytes_max) {
        return Close{CloseReason::bad_message,
                     fmt::format("a player's game data may have at most {} bytes", player_data_bytes_max)};
    }
    if (!application.room.empty() && !is_room_id(application.room)) {
        return Close{CloseReason::no_such_room,
                     fmt::format("a room's id is 1 to {} of A-Z, a-z, 0-9, _ and -", room_id_bytes_max)};
    }
    if (!application.seat_secret.empty() &&
        (application.seat_secret.size() != seat_secret_bytes || application.room.empty())) {
        return Close{CloseReason::bad_seat_secret,
                     fmt::format("a seat's secret has {} bytes, and needs its room's id", seat_secret_bytes)};
    }
    if (application.opens_room && (!application.room.empty() || application.seats == 0)) {
        return Close{CloseReason::bad_message,
                     "only a player can open a room, and not one who names a room or whose token does"};
    }
    return std::nullopt;
}

}  // namespace

std::variant<Application, Close> read_application(const Applicant& applicant) {
    const std::optional<Message> request = decode_message(applicant.request);
    const auto* const join = request ? std::get_if<message::Join>(&*request) : nullptr;
    if (join == nullptr) {
        return Close{CloseReason::bad_message, "the client did not ask to join"};
    }
    if (join->room_options.size() > room_options_bytes_max) {
        return Close{
            CloseReason::bad_message,
            fmt::format("a private room's options may have at most {} bytes", room_options_bytes_max)};
    }
    Application application{.room = join->room,
                            .seats = join->seats,
                            .player = {.name = join->name, .data = join->data},
                            .seat_secret = join->seat_secret,
                            .opens_room = join->opens_room};
    std::istringstream options{join->room_options};
    for (std::string line; std::getline(options, line);) {
        application.room_options.push_back(line);
    }
    if (!applicant.is_exempt) {
        application.parties.emplace_back(subscriber_of(applicant.peer));
    }
    if (const std::optional<Token>& token = applicant.token) {
        application.quick_rooms_only = token->room.empty();
        if (!token->room.empty()) {
            application.room = token->room;
        }
        application.seats = static_cast<std::size_t>(token->seats);
        application.player = {token->player, token->name, token->game_data};
        application.bearer = bearer_of(*token);
        application.parties.emplace_back(*application.bearer);
    }
    if (const std::optional<Close> fault = first_fault(application)) {
        return *fault;
    }
    return application;
}

bool shows_seat_secret(const Applicant& applicant) {
    const std::variant<Application, Close> reading = read_application(applicant);
    const auto* const application = std::get_if<Application>(&reading);
    return application != nullptr && !application->seat_secret.empty();
}

std::optional<std::string> held_room(const Application& application, const QuickSeats& seats) {
    return application.is_quick_player() ? seats.room_of(*application.bearer) : std::nullopt;
}

Close already_seated() {
    return {CloseReason::already_seated, "you hold a seat in another room: name no room to go back"};
}

}  // namespace kartstep
