#pragma once

#include <cstdint>
#include <optional>

#include "bot/pilot.hpp"
#include "bot/sight.hpp"

namespace kartstep {

/// Decides when a bot uses what it holds, and works the button.
class ItemUser {
public:
    explicit ItemUser(bool novice) : novice_{novice} {}

    /// It looks for a moment only when `attentive`, unless it has a shot to aim.
    void glance(const Sight& sight, const Course& course, bool attentive, Input& input);

    /// Whether `glance` has nothing to do until the bot is next attentive.
    [[nodiscard]] bool is_idle() const { return !aiming_ && !pressed_; }

    /// It is driving at a box of this kind.
    void note_box(std::uint16_t kind) { box_nearest_ = kind; }
    /// The kind of box that would improve what it holds, while it would rather wait for one.
    [[nodiscard]] std::optional<std::uint16_t> box_awaited() const { return box_awaited_; }

private:
    enum class Throw : std::uint8_t { plain, forwards, backwards };

    void note_item(const Sight& sight);
    [[nodiscard]] std::optional<Throw> choose(const Sight& sight, const Course& course) const;

    bool novice_;
    std::optional<std::uint16_t> item_;
    std::optional<std::uint16_t> box_awaited_;
    std::optional<std::uint16_t> box_nearest_;  ///< Most likely the kind that its item came from.
    std::uint32_t item_tick_ = 0;               ///< When it got the item, or last used it.
    std::uint32_t ready_ticks_ = 0;             ///< From then until it may use it.
    std::optional<Throw> pressed_;              ///< In the last glance.
    bool aiming_ = false;
};

}  // namespace kartstep
