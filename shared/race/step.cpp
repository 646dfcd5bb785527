#include "race/step.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "math/inlining.hpp"
#include "race/chassis.hpp"
#include "race/commands.hpp"
#include "race/contacts.hpp"
#include "race/effects.hpp"
#include "race/exact_chassis.hpp"
#include "race/progress.hpp"
#include "race/recovery.hpp"
#include "race/rules.hpp"
#include "race/wakes.hpp"

namespace kartstep {
namespace {

/// Units of work for the fixed cost of a kart's tick: its model, wheels and oil.
constexpr std::uint64_t kart_work = 200;
/// Metres a tick that a state can hold. Hits after a kart has moved can add up to more.
constexpr Fixed climb_max = 16_fx;

/// One tick of a race that is under way, phase by phase.
class Tick {
    decltype(auto) with_kart(std::size_t kart, auto&& action) {
        return with_model(race_.vehicle(kart).tuning, state_.karts[kart].model, action);
    }

    /// The same, for a kart that is known to be on the sphere chassis.
    template <class Answer = void>
    Answer with_sphere(std::size_t kart, auto&& action) {
        return with_kart(kart, [&]<class M>(M model, const auto& tuning, auto& own) {
            if constexpr (SphereModel<M>) {
                return action(model, tuning, own);
            } else {
                return Answer();
            }
        });
    }

public:
    Tick(const Race& race, RaceState& state, const Row& row, Events& events)
        : race_{race}, state_{state}, row_{row}, events_{events} {
        for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
            karts_[kart].input = row.inputs[kart];
        }
    }

    void count_down() {
        const auto ticks_left = static_cast<int>(race_.setup().countdown_ticks - state_.tick);
        for (std::size_t kart = 0; kart < race_.kart_count(); ++kart) {
            if (race_.is_exact(kart)) {
                settle(kart, ticks_left);
                continue;
            }
            const Situation situation = situation_of(kart);
            with_sphere(kart, [&](auto model, const auto& tuning, auto& own) {
                model.count_down(tuning, own, situation, ticks_left);
            });
        }
    }

    void race() {
        const std::size_t count = race_.kart_count();
        for (std::size_t kart = 0; kart < count; ++kart) {
            plans_[kart].was_spinning = is_spinning(kart);
        }
        const std::optional<std::uint64_t> secret =
            row_.command_count != 0 ? obey_commands(race_, state_, row_, events_) : std::nullopt;
        for (std::size_t kart = 0; kart < count; ++kart) {
            run_timers(kart);
        }
        RulesContext context{race_, state_, karts_, events_, secret};
        state_.wants_secret = false;
        race_.rules().before_driving(context);

        for_each_free([&](std::size_t kart) { plan(kart); });
        if (race_.setup().kart_contacts) {
            resolve_contacts(race_, state_, moves_, events_.meter());
        }
        for_each_free([&](std::size_t kart) { move(kart); });
        race_.rules().after_moving(context);
        for_each_free([&](std::size_t kart) { finish_tick(kart); });
    }

private:
    struct Plan {
        Vec2 own_travel;   ///< What the model asked for.
        Vec2 free_travel;  ///< With the shove, before any contact.
        Fixed air_pitch;
        bool was_spinning = false;
        bool needs_rescue = false;
    };

    void for_each_free(auto&& action) {
        for (std::size_t kart = 0; kart < race_.kart_count(); ++kart) {
            if (!karts_[kart].held) {
                action(kart);
            }
        }
    }

    [[nodiscard]] bool is_spinning(std::size_t kart) const {
        return with_model(race_.vehicle(kart).tuning, state_.karts[kart].model,
                          [](auto model, const auto&, const auto& own) { return model.is_spinning(own); });
    }

    [[nodiscard]] KartEvents events_of(std::size_t kart) const { return {events_, state_.tick, kart}; }

    [[nodiscard]] bool pressed(std::size_t kart, std::uint16_t mask) const {
        return karts_[kart].input.held(mask) && !state_.karts[kart].previous_input.held(mask);
    }

    [[nodiscard]] Situation situation_of(std::size_t index) const {
        const KartState& kart = state_.karts[index];
        const auto& wheels = kart.body.wheels;
        Situation situation{.input = karts_[index].input,
                            .heading = kart.body.heading,
                            .pitch = kart.body.pitch,
                            .roll = kart.body.roll,
                            .bananas = kart.bananas,
                            .on_oil = kart.on_oil,
                            .cheats = race_.setup().cheats,
                            .physics = &race_.physics(),
                            .climb = kart.body.climb};
        const auto set_wheels = [&](std::size_t first, std::size_t count) {
            if (const std::uint16_t material = wheels[first]; material != Body::in_air) {
                std::fill_n(&situation.wheels[first], count, &race_.track().data().materials[material]);
                std::fill_n(&situation.ground_ratings[first], count, race_.ground_rating(index, material));
            }
        };
        if (std::bit_cast<std::uint64_t>(wheels) == wheels[0] * 0x0001'0001'0001'0001U) [[likely]] {
            set_wheels(0, wheels.size());
        } else {
            for (std::size_t wheel = 0; wheel < wheels.size(); ++wheel) {
                set_wheels(wheel, 1);
            }
        }
        return situation;
    }

