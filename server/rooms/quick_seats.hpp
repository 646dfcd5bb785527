#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "codec/digest.hpp"

namespace kartstep {

/// The one quick-match room in which each player holds seats. Any thread may use it.
class QuickSeats {
public:
    /// The player is free to enter another room once this has gone, which must be before the table goes.
    using Hold = std::shared_ptr<const void>;

    /// Null if the player holds a room already. `bearer` is as in `Application`.
    [[nodiscard]] Hold hold(const Digest& bearer, const std::string& room) {
        if (const std::scoped_lock lock{mutex_}; !rooms_.emplace(bearer, room).second) {
            return nullptr;
        }
        return {this, [bearer](QuickSeats* table) {
                    const std::scoped_lock lock{table->mutex_};
                    table->rooms_.erase(bearer);
                }};
    }

    [[nodiscard]] std::optional<std::string> room_of(const Digest& bearer) const {
        const std::scoped_lock lock{mutex_};
        const auto found = rooms_.find(bearer);
        return found != rooms_.end() ? std::optional{found->second} : std::nullopt;
    }

private:
    mutable std::mutex mutex_;
    std::map<Digest, std::string> rooms_;
};

}  // namespace kartstep
