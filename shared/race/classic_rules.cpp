#include "race/classic_rules.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// Until a taken pickup is back: short, or the leader would leave nothing for the rest.
constexpr std::uint32_t return_ticks = 2 * ticks_per_second;
constexpr std::uint32_t slick_ticks = 15 * ticks_per_second;
/// Metres behind its kart at which a slick lands, and at most how far it falls.
constexpr Fixed slick_throw = 3_fx;
constexpr Fixed slick_fall_max = 10_fx;
/// Units of work to try whether a kart passed a pickup.
constexpr std::uint64_t pickup_work = 15;

static_assert(pickup_radius + travel_max + 0.5_fx < Track::pickup_reach);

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

/// The slicks that are there in a tick, picked out once for all the karts.
class WetSlicks {
public:
    explicit WetSlicks(const RaceState& state) {
        for (const OilSlick& slick : state.slicks) {
            if (state.tick < slick.dry_tick) {
                slicks_[count_++] = &slick;
            }
        }
    }

    [[nodiscard]] bool met_by(const Body& body) const {
        return std::ranges::any_of(std::span{slicks_}.first(count_), [&](const OilSlick* slick) {
            return passed_over(body, slick->ground, slick_radius);
        });
    }

private:
    // NOLINTNEXTLINE(*-member-init): only what is written is read.
    std::array<const OilSlick*, RaceState::slicks_max> slicks_;
    std::size_t count_ = 0;
};

void meet_pickups(RulesContext& context, RaceState& state, std::size_t index_of_kart) {
    const Race& race = context.race();
    KartState& kart = state.karts[index_of_kart];
    bool reported = false;
    for (const std::uint32_t index : race.track().pickups_near(kart.body.position)) {
        context.work().add(pickup_work);
        const Pickup& pickup = race.track().data().pickups[index];
        if (pickup_present(race, state, index) &&
            passed_over(kart.body, pickup.ground.position(), pickup_radius) &&
            Track::within_pickup_reach(kart.body.position, pickup) && take(kart, pickup.kind)) {
            state.pickup_return_ticks[index] = state.tick + return_ticks;
            if (!std::exchange(reported, true)) {
                context.add_event(index_of_kart, EventKind::pickup, index);
            }
        }
    }
}

constexpr std::uint16_t kind_of(Item item) {
    return static_cast<std::uint16_t>(item == Item::boost ? PickupKind::boost : PickupKind::oil);
}

}  // namespace

ObjectKind banana_object_kind() {
    return {.name = "banana",
            .look = Look::banana,
            .colour = 0xf5d033,
            .radius = pickup_radius,
            .role = Role::collectible};
}

Result<std::shared_ptr<const Rules>> ClassicRules::make(const Race& race) {
    return std::shared_ptr<const Rules>{std::make_shared<const ClassicRules>(race.track())};
}

ClassicRules::ClassicRules(const Track& track)
    : kinds_{{banana_object_kind(),
              {"boost", Look::boost, 0x2f7de1, pickup_radius, 0.5_fx, Role::item_box, Use::boost},
              {"oil", Look::slick, 0x30333a, pickup_radius, 0.5_fx, Role::item_box, Use::trap},
              {"slick", Look::slick, 0x30333a, slick_radius, slick_radius, Role::danger}}} {
    const std::vector<Pickup>& pickups = track.data().pickups;
    for (std::uint32_t index = 0; index < pickups.size(); ++index) {
        const Box box{pickups[index].ground, pickups[index].ground};
        if (index % run_length == 0) {
            runs_.push_back(box);
        }
        runs_.back() = runs_.back().joined(box);
    }
}

void ClassicRules::before_driving(RulesContext& context) const {
    for (std::size_t index = 0; index < context.race().kart_count(); ++index) {
        KartState& kart = context.state_.karts[index];
        if (kart.item == Item::none || !context.pressed(index, button::item) || !context.is_active(index)) {
            continue;
        }
        if (kart.item == Item::boost) {
            context.apply(index, Effect{EffectKind::boost, 1_fx});
        } else {
            drop_slick(context.race().track(), context.state_, kart.body, context.work());
        }
        context.note_item_used(index, kind_of(std::exchange(kart.item, Item::none)));
    }
}

KARTSTEP_FLATTEN void ClassicRules::after_moving(RulesContext& context) const {
    const WetSlicks slicks{context.state()};
    context.for_each_active([&](std::size_t index) {
        KartState& kart = context.state_.karts[index];
        meet_pickups(context, context.state_, index);
        const bool on_oil = kart.body.grounded() && slicks.met_by(kart.body);
        // Only driving onto oil counts, or a kart that came to rest on it would spin for ever.
        if (!std::exchange(kart.on_oil, on_oil) && on_oil && context.apply(index, Mishap::oil) &&
            context.race().physics().games) {
            context.note_hit(index, slick_kind, {});
        }
    });
}

void ClassicRules::list_objects(const Race& race, const RaceState& state, const Area& area,
                                std::vector<GameObject>& objects) const {
    const std::vector<Pickup>& pickups = race.track().data().pickups;
    const std::int64_t reach = (area.reach.raw() >> 16) + 2;
    const std::int64_t x = area.centre.x.raw() >> 16;
    const std::int64_t z = area.centre.z.raw() >> 16;
    for (std::uint32_t first = 0; const Box& run : runs_) {
        const bool is_near = run.low.x <= x + reach && run.high.x >= x - reach && run.low.z <= z + reach &&
                             run.high.z >= z - reach;
        const std::size_t end = is_near ? std::min<std::size_t>(first + run_length, pickups.size()) : 0;
        for (std::uint32_t index = first; index < end; ++index) {
            if (const Vec3 ground = pickups[index].ground.position();
                area.holds(ground) && pickup_present(race, state, index)) {
                objects.push_back({.id = index,
                                   .kind = static_cast<std::uint16_t>(pickups[index].kind),
                                   .position = ground + Vec3{{}, ride_height, {}}});
            }
        }
        first += run_length;
    }
    for (std::size_t slot = 0; slot < state.slicks.size(); ++slot) {
        if (const OilSlick& slick = state.slicks[slot];
            state.tick < slick.dry_tick && area.holds(slick.ground)) {
            const std::size_t id = pickups_max + slick.dry_tick * RaceState::slicks_max + slot;
            objects.push_back(
                {.id = static_cast<std::uint32_t>(id), .kind = slick_kind, .position = slick.ground});
        }
    }
}

KartView ClassicRules::view_of(const Race& /*race*/, const RaceState& state, std::size_t kart) const {
    const Item item = state.karts[kart].item;
    return item == Item::none ? KartView{}
                              : KartView{.item = kind_of(item), .item_count = 1, .wants_box = false};
}

}  // namespace kartstep
