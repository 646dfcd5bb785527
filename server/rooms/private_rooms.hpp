#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "codec/secret_random.hpp"
#include "net/address.hpp"
#include "net/close.hpp"
#include "net/rate_limit.hpp"
#include "race/setup.hpp"
#include "server/limits.hpp"

namespace kartstep {

/// A private room's id: 60 random bits, in letters and digits that cannot be mistaken for one another.
[[nodiscard]] std::string draw_room_code(SecretRandom& random);
[[nodiscard]] bool is_room_code(std::string_view text);

/// Who has opened the private rooms, and who has tried wrong codes. Any thread may use it.
class PrivateRooms {
public:
    /// An address as `subscriber_of` gives it, or a player as in `Application::bearer`.
    using Party = std::variant<Address, Digest>;
    /// The room counts until this has gone, which must be before the table goes.
    using Lease = std::shared_ptr<const void>;

    explicit PrivateRooms(const Limits& limits) : limits_{limits} {}

    /// Counts a room against the server and each of the parties, or says which limit forbids it.
    [[nodiscard]] std::variant<Lease, Close> lease(const std::vector<Party>& parties);

    /// Whether the parties may be told if a code is right. A wrong one uses up a try of each.
    [[nodiscard]] bool allow_guess(Instant now, const std::vector<Party>& parties, bool is_right);

private:
    Limits limits_;
    std::mutex mutex_;
    std::size_t total_ = 0;
    std::map<Party, std::size_t> opened_;
    std::map<Party, RateLimit> guesses_;
    Instant next_sweep_;
};

}  // namespace kartstep
