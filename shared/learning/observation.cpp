#include "learning/observation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <limits>
#include <vector>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "codec/to_double.hpp"
#include "learning/game_observation.hpp"
#include "learning/road_map.hpp"
#include "learning/wall_map.hpp"
#include "learning/wide_vectors.hpp"
#include "race/classic_rules.hpp"
#include "race/progress.hpp"
#include "race/standings.hpp"

namespace kartstep::learning {
namespace {

constexpr float road_unit = 10;  ///< Metres.
/// Metres within which karts, pickups and slicks are seen, and the unit of their positions.
constexpr float sight = 50;
/// Those more than this many metres over or under the kart are on another storey, or over a crest.
constexpr float sight_height = 5;
constexpr std::size_t rivals_seen = 4;

/// The sine and cosine of each ray's angle to the right: -90°, -45°, -15°, 0°, 15°, 45°, 90° and 180°.
constexpr WallMap::PerRay ray_sines{-1, -0.70710678F, -0.25881905F, 0, 0.25881905F, 0.70710678F, 1, 0};
constexpr WallMap::PerRay ray_cosines{0, 0.70710678F, 0.96592583F, 1, 0.96592583F, 0.70710678F, 0, -1};
/// The rays take the mean slope of the road up to this one of the horizons.
constexpr std::size_t slope_horizon = 3;

using Bounds = std::array<float, observation_size(observation_version_latest)>;

constexpr Bounds bounds(float ObservationPart::* end) {
    Bounds values{};
    std::size_t filled = 0;
    for (const ObservationPart& part : observation_parts) {
        std::ranges::fill(std::span{values}.subspan(filled, part.size), part.*end);
        filled += part.size;
    }
    return values;
}

/// From value `First` up to `End`. A count that is known in advance lets the loop become vector instructions.
template <std::size_t First, std::size_t End>
void keep_in_bounds(std::span<float> values) {
    static constexpr Bounds lows = bounds(&ObservationPart::low);
    static constexpr Bounds highs = bounds(&ObservationPart::high);
    for (std::size_t i = First; i < End; ++i) {
        const float raised = values[i] > lows[i] ? values[i] : lows[i];
        values[i] = raised < highs[i] ? raised : highs[i];
    }
}

// With these in the place of branches, a loop becomes vector instructions.

std::uint32_t bit(bool condition) {
    return static_cast<std::uint32_t>(condition);
}

/// `value` if `kept` is 1, and 0 if it is 0.
float masked(float value, std::uint32_t kept) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & (0 - kept));
}

std::uint32_t least_of(const std::array<std::uint32_t, karts_max>& numbers) {
    std::uint32_t least = ~std::uint32_t{0};
    for (const std::uint32_t number : numbers) {
        least = std::min(least, number);
    }
    return least;
}

/// What every observer in a race needs to know of all its karts.
struct Field {
    Field(const Race& race, const RaceState& state) {
        for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
            const Vec3 position = state.karts[kart].body.position;
            x[kart] = to_double(position.x);
            y[kart] = to_double(position.y);
            z[kart] = to_double(position.z);
            racing[kart] = bit(!state.karts[kart].is_out());
        }
    }

    // Doubles hold positions exactly.
    std::array<double, karts_max> x{};
    std::array<double, karts_max> y{};
    std::array<double, karts_max> z{};
    std::array<std::uint32_t, karts_max> racing{};
};

struct Landmark {
    Flat position;
    float height = 0;

    [[nodiscard]] static Landmark of(Vec3 point) { return {Flat::of(point), to_float(point.y)}; }
};

/// Writes the parts of version 1.
class Lookout {
public:
    Lookout(const Race& race, const RaceState& state, std::size_t kart, std::span<float> values)
        : race_{race}, state_{state}, index_{kart}, kart_{state.karts[kart]}, values_{values} {}