    void run_timers(std::size_t index) {
        KartState& kart = state_.karts[index];
        karts_[index].held = is_held(race_, kart.progress);
        if (kart.progress.recovery_ticks > 0) {
            --kart.progress.recovery_ticks;
        }
        if (!karts_[index].held && !kart.effects.is_idle()) {
            // A stun lets go of no button: it would fire an item that is used on release.
            kart.previous_input = kart.effects.stun_ticks > 0 ? Input{} : kart.previous_input;
            run_effects(race_, index, kart, karts_[index].input);
        }
    }

    void plan(std::size_t index) {
        const KartState& kart = state_.karts[index];
        if (race_.is_exact(index)) {
            drive_exact(index);
        } else {
            drive_sphere(index);
        }
        moves_[index].travel = plans_[index].free_travel;
        moves_[index].solid = kart.progress.recovery_ticks == 0 && !kart.is_out();
    }

    /// The game runs its whole step during the countdown.
    void settle(std::size_t index, int ticks_left) {
        KartState& kart = state_.karts[index];
        const ExactPlan plan =
            plan_exact(race_, index, kart, karts_[index].input, ticks_left, events_.meter());
        if (move_exact(race_, index, kart, plan, plan.travel, events_.meter()).rescue) {
            set_down_exact(race_, index, kart);
        }
    }

    void drive_exact(std::size_t index) {
        KartState& kart = state_.karts[index];
        ExactPlan& exact = (exact_plans_ ? *exact_plans_ : exact_plans_.emplace())[index];
        exact = plan_exact(race_, index, kart, karts_[index].input, 0, events_.meter());
        // The model keeps what it is pushed by, so a shove acts once.
        plans_[index].free_travel = limited(exact.travel + std::exchange(kart.body.shove, {}), travel_max);
    }

    void drive_sphere(std::size_t index) {
        KartState& kart = state_.karts[index];
        Plan& plan = plans_[index];
        Situation situation = situation_of(index);
        const Motion motion =
            with_sphere<Motion>(index, [&]<class M>(M model, const auto& tuning, auto& own) {
                if constexpr (requires { M::drafts; }) {
                    situation.wake_distance =
                        (wakes_ ? *wakes_ : wakes_.emplace(race_, state_)).distance(index);
                }
                return model.drive(tuning, own, situation);
            });

        Body& body = kart.body;
        body.heading = motion.heading;
        const Fixed climb = situation.grounded() ? body.climb : body.climb * motion.climb_retention;
        body.climb =
            clamp(climb + motion.hop - race_.gravity(index) * motion.gravity_scale, -travel_max, travel_max);
        plan.air_pitch = motion.air_pitch;
        plan.own_travel = limited(motion.travel * kart.effects.pace, travel_max);
        plan.free_travel = plan.own_travel;
        if (body.shove != Vec2{}) {
            plan.free_travel = limited(plan.own_travel + body.shove, travel_max);
            const bool ended = abs(body.shove.x) + abs(body.shove.z) < race_.physics().shove_min;
            body.shove = ended ? Vec2{} : body.shove * race_.physics().shove_retention;
        }
    }

    void move(std::size_t index) {
        KartState& kart = state_.karts[index];
        const KartEvents events = events_of(index);
        const TrackContact contact =
            race_.is_exact(index)
                ? move_exact(race_, index, kart, (*exact_plans_)[index], moves_[index].travel, events.meter())
                : move_body(race_.track(), kart.body, moves_[index].travel, plans_[index].air_pitch,
                            race_.downforce(index), events.meter());
        react(index, contact);
        plans_[index].needs_rescue = contact.rescue;
        karts_[index].touched = moves_[index].touched;
    }

    void finish_tick(std::size_t index) {
        KartState& kart = state_.karts[index];
        const KartEvents events = events_of(index);
        kart.body.climb = clamp(kart.body.climb, -climb_max, climb_max);
        if (!plans_[index].was_spinning && is_spinning(index)) {
            events.add(EventKind::spin_out);
        }
        // A kart on rescuing ground makes no progress there, so the far side of a pit is never reached.
        if (plans_[index].needs_rescue || !update_progress(race_, kart, events) ||
            pressed(index, button::recover)) {
            recover(race_, state_, events);
        }
    }

