#include <boost/test/unit_test.hpp>
#include <string>
#include <utility>
#include <vector>

#include "handling/dkr/speed.hpp"
#include "tests/handling/exact/random_worlds.hpp"
#include "tests/handling/exact/reference_car.hpp"
#include "tests/handling/exact/reference_plane.hpp"
#include "tests/support/effort.hpp"

// The bench beside the hardware reference, in every field after every tick. KARTSTEP_TEST_EFFORT=250 makes it
// ten million ticks.

namespace kartstep::test {
namespace {

constexpr int drive_ticks = 400;

using test::hard;
using test::soft;

game::Vector hard(const Float3& v) {
    return {hard(v.x), hard(v.y), hard(v.z)};
}
Float3 soft(const game::Vector& v) {
    return {soft(v[0]), soft(v[1]), soft(v[2])};
}

/// From the defaults to the ends of every range, with the wheels anywhere.
template <class Own>
Own random_tuning(Random& random) {
    Own tuning;
    const int wildness = between(random, 0, 3);
    Own::describe(tuning, [&](const Field& field, Float32& value) {
        const double low = hard(Float32::from_raw(field.min));
        const double high = hard(Float32::from_raw(field.max));
        if (wildness == 0 || (wildness < 3 && !random.chance(1, 8))) {
            return;
        }
        const std::array choices{std::clamp(fl(hard(value) * real_between(random, 0.5, 1.5)), low, high),
                                 real_between(random, low, high), low, high,
                                 hard(Float32::from_raw(random.between(field.min, field.max)))};
        value = soft(choices[static_cast<std::size_t>(wildness == 1 ? 0 : between(random, 0, 4))]);
    });
    if (random.chance(1, 2)) {
        const Float3 corner{-abs(tuning.wheels[0].x), {}, -abs(tuning.wheels[0].z)};
        tuning.wheels = {corner, {-corner.x, {}, corner.z}, {corner.x, {}, -corner.z}, -corner};
    }
    return tuning;
}

game::Parameters parameters_of(const dkr::ChassisTuning& tuning, Cheats cheats) {
    game::Parameters p{.weight = hard(tuning.weight),
                       .handling = hard(tuning.handling),
                       .vitamin_b = cheats.vitamin_b,
                       .bogus_bananas = cheats.bogus_bananas};
    std::ranges::transform(tuning.accel, p.accel.begin(), [](Float32 x) { return hard(x); });
    for (std::size_t i = 0; i < 4; ++i) {
        p.offsets[i] = hard(tuning.wheels[i]);
        p.radii[i] = hard(tuning.radii[i]);
    }
    return p;
}

game::Track track_of(const BenchWorld& world) {
    std::vector<game::Triangle> triangles;
    for (const auto& [corners, ground] : world.triangles) {
        game::Triangle& triangle = triangles.emplace_back();
        std::ranges::transform(corners, triangle.corners.begin(),
                               [](Point p) { return game::Vector{1.0 * p.x, 1.0 * p.y, 1.0 * p.z}; });
        if (ground) {
            triangle.surface = static_cast<game::Surface>(*ground);
        }
    }
    return game::Track{triangles};
}

/// Holds each control for a while, as drifts, spin-turns and tricks need.
class RandomDriver {
public:
    RandomDriver(Random& random, bool flies) : random_{random}, flies_{flies} {}

    game::Inputs next() {
        const auto stick = [&] {
            return random_.chance(1, 2) ? between(random_, -70, 70) : 70 * between(random_, -1, 1);
        };
        in_.a = changes() ? random_.chance(reverses_ ? 1 : 5, 6) : in_.a;
        in_.b = changes() ? random_.chance(reverses_ ? 5 : 1, 6) : in_.b;
        in_.r = changes() || (flies_ && random_.chance(1, 12)) ? !in_.r : in_.r;
        in_.x = changes() ? stick() : in_.x;
        in_.y = changes() ? (reverses_ && random_.chance(2, 3) ? -70 : stick()) : in_.y;
        in_.surface = changes() ? static_cast<game::Surface>(between(random_, 0, 5)) : in_.surface;
        in_.bananas = changes() ? std::max(between(random_, -10, 30), 0) : in_.bananas;
        in_.boost = random_.chance(1, 150) ? between(random_, 1, 75) : 0;
        in_.hit = random_.chance(1, 200) ? static_cast<game::Hit>(between(random_, 1, 4)) : game::Hit::none;
        in_.hit = flies_ && in_.hit == game::Hit::squash ? game::Hit::none : in_.hit;
        in_.countdown = flies_ ? 0 : random_.chance(1, 500) ? between(random_, 0, 100) : countdown();
        return in_;
    }

private:
    bool changes() { return between(random_, 1, patience_) == 1; }
    int countdown() {
        ticks_left_ = std::max(ticks_left_ - 1, 0);
        return ticks_left_ >= 40 ? 100 : 2 * ticks_left_;
    }

