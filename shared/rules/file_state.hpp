#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "rules/game_file.hpp"
#include "track/sweep.hpp"

// What changes while a game file is played. An index that a snapshot puts out of range is never followed.

namespace kartstep {

/// In place of a kart or an item.
inline constexpr std::uint8_t nobody = 0xff;

/// A projectile or a trap.
struct Launched {
    static constexpr std::size_t count_max = 48;

    Point position;
    Point travel;               ///< In a tick.
    std::uint32_t segment = 0;  ///< Of the driveline, for one that follows the course.
    std::uint32_t launch_tick = 0;
    std::uint8_t item = 0;
    std::uint8_t owner = 0;
    std::uint8_t target = nobody;
    std::uint8_t bounces = 0;  ///< So far.

    [[nodiscard]] constexpr bool rests() const { return travel == Point{}; }
};

struct Hand {
    std::uint16_t roulette_ticks = 0;
    std::uint16_t safe_ticks = 0;
    std::uint16_t active_ticks = 0;  ///< Left of `active_item`'s pull, or of its hitting on touch.
    std::uint8_t item = nobody;
    std::uint8_t count = 0;
    std::uint8_t drawing_from = nobody;  ///< The kind of box whose draw is waiting for a secret.
    std::uint8_t active_item = nobody;
    std::uint8_t pull_target = nobody;
    std::uint8_t lives = 0;
    std::uint8_t bananas_owed = 0;  ///< Taken a tick after the hit, whose throw depends on those held.
    std::uint8_t unused = 0;
};

struct FileState {
    static constexpr std::size_t spots_max = pickups_max;

    std::array<Launched, Launched::count_max> launched{};  ///< Oldest first. The rest stay at their defaults.
    std::array<std::uint32_t, spots_max> return_ticks{};   ///< Each box or banana is there from this tick on.
    std::array<Hand, karts_max> hands{};
    std::uint32_t launched_count = 0;

    static void describe(auto& self, auto&& visit) {
        const auto byte = [](std::string_view name) { return field::integer(name, 0, 255); };
        const auto timer = [](std::string_view name) { return field::integer(name, 0, 0xffff); };
        const auto tick = [](std::string_view name) {
            return field::integer(name, 0, std::int64_t{2} * ticks_max);
        };
        const auto steps = [](std::string_view name, Fixed metres) {
            return field::integer(name, -Point::steps(metres), Point::steps(metres));
        };
        constexpr Fixed position_max = world_extent + 100_fx;
        visit(field::integer("launched_count", 0, Launched::count_max), self.launched_count);
        for (std::size_t i = 0; i < self.launched.size(); ++i) {
            auto& object = self.launched[i];
            visit(steps("launched.x", position_max).at(i), object.position.x);
            visit(steps("launched.y", position_max).at(i), object.position.y);
            visit(steps("launched.z", position_max).at(i), object.position.z);
            visit(steps("launched.travel.x", sweep_length_max).at(i), object.travel.x);
            visit(steps("launched.travel.y", sweep_length_max).at(i), object.travel.y);
            visit(steps("launched.travel.z", sweep_length_max).at(i), object.travel.z);
            visit(field::integer("launched.segment", 0, 2 * driveline_nodes_max).at(i), object.segment);
            visit(tick("launched.tick").at(i), object.launch_tick);
            visit(byte("launched.item").at(i), object.item);
            visit(field::integer("launched.owner", 0, karts_max - 1).at(i), object.owner);
            visit(byte("launched.target").at(i), object.target);
            visit(byte("launched.bounces").at(i), object.bounces);
        }
        for (std::size_t i = 0; i < self.return_ticks.size(); ++i) {
            visit(tick("return_tick").at(i), self.return_ticks[i]);
        }
        for (std::size_t i = 0; i < self.hands.size(); ++i) {
            auto& hand = self.hands[i];
            visit(timer("roulette_ticks").at(i), hand.roulette_ticks);
            visit(timer("safe_ticks").at(i), hand.safe_ticks);
            visit(timer("active_ticks").at(i), hand.active_ticks);
            visit(byte("item").at(i), hand.item);
            visit(byte("count").at(i), hand.count);
            visit(byte("drawing_from").at(i), hand.drawing_from);
            visit(byte("active_item").at(i), hand.active_item);
            visit(byte("pull_target").at(i), hand.pull_target);
            visit(byte("lives").at(i), hand.lives);
            visit(byte("bananas_owed").at(i), hand.bananas_owed);
        }
    }
};

// With no padding, equal states have equal bytes.
static_assert(std::has_unique_object_representations_v<FileState>);

}  // namespace kartstep