    void motion() {
        const Body& body = kart_.body;
        const Flat velocity = Flat::of(body.travel) * velocity_scale;
        // Slower than 1 m/s, the direction of travel means little, so the slip fades out.
        const float slip = dot(velocity, right_) / std::max(velocity.length(), 0.02F);
        put(dot(velocity, forward_), slip, to_float(body.rise) * velocity_scale);
        put(to_float(body.pitch), to_float(body.roll));
    }

    void contact() {
        constexpr float wheel = 0.25F;
        std::array<float, surface_names.size()> surfaces{};
        float zipper = 0;
        float air = 0;
        for (const std::uint16_t index : kart_.body.wheels) {
            if (index == Body::in_air) {
                air += wheel;
                continue;
            }
            const Material& material = race_.track().data().materials[index];
            surfaces[static_cast<std::size_t>(material.surface)] += wheel;
            zipper += material.zipper ? wheel : 0;
        }
        put(surfaces[0], surfaces[1], surfaces[2], surfaces[3], zipper, air);
        put(kart_.body.touching_wall, kart_.body.touching_kart);
    }

    void road_and_walls(const RoadMap& roads, const WallMap& walls) {
        if (in_arena()) {
            for (std::size_t i = 0; i <= RoadMap::horizons.size(); ++i) {
                put(0, 0, 0, 0);
            }
            put_walls(walls, {}, 0);
            return;
        }
        const RoadMap::View road = roads.view(kart_.progress.place.segment, position_);
        const float offset = dot(position_ - road.here.middle, road.here.direction.right());
        const float half_width = road.here.width / 2;
        put((half_width + offset) / road_unit, (half_width - offset) / road_unit);
        put_direction(road.here.direction);
        for (std::size_t i = 0; i < road.ahead.size(); ++i) {
            const RoadMap::Section& section = road.ahead[i];
            const float scale = 1 / RoadMap::horizons[i];
            put_direction((section.middle - position_) * scale);
            put((section.height - ground_) * scale, section.width * (1 / road_unit));
        }

        const float slope =
            (road.ahead[slope_horizon].height - road.here.height) / RoadMap::horizons[slope_horizon];
        put_walls(walls, road.here.direction, slope);
    }

    void rivals(const Field& field) {
        // The square of the distance, then the kart, in one number that sorts without branches.
        constexpr std::uint32_t nobody = ~std::uint32_t{0};
        constexpr float steps_per_square_metre = 4096;
        std::array<std::uint32_t, karts_max> keys{};
        for (std::uint32_t other = 0; other < karts_max; ++other) {
            const Flat offset{static_cast<float>(field.x[other] - field.x[index_]),
                              static_cast<float>(field.z[other] - field.z[index_])};
            const auto height = static_cast<float>(field.y[other] - field.y[index_]);
            const float square = dot(offset, offset);
            const std::uint32_t seen = field.racing[other] &
                                       bit(other != static_cast<std::uint32_t>(index_)) &
                                       bit(square < sight * sight) & bit(std::abs(height) <= sight_height);
            const auto steps = static_cast<std::int32_t>(masked(square, seen) * steps_per_square_metre);
            keys[other] = static_cast<std::uint32_t>(steps) << 8U | other | (seen - 1);
        }
        for (std::size_t count = 0; count < rivals_seen; ++count) {
            const std::uint32_t key = least_of(keys);
            for (std::uint32_t& other : keys) {
                other = other == key ? nobody : other;
            }
            if (key == nobody) {
                put(0, 0, 0, 0, 0);
                continue;
            }
            const Body& rival = state_.karts[key & 0xffU].body;
            put(1);
            put_direction(Flat::of(rival.position - kart_.body.position) * (1 / sight));
            put_direction(Flat::of(rival.travel - kart_.body.travel) * velocity_scale);
        }
    }

