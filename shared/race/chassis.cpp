#include "race/chassis.hpp"

#include <optional>
#include <utility>

#include "math/inlining.hpp"
#include "math/slope.hpp"

namespace kartstep {
namespace {

// A move is cut into strides shorter than the kart's radius, so that it meets every wall on the way.
// A stride on the steepest floor also climbs less than the ride height, so it cannot get under one.
constexpr Fixed stride_max = 0.6_fx;
constexpr Fixed pushed_stride_max = 0.62_fx;
static_assert(stride_max < kart_radius && pushed_stride_max * 1.192_fx < ride_height);
static_assert(physics_latest.track.floor_normal_min >= 0.6427876_fx, "1.192 is the slope of a floor at 50°");
static_assert(pushed_stride_max + kart_radius < Walls::reach);
static_assert(max(stride_max, ride_height) + ride_height < Floors::Cursor::ceiling_reach);

/// One search for walls serves two strides, unless the floor moves the first by more metres than this.
constexpr Fixed lift_max = 0.25_fx;
static_assert(lift_max + pushed_stride_max + kart_radius < Walls::reach);

// Units of work, besides what the track's searches add.
constexpr std::uint64_t stride_work = 30;
constexpr std::uint64_t push_work = 150;

constexpr int pushes_max = 4;
/// Metres of air left after a push, so that rounding cannot report the same wall again.
constexpr Fixed skin = 0.001_fx;
/// Metres of overlap beyond which a gap is too narrow to enter.
constexpr Fixed squeeze_max = 0.05_fx;

constexpr Fixed kerb_max = 0.35_fx;

constexpr Fixed half_wheelbase = 0.5_fx;
constexpr Fixed half_axle = 0.4_fx;
/// Metres that the wheels reach down to keep their footing over bumps.
constexpr Fixed suspension = 0.25_fx;
/// Metres by which the ground under a wheel can be lower than under the centre, on the steepest floor.
constexpr Fixed wheel_drop_max = 0.77_fx;

/// From the centre to the front left, front right, rear left and rear right wheel.
std::array<Point, 4> wheel_offsets(Angle heading) {
    const Vec2 forward = direction(heading);
    const auto steps = [](Fixed unit, Fixed metres) {
        return static_cast<std::int32_t>((unit.raw() * Point::steps(metres)) >> Fixed::fraction_bits);
    };
    const std::int32_t front_x = steps(forward.x, half_wheelbase);
    const std::int32_t front_z = steps(forward.z, half_wheelbase);
    const std::int32_t right_x = -steps(forward.z, half_axle);
    const std::int32_t right_z = steps(forward.x, half_axle);
    return {{{front_x - right_x, 0, front_z - right_z},
             {front_x + right_x, 0, front_z + right_z},
             {-front_x - right_x, 0, -front_z - right_z},
             {right_x - front_x, 0, right_z - front_z}}};
}

/// The speed model is exact for pitches in steps of 2^-16.
Fixed to_pitch_step(Fixed pitch) {
    return Fixed::from_raw(pitch.raw() / 65536 * 65536);
}

class Sweep {
public:
    Sweep(const Track& track, Floors::Cursor& cursor, Body& body, Work& work)
        : track_{track}, cursor_{cursor}, body_{body}, work_{work} {}

    void run(Vec3 move, Fixed downforce) {
        const Fixed square = dot(move, move);
        int strides = 1;
        while (stride_max * stride_max * (strides * strides) < square) {
            ++strides;
        }
        work_.add(stride_work * static_cast<std::uint64_t>(strides));
        wanted_ = flat(move);
        // A division is slow, and most moves take one stride or two.
        stride_ = strides == 1 ? move : strides == 2 ? move / 2 : move / strides;
        for (int i = 0; i < strides; ++i) {
            pull_ = i + 1 == strides ? downforce : Fixed{};
            take_stride();
        }
    }

    TrackContact contact;
    bool supported = false;  ///< Something held the kart up in the last stride.
    bool hit_ceiling = false;
    Fixed floor = -Column::nothing;  ///< Under the centre.

private:
    enum class Outcome : std::uint8_t { done, walled, no_headroom };

    void take_stride() {
        const Vec3 from = body_.position;
        if (const Outcome outcome = try_stride(from); outcome != Outcome::done) {
            mend_stride(from, outcome);
        }
    }

    KARTSTEP_NOINLINE void mend_stride(Vec3 from, Outcome outcome) {
        if (outcome == Outcome::no_headroom) {
            const Vec2 normal = toward_headroom(from + stride_, from.y);
            slide_along(normal);
            stride_ += at_height(normal * skin, {});
            outcome = try_stride(from);
        }
        if (outcome == Outcome::done) {
            return;
        }
        if (!contact.obstructed) {
            slide_along(-normalized(flat(stride_)));
        }
        supported = true;
        floor = track_.floors().probe(from, work_).floor;
        stride_ = at_height({}, stride_.y);
    }

