#include "client/settings.hpp"

#include <fmt/format.h>

#include "net/messages.hpp"

namespace kartstep {

std::optional<Problem> validate(const ClientSettings& settings) {
    if (settings.name.size() > player_name_bytes_max) {
        return Problem{fmt::format("a name may have at most {} bytes", player_name_bytes_max)};
    }
    if (settings.data.size() > player_data_bytes_max) {
        return Problem{fmt::format("a player's data may have at most {} bytes", player_data_bytes_max)};
    }
    if (settings.seats > seats_max) {
        return Problem{fmt::format("one connection may have at most {} seats", seats_max)};
    }
    if (!settings.room.empty() && !is_room_id(settings.room)) {
        return Problem{fmt::format("a room's id is 1 to {} letters, digits, _ or -", room_id_bytes_max)};
    }
    if (settings.opens_room ? !settings.room.empty() || settings.seats == 0
                            : !settings.room_options.empty()) {
        return Problem{"only a player who names no room can open one, and only that has options"};
    }
    std::size_t option_bytes = 0;
    for (const std::string& option : settings.room_options) {
        option_bytes += option.size() + 1;
        if (option.find('\n') != std::string::npos || option_bytes > room_options_bytes_max + 1) {
            return Problem{
                fmt::format("a private room's options must be single lines, of up to {} bytes in all",
                            room_options_bytes_max)};
        }
    }
    if (settings.ticket && settings.server_key && settings.ticket->server != *settings.server_key) {
        return Problem{"the seat ticket is for a server with another key"};
    }
    return std::nullopt;
}

}  // namespace kartstep