    void pickup(std::span<const Landmark> pickups) {
        Nearest nearest;
        for (std::size_t index = 0; index < pickups.size(); ++index) {
            consider(nearest, index, pickups[index], [&] { return pickup_present(race_, state_, index); });
        }
        for (const PickupKind kind : {PickupKind::banana, PickupKind::boost, PickupKind::oil}) {
            put(nearest.index && race_.track().data().pickups[*nearest.index].kind == kind);
        }
        put_direction(nearest.offset * (1 / sight));
    }

    void slick(std::span<const OilSlick> slicks) {
        Nearest nearest;
        for (std::size_t index = 0; index < slicks.size(); ++index) {
            if (const OilSlick& slick = slicks[index]; state_.tick < slick.dry_tick) {
                consider(nearest, index, Landmark::of(slick.ground), [] { return true; });
            }
        }
        put(nearest.index.has_value());
        put_direction(nearest.offset * (1 / sight));
    }

    void own_state() {
        put(kart_.item == Item::boost, kart_.item == Item::oil, static_cast<float>(kart_.bananas) / 10);
        const Readout model = readout(race_.vehicle(index_).tuning, kart_.model);
        put(model.drift, model.boosting, model.spinning, to_float(model.heat), kart_.on_oil,
            is_held(race_, kart_.progress));
        const Input input = kart_.previous_input;
        put(static_cast<float>(input.x) / Input::axis_max, input.held(button::a), input.held(button::b),
            input.held(button::r), input.held(button::item));
    }

    void standing() {
        const Setup& setup = race_.setup();
        const auto share = [](auto part, auto whole) {
            return static_cast<float>(part) / std::max(static_cast<float>(whole), 1.0F);
        };
        const Fixed race_length = race_.track().driveline().lap_length() * setup.laps;
        const std::int64_t raced_ticks = std::int64_t{state_.tick} - setup.countdown_ticks;
        // The bounds make the first 0 in the race, and the second in the countdown.
        put(share(-raced_ticks, setup.countdown_ticks), share(raced_ticks, setup.time_limit_ticks),
            kart_.progress.finished ? 1
            : in_arena()            ? 0
                                    : share(kart_.progress.distance.raw(), race_length.raw()),
            share(place_of(race_, state_, index_) - 1, race_.kart_count() - 1), kart_.progress.finished);
    }

    [[nodiscard]] std::size_t count() const { return count_; }

private:
    struct Nearest {
        std::optional<std::size_t> index;
        Flat offset;
        float square = sight * sight;
    };

    /// Keeps the landmark if it is in front of the kart and the nearest so far.
    void consider(Nearest& nearest, std::size_t index, Landmark landmark,
                  std::predicate auto is_there) const {
        const Flat offset = landmark.position - position_;
        const float square = dot(offset, offset);
        if (square < nearest.square && dot(offset, forward_) > 0 &&
            std::abs(landmark.height - ground_) <= sight_height && is_there()) {
            nearest = {index, offset, square};
        }
    }

    [[nodiscard]] bool in_arena() const { return race_.track().data().layout == Layout::arena; }

    /// The rays follow ground that rises by `slope` along `uphill`.
    void put_walls(const WallMap& walls, Flat uphill, float slope) {
        WallMap::Fan fan{.origin = position_, .ground = ground_};
        for (std::size_t ray = 0; ray < WallMap::ray_count; ++ray) {
            const Flat direction = forward_ * ray_cosines[ray] + right_ * ray_sines[ray];
            fan.x[ray] = direction.x;
            fan.z[ray] = direction.z;
            fan.slope[ray] = slope * dot(direction, uphill);
        }
        for (const float range : walls.ranges(fan)) {
            put(range / WallMap::range_max);
        }
    }

    void put(auto... numbers) { ((values_[count_++] = static_cast<float>(numbers)), ...); }
    void put_direction(Flat vector) { put(dot(vector, forward_), dot(vector, right_)); }

