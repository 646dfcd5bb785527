#include "server/rooms/private_rooms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace kartstep {
namespace {

constexpr std::string_view code_alphabet = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
constexpr std::size_t code_length = 12;
static_assert(256 % code_alphabet.size() == 0, "each character must be as likely as the next");

}  // namespace

std::string draw_room_code(SecretRandom& random) {
    std::string code;
    for (const std::uint8_t byte : random.bytes<code_length>()) {
        code += code_alphabet[byte % code_alphabet.size()];
    }
    return code;
}

bool is_room_code(std::string_view text) {
    return text.size() == code_length && text.find_first_not_of(code_alphabet) == std::string_view::npos;
}

std::variant<PrivateRooms::Lease, Close> PrivateRooms::lease(const std::vector<Party>& parties) {
    const std::scoped_lock lock{mutex_};
    for (const Party& party : parties) {
        const bool is_address = std::holds_alternative<Address>(party);
        const std::size_t most =
            is_address ? limits_.private_rooms_per_address_max : limits_.private_rooms_per_player_max;
        if (const auto found = opened_.find(party); (found != opened_.end() ? found->second : 0) >= most) {
            return Close{CloseReason::rate_limited,
                         fmt::format("{} as many private rooms open as one may, which is {}",
                                     is_address ? "this address has" : "you have", most)};
        }
    }
    if (total_ >= limits_.private_rooms_max) {
        return Close{CloseReason::server_full, "the server has all the private rooms that it takes"};
    }
    ++total_;
    for (const Party& party : parties) {
        ++opened_[party];
    }
    return Lease{this, [parties](PrivateRooms* table) {
                     const std::scoped_lock releasing{table->mutex_};
                     --table->total_;
                     for (const Party& party : parties) {
                         if (--table->opened_[party] == 0) {
                             table->opened_.erase(party);
                         }
                     }
                 }};
}

bool PrivateRooms::allow_guess(Instant now, const std::vector<Party>& parties, bool is_right) {
    const std::scoped_lock lock{mutex_};
    // The gate's rate of handshakes bounds what can gather between sweeps.
    if (now >= next_sweep_) {
        next_sweep_ = now + std::chrono::seconds{1};
        std::erase_if(guesses_, [&](const auto& entry) { return entry.second.full(now); });
    }
    return std::ranges::all_of(parties, [&](const Party& party) {
        RateLimit& tries = guesses_.try_emplace(party, now, Rate{1, limits_.wrong_codes_max}).first->second;
        const bool allowed = tries.allow(now);
        tries.grant(allowed && is_right ? 1 : 0);
        return allowed;
    });
}

}  // namespace kartstep