    Outcome try_stride(Vec3 from) {
        const Walls& walls = track_.walls();
        Vec3 to = from + stride_;
        supported = false;
        const bool known_clear = std::exchange(next_is_clear_, false);
        const bool clear = known_clear || walls.are_beyond_reach(to, work_);
        const bool beside = !clear && walls.are_beside(from, to, kart_radius);
        if (!clear && !beside && !push_out_of_walls(from, to)) {
            return Outcome::walled;
        }
        const Fixed aimed_height = to.y;
        if (!fit_height(from, to)) {
            return Outcome::no_headroom;
        }
        const bool stayed_clear = clear && abs(to.y - aimed_height) <= lift_max;
        if (!stayed_clear && !beside && walls.blocks(walls.near(from), from, to, work_)) {
            return Outcome::walled;
        }
        next_is_clear_ = stayed_clear && !known_clear;
        body_.position = to;
        return Outcome::done;
    }

    /// The way in which the gap between floor and ceiling opens, which makes a low roof act as a wall.
    [[nodiscard]] KARTSTEP_NOINLINE Vec2 toward_headroom(Vec3 point, Fixed height) const {
        const auto gap = [&](Vec2 offset) {
            const Column column = track_.floors().probe(at_height(flat(point) + offset, height), work_);
            return min(column.ceiling - column.floor, ride_height * 4);
        };
        constexpr Fixed step = 0.3_fx;
        const Vec2 opening =
            normalized(Vec2{gap({step, {}}) - gap({-step, {}}), gap({{}, step}) - gap({{}, -step})});
        return dot(opening, flat(stride_)) < Fixed{} ? opening : -normalized(flat(stride_));
    }

    /// False if the kart would be wedged deeper into a gap that is too narrow for it.
    KARTSTEP_NOINLINE bool push_out_of_walls(Vec3 from, Vec3& to) {
        const Walls::Candidates walls = track_.walls().near(from);
        for (int push = 0;; ++push) {
            const std::optional<WallTouch> touch =
                track_.walls().deepest_touch(walls, to, kart_radius, work_);
            if (!touch) {
                return true;
            }
            work_.add(push_work);
            if (push == pushes_max) {
                const std::optional<WallTouch> before =
                    track_.walls().deepest_touch(walls, from, kart_radius, work_);
                return touch->depth <= max(squeeze_max, before ? before->depth : Fixed{});
            }
            contact.rescue |= track_.data().materials[touch->material].rescue;
            const Vec3 pushed = to + push_from(*touch, from, to) - from;
            to = from + at_height(limited(flat(pushed), pushed_stride_max),
                                  clamp(pushed.y, -stride_max, stride_max));
        }
    }

    KARTSTEP_NOINLINE Vec3 push_from(const WallTouch& touch, Vec3 from, Vec3 to) {
        const Fixed depth = touch.depth + skin;
        if (abs(touch.normal.y) < track_.physics().floor_normal_min) {
            // Level, so that no kart climbs a steep bank.
            const Vec2 normal = normalized(flat(touch.normal));
            slide_along(normal);
            return at_height(normal * (depth / dot(flat(touch.normal), normal)), {});
        }
        // An edge well below or above the kart is a kerb to ride over or a beam to duck under.
        const Vec3 clearance = from - touch.point;
        if (abs(clearance.y) >= ride_height - kerb_max || dot(flat(clearance), flat(to - from)) >= Fixed{}) {
            (touch.normal.y > Fixed{} ? supported : hit_ceiling) = true;
            return touch.normal * depth;
        }
        // A taller one stops the kart, however far over it the stride had got.
        const Vec2 normal = normalized(flat(clearance));
        slide_along(normal);
        return at_height(normal * -dot(flat(to - from), normal), {});
    }

    /// Keeps the ride height from the floor and from any ceiling. False if there is no room for both.
    bool fit_height(Vec3 from, Vec3& to) {
        const Vec3 level = at_height(flat(to), from.y);
        const Column column = cursor_.probe(level);
        floor = column.floor;
        if (floor < from.y - ride_height - suspension && body_.grounded()) {
            floor = max(floor, floor_across_crack(level));
        }
        const Fixed lowest = floor + ride_height;
        const Fixed highest = column.ceiling - ride_height;
        if (to.y <= lowest + pull_) {
            to.y = lowest;
            supported = true;
        }
        hit_ceiling |= to.y > highest;
        to.y = max(min(to.y, highest), lowest);
        return lowest <= highest;
    }

    /// Two opposite wheels carry a kart whose centre is over a crack.
    [[nodiscard]] KARTSTEP_NOINLINE Fixed floor_across_crack(Vec3 centre) const {
        const std::array<Point, 4> offsets = wheel_offsets(body_.heading);
        const auto under = [&](std::size_t wheel) {
            return track_.floors().probe(centre + offsets[wheel].position(), work_).floor;
        };
        return max(min(under(0), under(3)), min(under(1), under(2)));
    }

