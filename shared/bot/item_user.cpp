#include "bot/item_user.hpp"

#include <algorithm>
#include <utility>

#include "track/sweep.hpp"

namespace kartstep {
namespace {

/// Ticks between two uses of an item that has several.
constexpr std::uint32_t reload_ticks = ticks_per_second;
/// Ticks that a novice takes to see what it has got.
constexpr std::uint32_t novice_delay_ticks = ticks_per_second;
/// Ticks for which it holds an item back in the hope of a box that improves it.
constexpr std::uint32_t box_wait_ticks = 6 * ticks_per_second;
/// Metres a tick by which a shot is taken to outrun its kart, since the rules do not say.
constexpr Fixed shot_speed = 1_fx;
/// Metres within which it sees what is coming at it.
constexpr Fixed threat_reach = 45_fx;
/// Ticks ahead of a hit at which it raises a shield.
constexpr Fixed threat_ticks = 30_fx;
/// Metres of height beyond which a kart is on another level.
constexpr Fixed level_gap = 5_fx;

/// Ticks after which an item is used with no good moment, to make room for another.
std::uint32_t patience(Use use, bool arena) {
    if (use == Use::boost) {
        return (arena ? 8U : 15U) * ticks_per_second;
    }
    const bool hunts = arena && (use == Use::shot || use == Use::seeker || use == Use::burst);
    return (hunts ? 20U : arena ? 3U : use == Use::trap || use == Use::anytime ? 5U : 8U) * ticks_per_second;
}

bool is_within(Vec3 offset, Fixed metres) {
    return abs(offset.y) < level_gap + metres / 8 && abs(offset.x) < metres && abs(offset.z) < metres &&
           dot(flat(offset), flat(offset)) < metres * metres;
}

/// Whether a shot along the unit vector `facing` would pass within `slack` of hitting `other`.
bool is_in_line_of_fire(const Body& own, const Body& other, Vec2 facing, const ObjectKind& kind,
                        Fixed slack) {
    const Vec3 offset = other.position - own.position;
    const Fixed ahead = is_within(offset, kind.range) ? dot(flat(offset), facing) : Fixed{};
    if (ahead <= Fixed{}) {
        return false;
    }
    const Fixed closing = shot_speed + max(dot(own.travel, facing), Fixed{}) - dot(other.travel, facing);
    const Fixed ticks = ahead / max(closing, shot_speed / 2);
    return abs(cross(flat(offset) + other.travel * ticks, facing)) < kind.radius + slack;
}

bool is_in_cone(const Body& own, const Body& other, Vec2 facing, Fixed range) {
    const Vec3 offset = other.position - own.position;
    return is_within(offset, range) && abs(cross(flat(offset), facing)) * 2 < dot(flat(offset), facing);
}

/// In an arena, only a kart that is on its tail is behind it.
bool is_following(const Sight& sight, const KartState& other, Vec2 onward) {
    Fixed lead = sight.own().progress.distance - other.progress.distance;
    if (sight.in_arena()) {
        const Vec2 offset = flat(sight.own().body.position - other.body.position);
        lead = abs(cross(offset, onward)) < 4_fx ? dot(offset, onward) : Fixed{};
    }
    return lead > 6_fx && lead < 30_fx;
}

bool is_in_view(const Track& track, const Body& own, const Body& other) {
    const Vec3 lift{{}, ride_height, {}};
    Work uncounted;
    return !cast_ray(track, own.position + lift, other.position + lift, uncounted);
}

bool is_threatened(const Sight& sight) {
    const Body& body = sight.own().body;
    return std::ranges::any_of(
        sight.objects({flat(body.position), threat_reach}), [&](const GameObject& object) {
            const Vec3 offset = object.position - body.position;
            if (object.owner == sight.kart || !sight.can_hit_it(object) || !is_within(offset, threat_reach)) {
                return false;
            }
            const Vec2 closing = body.travel - flat(object.travel);
            const Fixed ticks =
                clamp(dot(flat(offset), closing) / max(dot(closing, closing), 0.01_fx), {}, threat_ticks);
            return object.target == sight.kart ||
                   length(flat(offset) - closing * ticks) < sight.kinds[object.kind].radius;
        });
}

/// `overdue` is how many times over its patience has run out.
bool suits_boost(const Sight& sight, const Course& course, std::uint32_t overdue) {
    if (course.kart.effects.boost_ticks > 0 || course.backing ||
        !(course.kart.body.grounded() || sight.race.flies(sight.kart))) {
        return false;
    }
    // A second boost would only replace the first.
    if (course.style.tricks && readout(sight.race.vehicle(sight.kart).tuning, course.kart.model).boosting) {
        return false;
    }
    const Fixed bend_max = (course.style.plans ? 0.025_fx : 0.012_fx) * (1 + std::int64_t{overdue});
    const bool has_room =
        course.has_room_to_boost() || (overdue > 0 && course.speed_max > 1.3_fx) || overdue > 2;
    return has_room && !course.ahead(10).before_gap && course.sharpest(60_fx) < bend_max;
}

}  // namespace

void ItemUser::glance(const Sight& sight, const Course& course, bool attentive, Input& input) {
    // The button is let go in the glance after a press, and some games take the aim only then.
    std::optional<Throw> way = std::exchange(pressed_, std::nullopt);
    if (!way && (attentive || aiming_)) {
        note_item(sight);
        aiming_ = sight.use() == Use::shot && !novice_;
        way = pressed_ = item_ && *item_ < sight.kinds.size() && !sight.own().is_out() ? choose(sight, course)
                                                                                       : std::nullopt;
    }
    if (pressed_) {
        input.set(button::item, true);
        item_tick_ = sight.state.tick;
        ready_ticks_ = reload_ticks;
        box_awaited_.reset();
    }
    if (way == Throw::backwards) {
        input.y = -Input::axis_max;
    } else if (way == Throw::forwards) {
        input.y = std::max(input.y, std::int8_t{0});
    }
}

void ItemUser::note_item(const Sight& sight) {
    const std::uint32_t tick = sight.state.tick;
    const bool is_first = !item_;
    if (std::exchange(item_, sight.view.item) != item_ || tick < item_tick_) {
        item_tick_ = tick;
        ready_ticks_ = novice_ ? novice_delay_ticks : 0;
        box_awaited_ = is_first && item_ && !novice_ ? box_nearest_ : std::nullopt;
    }
    if (item_ && (!sight.view.wants_box || tick - item_tick_ > box_wait_ticks)) {
        box_awaited_.reset();
    }
}

std::optional<ItemUser::Throw> ItemUser::choose(const Sight& sight, const Course& course) const {
    const ObjectKind& kind = sight.kinds[item_.value_or(0)];
    const std::uint32_t held_ticks = sight.state.tick - item_tick_;
    if (held_ticks < ready_ticks_ || (box_awaited_ && kind.use != Use::shield)) {
        return std::nullopt;
    }
    const std::uint32_t overdue = held_ticks / (patience(kind.use, sight.in_arena()) / (novice_ ? 2 : 1));
    const Body& body = sight.own().body;
    const auto any_kart = [&](auto&& test) {
        for (std::size_t other = 0; other < sight.race.kart_count(); ++other) {
            if (test(other, sight.state.karts[other])) {
                return true;
            }
        }
        return false;
    };
    // `reaches(other, slack)` says whether the item would get a kart, give or take some metres.
    const auto is_worth = [&](auto&& reaches, bool anyway) {
        const auto gets_rival = [&](std::size_t index, const KartState& other) {
            return sight.is_rival(index) && reaches(other, novice_ ? 3_fx : 0_fx) &&
                   (novice_ || kind.use == Use::trap || kind.use == Use::anytime ||
                    is_in_view(sight.race.track(), body, other.body));
        };
        const auto gets_mate = [&](std::size_t index, const KartState& other) {
            return sight.must_spare(index) && reaches(other, 3_fx);
        };
        return (anyway || any_kart(gets_rival)) && !any_kart(gets_mate);
    };
    const auto is_worth_facing = [&](Vec2 facing, bool anyway) {
        return is_worth(
            [&](const KartState& other, Fixed slack) {
                return kind.use == Use::shot ? is_in_line_of_fire(body, other.body, facing, kind, slack)
                                             : is_in_cone(body, other.body, facing, kind.range);
            },
            anyway);
    };

    bool now = overdue > 0;
    switch (kind.use) {
        case Use::none:
            break;
        case Use::boost:
            now = suits_boost(sight, course, overdue);
            break;
        case Use::shot:
        case Use::seeker:
            now = is_worth_facing(direction(body.heading), now);
            if (!now && kind.backwards && !novice_ && is_worth_facing(-direction(body.heading), false)) {
                return Throw::backwards;
            }
            break;
        case Use::trap:
            now = !course.ahead(0).before_gap &&
                  is_worth([&](const KartState& other,
                               Fixed) { return is_following(sight, other, course.ahead(0).direction); },
                           now);
            break;
        case Use::shield:
            now = sight.own().effects.shield_ticks == 0 && (now || (!novice_ && is_threatened(sight)));
            break;
        case Use::burst:
            now = is_worth(
                [&](const KartState& other, Fixed slack) {
                    return is_within(other.body.position - body.position, kind.range + slack);
                },
                now);
            break;
        case Use::anytime:
            // Most such items go for those ahead, so the leader keeps one until it is passed.
            now = now || sight.in_arena() || any_kart([&](std::size_t index, const KartState& other) {
                      return sight.is_rival(index) && other.progress.distance > sight.own().progress.distance;
                  });
            break;
    }
    return now ? std::optional{kind.backwards ? Throw::forwards : Throw::plain} : std::nullopt;
}

}  // namespace kartstep
