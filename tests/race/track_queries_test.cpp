#include <boost/test/unit_test.hpp>
#include <cmath>
#include <functional>
#include <numeric>

#include "math/random.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

Vec3 random_point(Random& random, Fixed extent) {
    return {random.between(-extent, extent), random.between(-extent, extent),
            random.between(-extent, extent)};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(track_queries)

BOOST_AUTO_TEST_CASE(the_index_misses_no_triangle_of_any_size) {
    Random random{1};
    std::vector<Corners> triangles;
    for (int i = 0; i < 600; ++i) {
        const Vec3 centre = random_point(random, i % 2 == 0 ? 20_fx : 8000_fx);
        const Fixed size = i % 100 == 1 ? 8000_fx : i % 4 == 0 ? 0.3_fx : 30_fx;
        const auto corner = [&] { return Point::nearest(centre + random_point(random, size)); };
        triangles.push_back({corner(), corner(), corner()});
    }
    const CellIndex index = CellIndex::build(triangles, {.reach = 1.5_fx, .cell_bits_min = 13}).value();
    int missed = 0;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        for (int sample = 0; sample < 30; ++sample) {
            const auto& [a, b, c] = triangles[i];
            const Vec3 inside = lerp(lerp(a.position(), b.position(), random.between(0_fx, 1_fx)),
                                     c.position(), sample % 2 == 0 ? 0_fx : random.between(0_fx, 1_fx));
            const Point near = Point::nearest(
                inside + at_height(direction(Angle::from_turns(random.between(0_fx, 1_fx))) * 1.5_fx, {}));
            missed += std::ranges::binary_search(index.near(near.x, near.z), i) ? 0 : 1;
        }
    }
    BOOST_TEST(missed == 0);
}

BOOST_AUTO_TEST_CASE(a_probe_tells_a_bridge_from_the_road_under_it) {
    TrackData data = plain_data();
    data.materials.push_back(default_material(Surface::ice));
    add_quad(data, {{{-5_fx, 6_fx, -5_fx}, {5_fx, 6_fx, -5_fx}, {5_fx, 8_fx, 5_fx}, {-5_fx, 8_fx, 5_fx}}}, 1);
    const Track track = must(Track::build(data));

    const Column under = track.floors().probe({1_fx, 1_fx, 0_fx});
    BOOST_TEST(under.floor == 0_fx);
    BOOST_TEST(abs(under.ceiling - 7_fx) < 0.0001_fx);
    const Column over = track.floors().probe({1_fx, 9_fx, 2.5_fx});
    BOOST_TEST(abs(over.floor - 7.5_fx) < 0.0001_fx);
    BOOST_TEST(over.material == 1);
    BOOST_TEST(!track.floors().probe({600_fx, 1_fx, 0_fx}).has_floor());
}

BOOST_AUTO_TEST_CASE(a_cursor_finds_what_a_probe_does_among_layers_that_touch_and_cross) {
    Random random{2};
    std::vector<Facet> facets;
    const auto add_layer = [&](int cells, Fixed side, Vec3 origin, Fixed roughness) {
        const auto corner = [&, seed = random.next()](int x, int z) {
            const Fixed bump = Random{seed, static_cast<std::uint64_t>(x * 100 + z)}.between({}, roughness);
            return Point::nearest(origin + Vec3{side * x, bump, side * z});
        };
        const auto material = static_cast<std::uint16_t>(facets.size());
        for (int i = 0; i < cells * cells; ++i) {
            const int x = i % cells, z = i / cells;
            facets.push_back({{corner(x, z), corner(x + 1, z), corner(x, z + 1)}, material});
            facets.push_back({{corner(x + 1, z + 1), corner(x + 1, z), corner(x, z + 1)}, material});
        }
    };
    add_layer(1, 40_fx, {0_fx, 50_fx, 0_fx}, {});
    add_layer(20, 2_fx, {}, 0.1_fx);
    add_layer(3, 2_fx, {4_fx, 1_fx, 4_fx}, {});
    add_layer(3, 2_fx, {6_fx, 1_fx, 6_fx}, {});
    for (int i = 0; i < 40; ++i) {
        const Fixed height = i % 2 == 0 ? random.between(-0.3_fx, 0.1_fx) : random.between(0_fx, 5_fx);
        add_layer(2, random.between(0.5_fx, 3_fx),
                  {random.between(0_fx, 36_fx), height, random.between(0_fx, 36_fx)}, 0.2_fx);
    }
    const Floors floors = Floors::build(facets).value();

    int wrong = 0;
    int short_cuts = 0;
    for (int walk = 0; walk < 10'000; ++walk) {
        // Any hint will do, even one that names no floor.
        const FloorHint hint{static_cast<std::uint32_t>(random.between(0, 1300))};
        Work work;
        Floors::Cursor cursor{floors, work, hint};
        const Vec3 start{random.between(0_fx, 40_fx), random.between(0_fx, 3_fx),
                         random.between(0_fx, 40_fx)};
        for (int step = 0; step < 6; ++step) {
            Vec3 point = start + random_point(random, 1_fx);
            // Whole metres fall on edges and corners.
            point.x = step % 3 == 0 ? Fixed::whole(point.x.round()) : point.x;
            point.z = step % 2 == 0 ? Fixed::whole(point.z.round()) : point.z;
            const Column walked = cursor.probe(point);
            const Column probed = floors.probe(point);
            const Fixed sight = point.y + Floors::Cursor::ceiling_reach;
            const bool same = walked.floor == probed.floor && walked.material == probed.material &&
                              min(walked.ceiling, sight) == min(probed.ceiling, sight);
            wrong += same ? 0 : 1;
            short_cuts += walked.ceiling == Column::nothing && probed.ceiling != Column::nothing ? 1 : 0;
        }
    }
    BOOST_TEST(wrong == 0);
    BOOST_TEST(short_cuts > 3000);
}