    Random& random_;
    bool flies_;
    int patience_ = between(random_, 2, 80);
    bool reverses_ = random_.chance(1, 5);
    int ticks_left_ = random_.chance(1, 3) ? between(random_, 0, 50) : 0;
    game::Inputs in_;
};

BenchTick tick_of(const game::Inputs& in) {
    BenchTick tick{.input = {dkr::axis_from_stick(in.x), dkr::axis_from_stick(in.y)},
                   .bananas = in.bananas,
                   .boost = in.boost,
                   .ground = static_cast<dkr::Ground>(in.surface),
                   .hit = static_cast<dkr::Hit>(in.hit),
                   .countdown = in.countdown};
    tick.input.set(button::a, in.a);
    tick.input.set(button::b, in.b);
    tick.input.set(button::r, in.r);
    return tick;
}

template <class Narrow>
void put(Narrow& field, int value) {
    field = static_cast<Narrow>(value);
    if (field != value) {
        BOOST_FAIL("a field is too narrow for " << value);
    }
}

template <class State>
State common_state(const game::Vehicle& from) {
    State state;
    state.chassis = {.position = soft(from.position), .contacts = 0};
    put(state.chassis.heading, from.heading);
    put(state.chassis.pitch, from.pitch);
    put(state.chassis.roll, from.roll);
    std::ranges::transform(from.centres, state.chassis.centres.begin(),
                           [](const game::Vector& centre) { return soft(centre); });
    state.velocity = soft(from.v);
    state.lateral = soft(from.l);
    state.throttle = soft(from.t);
    state.brake = soft(from.b);
    put(state.boost_timer, from.z);
    put(state.steer, from.s);
    put(state.spin, from.spin);
    put(state.bubble, from.bubble);
    state.tumble = from.tumble;
    return state;
}

dkr::CarState state_of(const game::Car& car) {
    auto state = common_state<dkr::CarState>(car);
    for (std::size_t i = 0; i < 4; ++i) {
        if (const std::optional<game::Surface>& surface = car.contacts.surfaces[i]) {
            put(state.chassis.contacts, state.chassis.contacts | 1 << i);
            state.chassis.grounds[i] = static_cast<dkr::Ground>(*surface);
        }
    }
    state.vertical = soft(car.u);
    state.push_x = soft(car.push_x);
    state.push_z = soft(car.push_z);
    state.seed = car.seed;
    put(state.yaw, car.yaw);
    put(state.swing, car.swing);
    put(state.air_aim, car.air_aim);
    put(state.crash_turn, car.crash_turn);
    put(state.squash, car.squash);
    put(state.air_steer, car.air_steer);
    put(state.drift, car.d);
    put(state.strain, car.strain);
    put(state.pivot, car.pivot);
    put(state.crash, car.crash);
    put(state.shake, car.shake);
    put(state.clock, car.clock % 32);
    state.hit = static_cast<dkr::Hit>(car.hit);
    state.a_before = car.a_before;
    state.pressed_before = car.pressed_before;
    return state;
}

dkr::PlaneState state_of(const game::Aeroplane& plane) {
    auto state = common_state<dkr::PlaneState>(plane);
    state.world_velocity = soft(plane.velocity);
    state.vertical = soft(plane.w);
    put(state.elevator, plane.elevator);
    put(state.trick, plane.trick);
    put(state.hold, plane.hold);
    put(state.tap, plane.tap);
    state.halfway = plane.halfway;
    state.tapped = plane.tapped;
    state.r_before = plane.r_before;
    return state;
}

template <class State>
void require_state(const Bench& bench, const State& expected, int tick) {
    if (std::get<State>(bench.state()) == expected) {
        return;
    }
    const std::vector<FieldValue> fields = bench.fields();
    std::string differences;
    std::size_t index = 0;
    State::describe(expected, [&](const Field& field, const auto& value) {
        if (const std::int64_t raw = fields[index++].raw; raw != to_raw(value)) {
            differences += "\n" + field_key(field) + " is " + field_text(field, raw) + ", not " +
                           field_text(field, to_raw(value));
        }
    });
    BOOST_FAIL("after tick " << tick << differences);
}

/// Counts what the drives have reached, so that agreement on dull ones cannot pass.
class Coverage {
public:
    template <std::size_t count>
    void add(const std::array<std::pair<const char*, bool>, count>& facts) {
        counts_.resize(count);
        for (std::size_t i = 0; i < count; ++i) {
            counts_[i] = {facts[i].first, counts_[i].second + (facts[i].second ? 1 : 0)};
        }
    }

