#include "track/sweep.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>

#include "tests/support/effort.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

Vec3 any_within(Random& random, Fixed metres) {
    return {random.between(-metres, metres), random.between(-metres, metres),
            random.between(-metres, metres)};
}

/// A closed room over the plain, 20 m square and 8 m high, cut in two by a sheet through `middle`.
Track divided_room(Vec3 middle, Vec3 normal) {
    TrackData data = plain_data();
    const std::array<Vec2, 4> corners{{{-10_fx, -10_fx}, {-10_fx, 10_fx}, {10_fx, 10_fx}, {10_fx, -10_fx}}};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        add_wall(data, corners[i], corners[(i + 1) % corners.size()]);
    }
    add_quad(data,
             {{{-12_fx, 8_fx, -12_fx}, {-12_fx, 8_fx, 12_fx}, {12_fx, 8_fx, 12_fx}, {12_fx, 8_fx, -12_fx}}});
    const Vec3 level = normalized(cross(normal, {{}, 1_fx, {}})) * 20_fx;
    const Vec3 steep = cross(normal, level);
    add_quad(data, {middle - level - steep, middle - level + steep, middle + level + steep,
                    middle + level - steep});
    return must(Track::build(std::move(data)));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sweeps)

BOOST_AUTO_TEST_CASE(a_sphere_slides_over_a_floor_stops_at_a_wall_and_is_lost_off_the_edge) {
    const Track track = divided_room({{}, 6_fx, {}}, normalized(Vec3{0.01_fx, 1_fx, {}}));
    Work work;
    const SphereMove slid = sweep_sphere(track, {{}, 1_fx, {}}, {3_fx, -4_fx, {}}, 0.5_fx, work);
    BOOST_TEST((slid.on_floor && !slid.wall_normal && !slid.lost));
    BOOST_TEST(real(length(slid.position - Vec3{3_fx, 0.5_fx, {}})) < 0.001);
    const SphereMove stopped = sweep_sphere(track, {{}, 1_fx, {}}, {12_fx, {}, {}}, 0.5_fx, work);
    BOOST_TEST(real(stopped.wall_normal.value_or(Vec2{}).x) < -0.999);
    BOOST_TEST((stopped.position.x > 8.8_fx && stopped.position.x <= 9.5_fx));
    BOOST_TEST(sweep_sphere(track, {{}, 4_fx, {}}, {{}, 5_fx, {}}, 0.5_fx, work).under_ceiling);
    BOOST_TEST(sweep_sphere(track, {900_fx, track.lowest_height(), {}}, {{}, -1_fx, {}}, 0.5_fx, work).lost);
}

BOOST_AUTO_TEST_CASE(a_ray_meets_a_thin_slab_from_either_side) {
    TrackData data = plain_data();
    for (const Fixed y : {2.5_fx, 2.6_fx}) {
        add_quad(data, {{{-9_fx, y, -9_fx}, {-9_fx, y, 9_fx}, {9_fx, y, 9_fx}, {9_fx, y, -9_fx}}});
    }
    const Track track = must(Track::build(std::move(data)));
    const Vec3 low{1_fx, 1_fx, {}};
    const Vec3 high{1_fx, 5_fx, {}};
    Work work;
    BOOST_TEST(std::abs(real(cast_ray(track, low, high, work).value_or(high).y) - 2.5) < 0.01);
    BOOST_TEST(std::abs(real(cast_ray(track, high, low, work).value_or(low).y) - 2.6) < 0.01);
}

BOOST_AUTO_TEST_CASE(no_sphere_or_ray_passes_through_a_sheet_at_any_tilt) {
    Random random{1};
    constexpr Vec3 middle{{}, 4_fx, {}};
    for (std::int64_t room = 0; room < cases(60); ++room) {
        const Vec3 normal = normalized(any_within(random, 1_fx));
        const Track track = divided_room(middle, normal);
        const auto is_inside = [&](Vec3 at) {
            return dot(at - middle, normal) > Fixed{} && abs(at.x) < 10_fx && abs(at.z) < 10_fx &&
                   at.y > Fixed{} && at.y < 8_fx;
        };
        const Fixed radius = room % 2 == 0 ? 0.4_fx : random.between(sweep_radius_min, sweep_radius_max);
        Vec3 position = middle + normal * 2_fx;
        Fixed moved;
        Work work;
        for (int move = 0; move < 300; ++move) {
            const Vec3 travel = normalized(any_within(random, 1_fx)) * sweep_length_max;
            const Vec3 end = sweep_sphere(track, position, travel, radius, work).position;
            if (!is_inside(end)) {
                BOOST_FAIL("a sphere left room " << room << " in move " << move);
            }
            moved += length(end - position);
            position = end;
            const std::optional<Vec3> met = cast_ray(track, position, position + travel, work);
            if (met ? !is_inside(*met - travel / 1200) || is_inside(*met + travel / 600)
                    : !is_inside(position + travel)) {
                BOOST_FAIL("a ray is wrong in room " << room << " in move " << move);
            }
        }
        BOOST_TEST(real(moved) > 300);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
