#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "server/limits.hpp"
#include "server/rooms/private_rooms.hpp"
#include "server/rooms/quick_seats.hpp"

namespace kartstep {

/// A count with a ceiling, which any thread may use.
class Budget {
public:
    /// One unit, or none if it is false. It is given back when the share goes, unless it was spent.
    class Share {
    public:
        Share() = default;
        explicit Share(Budget* budget) : budget_{budget} {}
        Share(Share&& other) noexcept : budget_{std::exchange(other.budget_, nullptr)} {}
        Share& operator=(Share&& other) noexcept {
            std::swap(budget_, other.budget_);
            return *this;
        }
        ~Share() {
            if (budget_ != nullptr) {
                --budget_->taken_;
            }
        }

        explicit operator bool() const { return budget_ != nullptr; }
        void spend() { ++std::exchange(budget_, nullptr)->spent_; }

    private:
        Budget* budget_ = nullptr;
    };

    explicit Budget(std::uint64_t ceiling) : ceiling_{ceiling} {}

    [[nodiscard]] Share take() {
        for (std::uint64_t taken = taken_; taken < ceiling_;) {
            if (taken_.compare_exchange_weak(taken, taken + 1)) {
                return Share{this};
            }
        }
        return Share{};
    }

    [[nodiscard]] std::uint64_t taken() const { return taken_; }
    [[nodiscard]] bool exhausted() const { return taken_ >= ceiling_; }
    [[nodiscard]] bool all_spent() const { return spent_ >= ceiling_; }

private:
    std::uint64_t ceiling_;
    std::atomic<std::uint64_t> taken_ = 0;
    std::atomic<std::uint64_t> spent_ = 0;
};

/// All that a server's shards share. It must outlive them.
struct Budgets {
    explicit Budgets(const Limits& limits)
        : rooms{limits.rooms_max},
          connections{limits.connections_max},
          races{limits.races_max != 0 ? limits.races_max : UINT64_MAX},
          private_rooms{limits} {}

    /// Every race that the server was to host has been run, and its room has closed.
    [[nodiscard]] bool all_races_done() const { return races.all_spent() && rooms.taken() == 0; }

    Budget rooms;
    Budget connections;
    Budget races;  ///< Reserved when a lobby opens, and spent when its race starts.
    std::atomic<std::uint64_t> quick_rooms_opened = 0;
    std::atomic<std::uint64_t> races_offered = 0;
    QuickSeats quick_seats;
    PrivateRooms private_rooms;
};

}  // namespace kartstep