    void check() const {
        for (const auto& [name, count] : counts_) {
            BOOST_TEST(count > 0, name << ": " << count << " ticks");
        }
    }

private:
    std::vector<std::pair<const char*, std::int64_t>> counts_;
};

using Fact = std::pair<const char*, bool>;

}  // namespace

BOOST_AUTO_TEST_SUITE(against_the_hardware)

BOOST_AUTO_TEST_CASE(the_car_agrees_for_any_inputs_parameters_and_triangles) {
    Coverage coverage;
    for (std::int64_t seed = 0; seed < cases(70); ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Random random{static_cast<std::uint64_t>(seed)};
        const BenchWorld world = RandomWorld{random, seed}.world;
        const auto tuning = random_tuning<dkr::CarTuning>(random);
        const Cheats cheats{random.chance(1, 3), random.chance(1, 5)};
        Bench bench{tuning, cheats, world};

        game::Parameters parameters = parameters_of(tuning, cheats);
        parameters.slip = hard(tuning.slip);
        std::ranges::transform(tuning.stone, parameters.stone.begin(), [](Float32 x) { return hard(x); });
        const game::Track track = track_of(world);
        game::Car car;
        car.start(parameters, hard(world.start.value_or(Float3{})), world.heading);
        car.seed = world.seed;

        RandomDriver driver{random, false};
        for (int tick = 0; tick < drive_ticks; ++tick) {
            const game::Inputs inputs = driver.next();
            bench.step(tick_of(inputs));
            car.step(inputs, track);
            require_state(bench, state_of(car), tick);
            coverage.add(std::to_array<Fact>({{"driving", car.wheels_down > 0},
                                              {"flying", car.wheels_down == 0},
                                              {"drift", car.d != 0},
                                              {"spin-turn", car.pivot != 0},
                                              {"spin-out", car.spin != 0},
                                              {"strain", car.strain != 0},
                                              {"wall", car.contacts.wall.has_value()},
                                              {"crash", car.crash != 0},
                                              {"rescue", car.contacts.rescues > 0},
                                              {"eleventh push", car.contacts.given_up > 0},
                                              {"over 512 triangles", car.contacts.nearby > 512}}));
        }
    }
    coverage.check();
}

BOOST_AUTO_TEST_CASE(the_plane_agrees_in_open_air_and_at_the_ceiling) {
    Coverage coverage;
    for (std::int64_t seed = 0; seed < cases(30); ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Random random{static_cast<std::uint64_t>(seed)};
        BenchWorld world = RandomWorld{random, 0}.world;
        world.triangles.clear();
        const game::Vector start = hard(world.start.value_or(Float3{}));
        world.ceiling = soft(fl(start[1] + real_between(random, -50, seed % 2 == 0 ? 200 : 5000)));
        const auto tuning = random_tuning<dkr::PlaneTuning>(random);
        const Cheats cheats{random.chance(1, 3), random.chance(1, 5)};
        Bench bench{tuning, cheats, world};

        game::Aeroplane plane;
        plane.start(parameters_of(tuning, cheats), start, world.heading);
        plane.p.ceiling = hard(world.ceiling);

        RandomDriver driver{random, true};
        for (int tick = 0; tick < drive_ticks; ++tick) {
            const game::Inputs inputs = driver.next();
            bench.step(tick_of(inputs));
            plane.step(inputs);
            require_state(bench, state_of(plane), tick);
            coverage.add(std::to_array<Fact>({{"barrel roll", std::abs(plane.trick) == 1},
                                              {"loop", std::abs(plane.trick) == 2},
                                              {"held loop", plane.hold > 0},
                                              {"spin", plane.spin != 0},
                                              {"bubble", plane.bubble > 0},
                                              {"ceiling", plane.position[1] > plane.p.ceiling - 50}}));
        }
    }
    coverage.check();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
