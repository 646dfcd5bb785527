#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "math/random.hpp"
#include "race/effects.hpp"
#include "race/events.hpp"
#include "race/progress.hpp"
#include "race/race.hpp"
#include "race/state.hpp"
#include "track/sweep.hpp"

namespace kartstep {

/// What the step knows of a kart in this tick, beyond its state.
struct KartTick {
    Input input;                          ///< Nothing while it is stunned.
    bool held = false;                    ///< It has just been recovered, and does not move.
    std::optional<std::uint8_t> touched;  ///< After moving: a kart that it met.
};

/// What rules may read and do in one tick.
class RulesContext {
public:
    RulesContext(const Race& race, RaceState& state, std::span<const KartTick, karts_max> karts,
                 Events& events, std::optional<std::uint64_t> revealed = {})
        : race_{race}, state_{state}, karts_{karts}, events_{events}, revealed_{revealed} {}

    [[nodiscard]] const Race& race() const { return race_; }
    [[nodiscard]] const RaceState& state() const { return state_; }
    [[nodiscard]] RulesState& rules_state() { return state_.rules; }
    /// Rows before this one since the start signal.
    [[nodiscard]] std::uint32_t race_ticks() const { return ticks_raced(race_, state_); }

    [[nodiscard]] const KartState& kart(std::size_t index) const { return state_.karts[index]; }
    [[nodiscard]] const KartTick& tick_of(std::size_t kart) const { return karts_[kart]; }
    /// It is neither out nor held, so it can act and be acted on.
    [[nodiscard]] bool is_active(std::size_t index) const {
        return !karts_[index].held && !kart(index).is_out();
    }
    [[nodiscard]] bool pressed(std::size_t index, std::uint16_t mask) const {
        return karts_[index].input.held(mask) && !kart(index).previous_input.held(mask);
    }
    [[nodiscard]] bool released(std::size_t index, std::uint16_t mask) const {
        return !karts_[index].input.held(mask) && kart(index).previous_input.held(mask) &&
               kart(index).effects.stun_ticks == 0;
    }

    /// Calls `visit(kart)` for each active kart. The first changes each tick, so that none always wins what
    /// two reach together.
    void for_each_active(auto&& visit) const {
        const std::size_t count = race_.kart_count();
        for (std::size_t done = 0, index = state_.tick % count; done < count; ++done) {
            if (is_active(index)) {
                visit(index);
            }
            index = index + 1 == count ? 0 : index + 1;
        }
    }

    /// From the race's seed, the tick and `stream`. Every client can foresee it.
    [[nodiscard]] Random random(std::uint32_t stream = 0) const {
        return {race_.setup().seed, std::uint64_t{state_.tick + 1} << 32 | stream};
    }
    /// The same, but no client can foresee it. Online it is empty until a later row reveals a secret of the
    /// server's, so go on asking in each tick, and hide the wait.
    [[nodiscard]] std::optional<Random> secret_random(std::uint32_t stream = 0);

    /// As `apply_effects`.
    bool apply(std::size_t kart, std::span<const Effect> effects) {
        return apply_effects(race_, state_, effects, events_of(kart));
    }
    bool apply(std::size_t kart, const Effect& effect) { return apply(kart, {&effect, 1}); }
    /// As `apply_hit`.
    bool hit(std::size_t kart, std::span<const Effect> effects) {
        return apply_hit(race_, state_, effects, events_of(kart));
    }
    /// As `apply_mishap`.
    bool apply(std::size_t kart, Mishap mishap) {
        return apply_mishap(race_, state_, mishap, karts_[kart].input, events_of(kart));
    }
    /// Scales a kart's speed from now on, by 0.75 to 1.25, as for catching up.
    void set_handicap(std::size_t kart, Fixed factor);
    void add_bananas(std::size_t kart, int count);

    // These keep a kart's `Tally`, and give the event.
    void add_score(std::size_t kart, std::int32_t points);
    void note_item_used(std::size_t kart, std::uint16_t kind);
    void note_hit(std::size_t kart, std::uint16_t kind, std::optional<std::uint8_t> by);

    void add_event(std::size_t kart, EventKind kind, std::size_t value = 0,
                   std::optional<std::uint8_t> other = {}) {
        events_of(kart).add(kind, value, other);
    }

    [[nodiscard]] SphereMove sweep_sphere(Vec3 from, Vec3 travel, Fixed radius) {
        return kartstep::sweep_sphere(race_.track(), from, travel, radius, work());
    }
    [[nodiscard]] std::optional<Vec3> cast_ray(Vec3 from, Vec3 to) {
        return kartstep::cast_ray(race_.track(), from, to, work());
    }
    /// Add to it in any loop whose length a track or a setup decides.
    [[nodiscard]] Work& work() { return events_.meter(); }

private:
    // Its state is release 1's public fields of the race and the karts.
    friend class ClassicRules;

    [[nodiscard]] KartEvents events_of(std::size_t kart) const { return {events_, state_.tick, kart}; }

    const Race& race_;
    RaceState& state_;
    std::span<const KartTick, karts_max> karts_;
    Events& events_;
    std::optional<std::uint64_t> revealed_;
};

}  // namespace kartstep