BOOST_AUTO_TEST_CASE(triangles_as_large_as_the_world_are_measured_to_the_millimetre) {
    constexpr Fixed edge = world_extent;
    TrackData data = plain_data();
    data.triangles.clear();
    add_quad(data, {{{-edge, -edge, -edge}, {edge, -edge, -edge}, {edge, edge, edge}, {-edge, edge, edge}}});
    add_quad(data, {{{-edge, -edge, -edge}, {edge, -edge, edge}, {edge, edge, edge}, {-edge, edge, -edge}}});
    const Track track = must(Track::build(data));

    BOOST_TEST(abs(track.floors().probe({-edge, edge + 1_fx, edge}).floor - edge) < 0.001_fx);
    const Vec3 centre{15000.5_fx, 15000_fx, 15000_fx};
    const auto touch = track.walls().deepest_touch(track.walls().near(centre), centre, kart_radius);
    BOOST_REQUIRE(touch);
    BOOST_TEST(std::abs(real(touch->depth) - (0.625 - 0.5 / std::sqrt(2.0))) < 0.001);
}

BOOST_AUTO_TEST_CASE(a_sphere_touches_a_walls_end_but_not_its_plane_beyond) {
    TrackData data = plain_data();
    add_wall(data, {0_fx, 0_fx}, {10_fx, 0_fx});
    const Track track = must(Track::build(data));
    const auto touch_at = [&](Vec3 centre) {
        return track.walls().deepest_touch(track.walls().near(centre), centre, kart_radius);
    };

    const auto corner = touch_at({10.3_fx, 1_fx, 0.4_fx});
    BOOST_REQUIRE(corner);
    BOOST_TEST(abs(corner->depth - 0.125_fx) < 0.0001_fx);
    BOOST_TEST(length(corner->normal - Vec3{0.6_fx, 0_fx, 0.8_fx}) < 0.0001_fx);
    BOOST_TEST(!touch_at({10.5_fx, 1_fx, 0.4_fx}));
}

BOOST_AUTO_TEST_CASE(the_quick_test_for_walls_never_overlooks_one) {
    Random random{3};
    std::vector<Facet> facets;
    for (int i = 0; i < 150; ++i) {
        const Vec3 centre = random_point(random, 15_fx);
        const auto corner = [&] { return Point::nearest(centre + random_point(random, 3_fx)); };
        facets.push_back({{corner(), corner(), corner()}});
    }
    Work work;
    const Walls walls = Walls::build(facets, work).value();
    std::vector<std::uint32_t> all(facets.size());
    std::iota(all.begin(), all.end(), 0U);

    int overlooked = 0;
    int cleared = 0;
    for (int i = 0; i < 2000; ++i) {
        const Vec3 point = random_point(random, 15_fx);
        if (walls.are_beyond_reach(point, work)) {
            ++cleared;
            for (const std::uint32_t& wall : all) {
                overlooked += walls.deepest_touch({&wall, 1}, point, Walls::reach) ? 1 : 0;
            }
        }
    }
    BOOST_TEST(overlooked == 0);
    BOOST_TEST(cleared > 500);
}

BOOST_AUTO_TEST_CASE(a_track_that_breaks_a_limit_is_refused_with_the_reason) {
    const std::vector<std::pair<std::string, std::function<void(TrackData&)>>> faults{
        {"vertex 0 is more than 16 km", [](TrackData& data) { data.vertices[0].x = INT32_MIN; }},
        {"triangle 1 names a vertex", [](TrackData& data) { data.triangles[1].corners[2] = 99999; }},
        {"triangle 0 names a material", [](TrackData& data) { data.triangles[0].material = 1; }},
        {"node 5 is within 5 cm", [](TrackData& data) { data.loop[5] = data.loop[4]; }},
        {"node 2 has a width", [](TrackData& data) { data.loop[2].left = -1_fx; }},
        {"branch 0 must lead", [](TrackData& data) { data.branches.push_back({9, 3, {data.loop[5]}}); }},
        {"0 grid slots", [](TrackData& data) { data.grid.clear(); }},
        {"257 pickups", [](TrackData& data) { data.pickups.resize(257); }},
        {"friction", [](TrackData& data) { data.materials[0].friction = {1, 8}; }},
        {"20,000 in one place", [](TrackData& data) { data.triangles.resize(30'000, data.triangles[5]); }},
        {"gravity", [](TrackData& data) { data.gravity = 0_fx; }},
    };
    for (const auto& [reason, spoil] : faults) {
        TrackData data = ring_data();
        spoil(data);
        const Result<Track> track = Track::build(data);
        BOOST_REQUIRE_MESSAGE(!track, reason);
        BOOST_TEST(track.problem().message.find(reason) != std::string::npos, track.problem().message);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
