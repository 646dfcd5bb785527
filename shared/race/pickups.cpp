#include "race/pickups.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "math/inlining.hpp"
#include "race/effects.hpp"

namespace kartstep {
namespace {

/// Until a taken pickup is back: short, or the leader would leave nothing for the rest.
constexpr std::uint32_t return_ticks = 2 * ticks_per_second;
constexpr std::uint32_t slick_ticks = 15 * ticks_per_second;
/// Metres behind its kart at which a slick lands, and at most how far it falls.
constexpr Fixed slick_throw = 3_fx;
constexpr Fixed slick_fall_max = 10_fx;
/// Metres of height within which a kart meets what lies on the ground.
constexpr Fixed meeting_height = 2_fx;
/// Units of work to try whether a kart passed a pickup.
constexpr std::uint64_t pickup_work = 15;

static_assert(pickup_radius + travel_max + 0.5_fx < Track::pickup_reach);

/// Whether the body's last move came within `radius` of a point on the ground.
bool passed(const Body& body, Vec3 ground, Fixed radius) {
    const Vec3 offset = ground - body.position;
    if (abs(offset.x) > radius + abs(body.travel.x) || abs(offset.z) > radius + abs(body.travel.z) ||
        abs(offset.y + ride_height) > meeting_height + abs(body.rise)) {
        return false;
    }
    const Fixed square = dot(body.travel, body.travel);
    const Fixed behind = clamp(-dot(flat(offset), body.travel), Fixed{}, square);
    const Vec2 miss = behind == Fixed{} ? flat(offset) : flat(offset) + body.travel * (behind / square);
    return dot(miss, miss) <= radius * radius;
}

/// False if the kart has no use for it, which leaves it for the next one.
bool take(KartState& kart, PickupKind kind) {
    if (kind == PickupKind::banana) {
        kart.bananas = static_cast<std::uint8_t>(std::min(kart.bananas + 1, bananas_max));
        return true;
    }
    if (kart.item != Item::none) {
        return false;
    }
    kart.item = kind == PickupKind::boost ? Item::boost : Item::oil;
    return true;
}

void drop_slick(const Track& track, RaceState& state, const Body& body, Work& work) {
    const Vec3 behind = body.position - at_height(direction(body.heading) * slick_throw, -1_fx);
    const Fixed floor = track.floors().probe(behind, work).floor;
    if (floor >= behind.y - slick_fall_max) {
        *std::ranges::min_element(state.slicks, {}, &OilSlick::dry_tick) = {at_height(flat(behind), floor),
                                                                            state.tick + slick_ticks};
    }
}

}  // namespace

[[gnu::noinline]] void use_item(const Race& race, RaceState& state, const KartEvents& events) {
    KartState& kart = state.karts[events.kart];
    if (kart.item == Item::boost) {
        with_model(race.vehicle(events.kart).tuning, kart.model,
                   [](auto model, const auto& tuning, auto& own) { model.boost(tuning, own, 1); });
        events.add(EventKind::item_used, static_cast<std::size_t>(PickupKind::boost));
    } else if (kart.item == Item::oil) {
        drop_slick(race.track(), state, kart.body, events.meter());
        events.add(EventKind::item_used, static_cast<std::size_t>(PickupKind::oil));
    }
    kart.item = Item::none;
}

WetSlicks::WetSlicks(const RaceState& state) {
    for (const OilSlick& slick : state.slicks) {
        if (state.tick < slick.dry_tick) {
            slicks_[count_++] = &slick;
        }
    }
}

bool WetSlicks::met_by(const Body& body) const {
    for (const OilSlick* const slick : std::span{slicks_}.first(count_)) {
        if (passed(body, slick->ground, slick_radius)) {
            return true;
        }
    }
    return false;
}

KARTSTEP_FLATTEN void meet_pickups(const Race& race, RaceState& state, const WetSlicks& slicks, Input input,
                                   const KartEvents& events) {
    KartState& kart = state.karts[events.kart];
    bool reported = false;
    for (const std::uint32_t index : race.track().pickups_near(kart.body.position)) {
        events.meter().add(pickup_work);
        const Pickup& pickup = race.track().data().pickups[index];
        if (pickup_present(race, state, index) &&
            passed(kart.body, pickup.ground.position(), pickup_radius) &&
            Track::within_pickup_reach(kart.body.position, pickup) && take(kart, pickup.kind)) {
            state.pickup_return_ticks[index] = state.tick + return_ticks;
            if (!std::exchange(reported, true)) {
                events.add(EventKind::pickup, index);
            }
        }
    }

    const bool on_oil = kart.body.grounded() && slicks.met_by(kart.body);
    // Only driving onto oil counts, or a kart that came to rest on it would spin for ever.
    if (on_oil && !kart.on_oil) {
        apply_mishap(race, state, Mishap::oil, input, events);
    }
    kart.on_oil = on_oil;
}

}  // namespace kartstep
