#include "server/examples/thunderbolt.hpp"

#include <array>

#include "race/standings.hpp"

namespace kartstep::examples {
namespace {

std::array<std::uint8_t, 2> news_of(Thunderbolt::News news, std::size_t kart) {
    return {static_cast<std::uint8_t>(news), static_cast<std::uint8_t>(kart)};
}

bool pressed_throw(const RowHistory& rows, std::size_t kart) {
    return rows.last().inputs[kart].held(Thunderbolt::throw_button) &&
           !rows.before(rows.end() - 1).inputs[kart].held(Thunderbolt::throw_button);
}

void strike_those_ahead(Room& room, std::size_t thrower) {
    for (const Standing& standing : standings(room.match().race(), room.match().state())) {
        if (standing.kart == thrower) {
            break;
        }
        room.issue({.kind = CommandKind::spin, .kart = standing.kart});
    }
}

}  // namespace

void Thunderbolt::on_start(Room& room) {
    armed_[room.id()] = {};
}

void Thunderbolt::on_join(Room& room, const MemberInfo& member, bool /*returning*/) {
    // A snapshot holds nothing of the game's, so one who comes mid-race is told what it has missed.
    const auto armed = armed_.find(room.id());
    for (std::size_t kart = 0; armed != armed_.end() && kart < karts_max; ++kart) {
        if (armed->second[kart]) {
            room.send(member.id, news_of(News::armed, kart));
        }
    }
}

void Thunderbolt::on_row(Room& room) {
    const Match& match = room.match();
    std::bitset<karts_max>& armed = armed_.at(room.id());
    for (std::size_t kart = 0; kart < match.race().kart_count(); ++kart) {
        if (armed[kart] && pressed_throw(match.rows(), kart)) {
            armed.reset(kart);
            strike_those_ahead(room, kart);
            room.broadcast(news_of(News::thrown, kart));
        }
    }
    for (const Event& event : match.events()) {
        if (event.kind == EventKind::lap && !match.state().karts[event.kart].progress.finished) {
            armed.set(event.kart);
            room.broadcast(news_of(News::armed, event.kart));
        }
    }
}

void Thunderbolt::on_finish(Room& room, const std::shared_ptr<const RaceRecord>& /*record*/) {
    armed_.erase(room.id());
}

}  // namespace kartstep::examples
