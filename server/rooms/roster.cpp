#include "server/rooms/roster.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "net/cipher.hpp"

namespace kartstep {
namespace {

/// Takes as long wherever they differ. Nothing matches an empty secret.
bool secrets_match(const Bytes& kept, const Bytes& shown) {
    return !kept.empty() && same_secret(kept, shown);
}

}  // namespace

void Presence::send_news(Instant now, SharedBytes news) {
    news_is_due = false;
    last_news = news;
    connection->send_message(now, std::move(news));
}

bool Member::send_game_message(Instant now, const Bytes& message) {
    if (!presence) {
        return false;
    }
    std::erase_if(presence->game_messages, [](const auto& sent) { return sent.expired(); });
    if (presence->game_messages.size() >= undelivered_game_messages_max) {
        return false;
    }
    auto copy = std::make_shared<const Bytes>(message);
    presence->game_messages.push_back(copy);
    presence->connection->send_message(now, std::move(copy));
    return true;
}

bool Roster::is_banned(const Application& application) const {
    return std::ranges::any_of(bans_, [&](const Ban& ban) {
        return secrets_match(ban.seat_secret, application.seat_secret) ||
               (ban.bearer && ban.bearer == application.bearer);
    });
}

std::variant<Member*, Close> Roster::recognize(const Application& application) {
    if (is_banned(application)) {
        return Close{CloseReason::kicked, "you were removed from this room, and may not come back"};
    }
    const bool has_secret = !application.seat_secret.empty();
    // Without an id, a token stands for one player, but for any number of spectators.
    const bool is_known_by_token =
        !application.player.id.empty() || (application.bearer && application.seats > 0);
    for (Member& member : members_) {
        // A secret is no use with another player's token, nor with one that is only for watching.
        if (member.info.player.id == application.player.id &&
            member.is_spectator() == (application.seats == 0) &&
            (has_secret ? secrets_match(member.seat_secret, application.seat_secret)
                        : is_known_by_token && member.bearer == application.bearer)) {
            return &member;
        }
    }
    if (has_secret) {
        return Close{CloseReason::bad_seat_secret, "no seat in this room is held for you"};
    }
    return nullptr;
}

Member& Roster::add(const Application& application, Bytes seat_secret) {
    return members_.emplace_back(Member{.info = {.id = ++last_id_,
                                                 .player = application.player,
                                                 .seats = application.seats,
                                                 .has_token = application.bearer.has_value()},
                                        .seat_secret = std::move(seat_secret),
                                        .bearer = application.bearer});
}

void Roster::connect(Member& member, Presence presence) {
    presence.connection->member = &member;
    member.presence = std::move(presence);
    list_connections();
}

Presence Roster::disconnect(Member& member) {
    Presence presence = *std::exchange(member.presence, std::nullopt);
    presence.connection->member = nullptr;
    list_connections();
    return presence;
}

void Roster::list_connections() {
    connections_.clear();
    for (const Member& member : members_) {
        if (member.presence) {
            connections_.push_back(member.presence->connection);
        }
    }
}

void Roster::remove(const Member& member) {
    assert(!member.presence);
    members_.remove_if([&](const Member& other) { return &other == &member; });
}

void Roster::remove_absent() {
    members_.remove_if([](const Member& member) { return !member.presence; });
}

void Roster::note_change() {
    for (Member& member : members_) {
        if (member.presence) {
            member.presence->news_is_due = true;
        }
    }
}

void Roster::ban(const Member& member) {
    bans_.push_back({member.seat_secret, member.bearer});
    if (bans_.size() > bans_max_) {
        bans_.pop_front();
    }
}

Member* Roster::find(MemberId id) {
    const auto found = std::ranges::find(members_, id, [](const Member& member) { return member.info.id; });
    return found != members_.end() ? &*found : nullptr;
}

const Member* Roster::driver_of(std::size_t kart) const {
    const auto found = std::ranges::find_if(
        members_, [&](const Member& member) { return std::ranges::count(member.info.karts, kart) != 0; });
    return found != members_.end() ? &*found : nullptr;
}

std::size_t Roster::seats_held() const {
    std::size_t seats = 0;
    for (const Member& member : members_) {
        seats += member.yields ? 0 : member.info.seats;
    }
    return seats;
}

std::size_t Roster::seats_taken() const {
    std::size_t seats = 0;
    for (const Member& member : members_) {
        seats += member.info.seats;
    }
    return seats;
}

std::size_t Roster::spectator_count() const {
    return static_cast<std::size_t>(std::ranges::count_if(members_, &Member::is_spectator));
}

bool Roster::is_any_player_present() const {
    return std::ranges::any_of(members_, &Member::is_present_player);
}

bool Roster::is_anyone_present() const {
    return !connections_.empty();
}

}  // namespace kartstep
