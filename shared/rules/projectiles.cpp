#include <algorithm>

#include "rules/file_rules.hpp"

// What items let loose: projectiles and traps.

namespace kartstep {
namespace {

/// Metres: the sphere with which everything launched meets the track.
constexpr Fixed launched_radius = 0.4_fx;
/// Ticks for which it cannot hit its owner.
constexpr std::uint32_t owner_safe_ticks = ticks_per_second / 2;
/// Metres from its target at which one that follows the course turns to it.
constexpr Fixed homing_gap = 15_fx;
/// Metres along the course at which it aims until then.
constexpr Fixed course_lead = 8_fx;
/// Metres a tick, along each axis, which keeps a tick's travel within `sweep_length_max`.
constexpr Fixed launched_travel_max = 6.9_fx;

// Units of work.
constexpr std::uint64_t meeting_work = 5;
constexpr std::uint64_t steering_work = 150;

Point stored_travel(Vec3 travel) {
    const auto within = [](Fixed metres) { return clamp(metres, -launched_travel_max, launched_travel_max); };
    return Point::nearest({within(travel.x), within(travel.y), within(travel.z)});
}

/// After a tick of gravity. It is never nothing at the top of a throw, which would be taken for resting.
Point fallen(Vec3 travel, const ItemSpec& spec) {
    travel.y -= spec.gravity / (ticks_per_second * ticks_per_second);
    const Point stored = stored_travel(travel);
    return stored == Point{} && spec.gravity > Fixed{} ? Point{.y = -1} : stored;
}

/// Whether a wall or a floor is between a kart and both ends of a move.
bool is_hidden(RulesContext& context, std::size_t kart, Vec3 from, Vec3 to) {
    const Vec3 centre = context.kart(kart).body.position;
    return context.cast_ray(from, centre) && (from == to || context.cast_ray(to, centre));
}

/// A point over the road a little further on. It moves `segment` along to the position.
Vec3 point_on_course(const Driveline& driveline, std::uint32_t& segment, Vec3 position, Work& work) {
    const std::span<const Segment> segments = driveline.segments();
    Place place{std::min(segment, static_cast<std::uint32_t>(segments.size() - 1))};
    driveline.follow(place, position, work);
    segment = place.segment;
    const Segment* on = &segments[segment];
    Fixed along = clamp(project(flat(position - on->start), on->direction), {}, on->length) + course_lead;
    for (; along > on->length && on != &segments[on->next]; on = &segments[on->next]) {
        work.add(meeting_work);
        along -= on->length;
    }
    return on->start + at_height(on->direction, on->slope) * along + Vec3{{}, ride_height, {}};
}

/// Keeps the speed over the ground, and climbs or dives at up to 45°.
Vec3 steered(Vec3 travel, Vec3 toward, Fixed degrees_per_second) {
    const Angle heading = heading_of(flat(travel));
    const Fixed most = degrees_per_second / (360 * ticks_per_second);
    const Fixed turn = clamp((heading_of(flat(toward)) - heading).turns(), -most, most);
    const Fixed speed = length(flat(travel));
    const Fixed slope = clamp(toward.y / max(length(flat(toward)), 1_fx), -1_fx, 1_fx);
    return at_height(direction(heading + Angle::from_turns(turn)) * speed, slope * speed);
}

Vec3 off_wall(Vec3 travel, Vec2 normal) {
    return travel - at_height(normal * (min(dot(flat(travel), normal), Fixed{}) * 2), {});
}

}  // namespace

void FileRules::launch(RulesContext& context, std::size_t kart, std::uint8_t item, Vec2 facing,
                       std::optional<std::uint8_t> target) const {
    const ItemSpec& spec = file_.items[item];
    const KartState& user = context.kart(kart);
    const Fixed own_speed = spec.speed > Fixed{} ? max(dot(user.body.travel, facing), Fixed{}) : Fixed{};
    const Fixed speed = own_speed + spec.speed / ticks_per_second;
    const Vec2 side = spec.speed > Fixed{} ? facing : -facing;
    const SphereMove start =
        context.sweep_sphere(user.body.position, at_height(side * (kart_radius * 2), {}), launched_radius);
    const bool seeks = spec.flight == Flight::home || spec.flight == Flight::course;
    // What a plane drops hangs where it was left, so that other planes can meet it.
    const bool hangs = spec.flight == Flight::drop && spec.speed <= Fixed{} && context.race().flies(kart);
    // A shot leaves along the pitched nose, so that a plane can aim it.
    const Fixed nose_slope =
        spec.speed > Fixed{} ? user.body.pitch * dot(facing, direction(user.body.heading)) : Fixed{};
    const Fixed climb = spec.up / ticks_per_second + speed * nose_slope;

    FileState& state = state_of(context);
    if (state.launched_count == state.launched.size()) {
        std::shift_left(state.launched.begin(), state.launched.end(), 1);
        --state.launched_count;
    }
    state.launched[state.launched_count++] = {
        .position = Point::nearest(start.position),
        .travel = hangs ? Point{} : fallen(at_height(facing * speed, climb), spec),
        .segment = user.progress.place.segment,
        .launch_tick = context.state().tick,
        .item = item,
        .owner = static_cast<std::uint8_t>(kart),
        .target = seeks ? target.value_or(nobody) : nobody};
}

bool FileRules::advance(RulesContext& context, Launched& object) const {
    const Race& race = context.race();
    if (object.item >= file_.items.size() || object.owner >= race.kart_count()) {
        return false;
    }
    const ItemSpec& spec = file_.items[object.item];
    const std::uint32_t age = context.state().tick - object.launch_tick;
    const Vec3 from = object.position.position();
    Vec3 position = from;
    bool ends = age >= ticks_in(spec.lifetime);
    if (!object.rests()) {
        if (object.target >= race.kart_count() || context.kart(object.target).is_out()) {
            object.target = nobody;
        }
        const Driveline& driveline = race.track().driveline();
        std::optional<Vec3> toward;
        if (object.target != nobody) {
            toward = context.kart(object.target).body.position - from;
        }
        const bool on_course = spec.flight == Flight::course && !driveline.segments().empty();
        if (on_course) {
            const Vec3 ahead = point_on_course(driveline, object.segment, from, context.work()) - from;
            const bool near = toward && abs(toward->y) < 4_fx && length(*toward) < homing_gap;
            toward = near ? *toward : ahead;
        }
        Vec3 travel = object.travel.position();
        if (toward) {
            context.work().add(steering_work);
            travel = steered(travel, *toward, spec.turn_rate);
        }

        const SphereMove move = context.sweep_sphere(from, travel, launched_radius);
        position = move.position;
        if (move.lost) {
            return false;
        }
        if (move.on_floor || move.under_ceiling) {
            travel.y = {};
        }
        const bool drops = spec.flight == Flight::drop;
        if (move.wall_normal && drops) {
            travel = at_height({}, travel.y);
        } else if (move.wall_normal) {
            travel = off_wall(travel, *move.wall_normal);
            ends |= !on_course && object.bounces++ >= spec.bounces;
        }
        object.position = Point::nearest(position);
        object.travel = drops && move.on_floor ? Point{} : fallen(travel, spec);
    }

    const Blow blow{spec.hit, object.item, object.owner, spec.blast > Fixed{} ? position : from};
    // One for the leader would otherwise never pass the field.
    const bool passes_others =
        spec.flight == Flight::course && spec.aim == Aim::leader && object.target != nobody;
    std::optional<std::size_t> struck;
    context.work().add(meeting_work * race.kart_count());
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        if (came_within(context.kart(kart).body, position, position - from, spec.radius + kart_radius) &&
            (kart != object.owner || (age >= owner_safe_ticks && object.target == nobody)) &&
            (!passes_others || kart == object.target) && may_hit(context, object.owner, kart) &&
            !is_hidden(context, kart, from, position)) {
            hit(context, kart, blow);
            if (spec.blast == Fixed{}) {
                return false;
            }
            struck = kart;
            ends = true;
            break;
        }
    }
    if (ends && spec.blast > Fixed{}) {
        context.add_event(object.owner, EventKind::blast, object.item);
        blast(context, blow, spec.blast, struck);
    }
    return !ends;
}

void FileRules::move_launched(RulesContext& context) const {
    FileState& state = state_of(context);
    std::uint32_t kept = 0;
    for (Launched& object : std::span{state.launched}.first(state.launched_count)) {
        if (advance(context, object)) {
            state.launched[kept++] = object;
        }
    }
    std::ranges::fill(std::span{state.launched}.subspan(kept, state.launched_count - kept), Launched{});
    state.launched_count = kept;
}

}  // namespace kartstep
