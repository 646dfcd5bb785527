#include "rules/file_rules.hpp"

// Hazards. Where one is depends on the tick alone, so they have no state.

namespace kartstep {
namespace {

/// Units of work to place a hazard, and to try whether it met a kart.
constexpr std::uint64_t hazard_work = 20;

/// Only coming within reach counts, or a kart that a hazard has stopped would be hit for ever.
bool began_within(const Body& body, Vec3 point, Fixed metres) {
    constexpr Fixed rounding = 0.01_fx;
    return length(body.position - at_height(body.travel, body.rise) - point) < metres - rounding;
}

}  // namespace

void FileRules::place_hazards(const Race& race) {
    for (std::size_t kind = 0; kind < file_.hazards.size(); ++kind) {
        const HazardSpec& spec = file_.hazards[kind];
        for (const Marker& marker : race.track().data().markers) {
            if (marker.name != spec.marker) {
                continue;
            }
            Hazard& hazard = hazards_.emplace_back(Hazard{.kind = kind});
            const Vec2 forward = direction(marker.heading);
            for (const Waypoint& point : spec.path.empty() ? std::vector<Waypoint>(1) : spec.path) {
                hazard.path.push_back(
                    marker.position.position() +
                    at_height(forward * point.forward + right_of(forward) * point.right, point.up));
            }
        }
    }
}

Vec3 FileRules::hazard_position(const Hazard& hazard, std::uint32_t tick) const {
    const std::uint32_t period = ticks_in(file_.hazards[hazard.kind].seconds);
    const Fixed legs = Fixed::ratio(std::ssize(hazard.path) * (tick % period), period);
    const auto leg = static_cast<std::size_t>(legs.floor());
    return lerp(hazard.path[leg], hazard.path[(leg + 1) % hazard.path.size()],
                legs - Fixed::whole(legs.floor()));
}

void FileRules::meet_hazards(RulesContext& context) const {
    const std::uint32_t tick = context.state().tick;
    for (const Hazard& hazard : hazards_) {
        const HazardSpec& spec = file_.hazards[hazard.kind];
        const Vec3 from = hazard_position(hazard, tick);
        const Vec3 to = hazard_position(hazard, tick + 1);
        const Fixed reach = spec.radius + kart_radius;
        context.work().add(hazard_work * context.race().kart_count());
        for (std::size_t kart = 0; kart < context.race().kart_count(); ++kart) {
            const Body& body = context.kart(kart).body;
            if (came_within(body, to, to - from, reach) && !began_within(body, from, reach) &&
                may_hit(context, {}, kart)) {
                hit(context, kart, {spec.hit, first_hazard_kind() + hazard.kind, {}, from});
            }
        }
    }
}

}  // namespace kartstep