    const Race& race_;
    const RaceState& state_;
    std::size_t index_;
    const KartState& kart_;
    Flat position_ = Flat::of(kart_.body.position);
    float ground_ = to_float(kart_.body.position.y - ride_height);
    Flat forward_ = Flat::of(direction(kart_.body.heading));
    Flat right_ = forward_.right();
    std::span<float> values_;
    std::size_t count_ = 0;
};

}  // namespace

struct Observer::Survey {
    explicit Survey(const Track& track) : roads{track.driveline()}, walls{track} {
        for (const Pickup& pickup : track.data().pickups) {
            pickups.push_back(Landmark::of(pickup.ground.position()));
        }
    }

    RoadMap roads;
    WallMap walls;
    std::vector<Landmark> pickups;
};

Observer::Observer(const Track& track) : survey_{std::make_shared<const Survey>(track)} {}

const WallMap& Observer::walls() const {
    return survey_->walls;
}

KARTSTEP_WIDE_VECTORS void Observer::observe(const Race& race, const RaceState& state,
                                             std::span<const std::size_t> karts,
                                             std::span<float> rows) const {
    const Field field{race, state};
    // Another game has no use for the classic one's state, so there it shows nothing.
    const auto pickups =
        std::span{survey_->pickups}.first(race.setup().game.is_classic() ? survey_->pickups.size() : 0);
    const bool any_slick =
        std::ranges::any_of(state.slicks, [&](const OilSlick& slick) { return state.tick < slick.dry_tick; });
    const std::size_t size = rows.size() / std::max<std::size_t>(karts.size(), 1);
    for (std::size_t row = 0; row < karts.size(); ++row) {
        const std::span<float> values = rows.subspan(row * size, size);
        Lookout lookout{race, state, karts[row], values};
        lookout.motion();
        lookout.contact();
        lookout.road_and_walls(survey_->roads, survey_->walls);
        lookout.rivals(field);
        lookout.pickup(pickups);
        lookout.slick(std::span{state.slicks}.first(any_slick ? state.slicks.size() : 0));
        lookout.own_state();
        lookout.standing();
        assert(lookout.count() == observation_size(1));
        if (size > observation_size(1)) {
            assert(size == observation_size(2));
            observe_game(race, state, karts[row], values.subspan(observation_size(1)));
            keep_in_bounds<observation_size(1), observation_size(2)>(values);
        }
        keep_in_bounds<0, observation_size(1)>(values);
    }
}

int observation_version_for(const Race& race, std::optional<int> asked) {
    const bool in_arena = race.track().data().layout == Layout::arena;
    const int least = in_arena || !race.setup().game.is_classic() ? 2 : 1;
    const int version = asked.value_or(least);
    if (version < 1 || version > observation_version_latest) {
        throw InputError{"observation_version",
                         fmt::format("must be from 1 to {}, not {}", observation_version_latest, version)};
    }
    if (version < least) {
        throw InputError{"observation_version",
                         in_arena ? "version 1 follows a road, and this track is an arena; use version 2"
                                  : fmt::format("version 1 shows nothing of the game '{}'; use version 2",
                                                printable(race.setup().game.name))};
    }
    return version;
}

int place_of(const Race& race, const RaceState& state, std::size_t kart) {
    if (!race.setup().game.is_classic()) {
        const std::vector<Standing> table = standings(race, state);
        return std::ranges::find(table, kart, &Standing::kart)->place;
    }
    // The classic game's order, without the cost of sorting.
    const auto rank = [&](std::size_t index) {
        const Progress& progress = state.karts[index].progress;
        return progress.finished ? std::numeric_limits<std::int64_t>::min() / 2 + progress.lap_start
                                 : -progress.distance.raw();
    };
    const std::int64_t own = rank(kart);
    int place = 1;
    for (std::size_t other = 0; other < race.kart_count(); ++other) {
        // Of two that are level, the earlier kart is ahead.
        place += static_cast<int>(rank(other) < own + static_cast<int>(other < kart));
    }
    return place;
}

}  // namespace kartstep::learning
