#include "client/seat_ticket.hpp"

#include <fmt/format.h>

#include <sstream>

#include "codec/text.hpp"
#include "codec/text_input.hpp"

namespace kartstep {
namespace {

constexpr std::string_view ticket_heading = seat_ticket_file.mark;

}  // namespace

std::string to_text(const SeatTicket& ticket) {
    return fmt::format("{} {} {} {}", ticket_heading, to_text(ticket.server), ticket.room,
                       to_hex(ticket.secret));
}

Result<SeatTicket> parse_seat_ticket(std::string_view text) {
    std::istringstream words{std::string{text}};
    SeatTicket ticket;
    std::string heading;
    std::string key;
    std::string secret;
    std::string rest;
    words >> heading >> key >> ticket.room >> secret >> rest;
    if (heading != ticket_heading) {
        return Problem{fmt::format("is not a seat ticket, which starts with {}", ticket_heading)};
    }
    const Result<PublicKey> server = parse_public_key(key);
    if (!server || !is_room_id(ticket.room) || !read_hex(secret, ticket.secret) || !rest.empty()) {
        return Problem{"is a damaged seat ticket: it should have a server's key, a room and a secret"};
    }
    ticket.server = *server;
    return ticket;
}

}  // namespace kartstep