    void react(std::size_t index, const TrackContact& contact) {
        Body& body = state_.karts[index].body;
        const KartEvents events = events_of(index);
        const std::optional<std::uint8_t> other = moves_[index].touched;
        if (contact.obstructed && !body.touching_wall) {
            events.add(EventKind::wall_touch);
        }
        if (other && !body.touching_kart) {
            events.add(EventKind::kart_touch, *other);
        }
        body.touching_wall = contact.obstructed;
        body.touching_kart = other.has_value();
        if (contact.crashed) {
            events.add(EventKind::crash);
        }
        if (race_.is_exact(index) || (!contact.obstructed && !other)) {
            return;
        }
        const Obstruction obstruction{plans_[index].own_travel, plans_[index].free_travel - body.travel,
                                      contact.wall_normal};
        const Reaction reaction =
            with_sphere<Reaction>(index, [&](auto model, const auto& tuning, auto& own) {
                return model.react(tuning, own, body.heading, obstruction);
            });
        body.heading += reaction.turn;
        body.shove -= contact.wall_normal * min(dot(body.shove, contact.wall_normal), Fixed{});
        if (reaction.bounce != Vec2{}) {
            body.shove = limited(body.shove + reaction.bounce, travel_max);
        }
        if (reaction.crashed) {
            events.add(EventKind::crash);
        }
    }

    const Race& race_;
    RaceState& state_;
    const Row& row_;
    Events& events_;
    std::array<KartTick, karts_max> karts_{};
    std::array<Plan, karts_max> plans_{};
    std::array<PlannedMove, karts_max> moves_{};
    // These are made when a kart first needs them.
    std::optional<std::array<ExactPlan, karts_max>> exact_plans_;
    std::optional<Wakes> wakes_;
};

RaceEnd end_of(const Race& race, const RaceState& state) {
    const Setup& setup = race.setup();
    const std::int64_t raced_ticks = std::int64_t{state.tick} - setup.countdown_ticks;
    bool all_finished = true;
    bool window_closed = false;
    for (std::size_t index = 0; index < race.kart_count(); ++index) {
        const KartState& kart = state.karts[index];
        all_finished &= kart.is_out();
        if (!kart.progress.finished) {
            continue;
        }
        // Microseconds times the tick rate, which makes both whole.
        const std::int64_t taken = kart.progress.lap_start * ticks_per_second;
        const std::int64_t since = raced_ticks * 1'000'000 - taken;
        const auto has_closed = [&](std::int64_t ticks) { return ticks != 0 && since >= ticks * 1'000'000; };
        window_closed |=
            has_closed(setup.finish_window_ticks) ||
            (setup.karts[index].is_player && has_closed(setup.player_window_ticks) && since >= taken / 4);
    }
    if (raced_ticks > 0 && race.rules().is_over(race, state)) {
        return RaceEnd::decided;
    }
    if (all_finished) {
        return RaceEnd::all_finished;
    }
    if (window_closed) {
        return RaceEnd::finish_window;
    }
    return raced_ticks >= setup.time_limit_ticks ? RaceEnd::time_limit : RaceEnd::running;
}

}  // namespace

RaceState initial_state(const Race& race) {
    const Track& track = race.track();
    RaceState state;
    for (std::size_t index = 0; index < race.kart_count(); ++index) {
        const GridSlot& slot = track.data().grid[race.setup().karts[index].grid_slot];
        KartState& kart = state.karts[index];
        kart.body = body_on(track, slot.ground.position(), slot.heading);
        kart.model = initial_model_state(race.vehicle(index).tuning);
        set_down_exact(race, index, kart);
        if (track.data().layout == Layout::arena) {
            continue;
        }
        kart.progress.place = track.driveline().starting_place(slot.ground.position());
        kart.progress.last_footing = kart.progress.place;
        kart.progress.distance = track.driveline().progress(kart.progress.place, kart.body.position);
    }
    race.rules().reset(state.rules);
    Events unheard;
    const std::array<KartTick, karts_max> idle{};
    RulesContext context{race, state, idle, unheard};
    race.rules().start(context);
    return state;
}

KARTSTEP_FLATTEN void step(const Race& race, RaceState& state, const Row& row, Events& events) {
    events.clear();
    if (state.over()) {
        return;
    }
    events.meter().add(race.kart_count() * kart_work);
    Tick tick{race, state, row, events};
    if (state.tick < race.setup().countdown_ticks) {
        tick.count_down();
    } else {
        tick.race();
    }
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        state.karts[kart].previous_input = row.inputs[kart];
    }
    ++state.tick;
    state.end = end_of(race, state);
}

}  // namespace kartstep