    void slide_along(Vec2 normal) {
        stride_ -= at_height(normal * min(dot(flat(stride_), normal), Fixed{}), {});
        if (contact.wall_normal == Vec2{} || dot(wanted_, normal) < dot(wanted_, contact.wall_normal)) {
            contact.wall_normal = normal;
        }
        contact.obstructed = true;
    }

    const Track& track_;
    Floors::Cursor& cursor_;
    Body& body_;
    Work& work_;
    Vec2 wanted_;
    Vec3 stride_;
    Fixed pull_;                  ///< Metres from which the floor draws the kart down in this stride.
    bool next_is_clear_ = false;  ///< No wall can be met in the next stride.
};

/// On a mesh too fine to walk on, each probe waits for memory three times. This has a move's probes wait
/// together.
KARTSTEP_NOINLINE KARTSTEP_FLATTEN void fetch_floors(const Floors& floors, const Body& body, Vec2 travel) {
    const Point middle = Point::nearest(body.position + at_height(travel / 2, {}));
    const Point end = Point::nearest(body.position + at_height(travel, {}));
    const std::array<Point, 4> wheels = wheel_offsets(body.heading);
    const auto under = [&](std::size_t wheel) {
        return Point{end.x + wheels[wheel].x, 0, end.z + wheels[wheel].z};
    };
    floors.fetch({middle, end, under(0), under(1), under(2), under(3)});
}

/// Probes the wheels, and tilts the body to the ground that they find. True if any is on rescuing ground.
bool find_footing(const Track& track, Floors::Cursor& cursor, Body& body, Fixed centre_floor) {
    const Fixed sole = body.position.y - ride_height;
    if (centre_floor < sole - suspension) {
        body.wheels.fill(Body::in_air);
        return false;
    }
    const std::array<Point, 4> offsets = wheel_offsets(body.heading);
    const Point centre = Point::nearest(body.position);
    std::array<Fixed, 4> heights{};
    bool rescue = false;
    for (std::size_t wheel = 0; wheel < offsets.size(); ++wheel) {
        const Column column =
            cursor.probe(centre.x + offsets[wheel].x, body.position.y, centre.z + offsets[wheel].z);
        const bool down = column.floor >= centre_floor - wheel_drop_max;
        body.wheels[wheel] = down ? column.material : Body::in_air;
        heights[wheel] = down ? column.floor : centre_floor;
        rescue |= down && track.data().materials[column.material].rescue;
    }
    // Each slope is the rise of two pairs of wheels over the run of both.
    constexpr Fixed per_wheelbases = 1_fx / (half_wheelbase * 4);
    constexpr Fixed per_axles = 1_fx / (half_axle * 4);
    body.pitch =
        to_pitch_step(sine_of_slope((heights[0] + heights[1] - heights[2] - heights[3]) * per_wheelbases));
    body.roll = sine_of_slope((heights[1] + heights[3] - heights[0] - heights[2]) * per_axles);
    return rescue;
}

}  // namespace

Body body_on(const Track& track, Vec3 ground, Angle heading, Work& work) {
    Body body{.position = ground + Vec3{{}, ride_height, {}}, .heading = heading};
    Floors::Cursor cursor{track.floors(), work};
    const Fixed floor = cursor.probe(body.position).floor;
    if (floor >= ground.y - ride_height) {
        body.position.y = floor + ride_height;
    }
    find_footing(track, cursor, body, floor);
    return body;
}

KARTSTEP_FLATTEN TrackContact move_body(const Track& track, Body& body, Vec2 travel, Fixed air_pitch,
                                        Fixed downforce, Work& work) {
    const Vec3 start = body.position;
    Floors::Cursor cursor{track.floors(), work, body.floor_hint};
    // A kart high in the air cannot walk on any mesh, but it does not probe its wheels.
    if (!cursor.can_walk() && body.grounded()) [[unlikely]] {
        fetch_floors(track.floors(), body, travel);
    }
    Sweep sweep{track, cursor, body, work};
    sweep.run(at_height(travel, body.climb), body.grounded() ? downforce : Fixed{});

    const Fixed rise = body.position.y - start.y;
    if (sweep.supported) {
        // Only a climb that lasts two ticks carries on, so a ramp launches a kart and a kerb does not.
        body.climb = min(rise, max(body.rise, Fixed{}));
    } else if (sweep.hit_ceiling) {
        body.climb = min(body.climb, Fixed{});
    }
    body.climb = clamp(body.climb, -travel_max, travel_max);
    body.rise = rise;
    body.travel = flat(body.position - start);

    body.floor_hint = cursor.hint();
    sweep.contact.rescue |= find_footing(track, cursor, body, sweep.floor);
    if (!body.grounded()) {
        body.pitch = to_pitch_step(body.pitch + (air_pitch - body.pitch) / 8);
        body.roll -= body.roll / 8;
    }
    return sweep.contact;
}

}  // namespace kartstep
