#include <boost/test/unit_test.hpp>

#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "track/walls.hpp"

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(crowded_walls)

BOOST_AUTO_TEST_CASE(the_tree_finds_what_trying_each_wall_in_turn_finds) {
    Random random{1};
    const auto within = [&](Fixed extent) {
        return Vec3{random.between(-extent, extent), random.between(-extent, extent),
                    random.between(-extent, extent)};
    };
    // Every wall has a twin of another material, so that each touch is a tie that the earlier must win.
    std::vector<Facet> facets;
    for (int i = 0; i < 300; ++i) {
        const Vec3 centre = within(3_fx);
        const auto corner = [&] { return Point::nearest(centre + within(i % 50 == 0 ? 9_fx : 0.4_fx)); };
        facets.push_back({{corner(), corner(), corner()}, 0});
        facets.push_back({facets.back().corners, 1});
    }
    Work work;
    const Walls walls = Walls::build(facets, work).value();

    int touches = 0;
    int crossings = 0;
    int wrong = 0;
    for (std::int64_t i = 0; i < cases(1000); ++i) {
        const Vec3 from = within(3_fx);
        const Vec3 to = from + within(0.5_fx);
        const Walls::Candidates all = walls.near(from);
        BOOST_REQUIRE(all.size() > 32);
        Fixed depth = -1_fx;
        bool blocked = false;
        for (std::size_t one = 0; one < all.size(); ++one) {
            const std::optional<WallTouch> touch = walls.deepest_touch(all.subspan(one, 1), to, 0.625_fx);
            depth = std::max(depth, touch ? touch->depth : -1_fx);
            blocked = blocked || walls.blocks(all.subspan(one, 1), from, to, work);
        }
        const WallTouch touch = walls.deepest_touch(all, to, 0.625_fx).value_or(WallTouch{.depth = -1_fx});
        wrong += touch.depth == depth && touch.material == 0 && walls.blocks(all, from, to, work) == blocked
                     ? 0
                     : 1;
        touches += depth >= Fixed{} ? 1 : 0;
        crossings += blocked ? 1 : 0;
    }
    BOOST_TEST(wrong == 0);
    BOOST_TEST(touches > 500);
    BOOST_TEST(crossings > 20);
}

BOOST_AUTO_TEST_CASE(a_way_beside_the_walls_neither_touches_nor_crosses_one) {
    Random random{2};
    const auto within = [&](Vec3 extent) {
        return Vec3{random.between(-extent.x, extent.x), random.between(-extent.y, extent.y),
                    random.between(-extent.z, extent.z)};
    };
    // A rough wall that runs askew, far from the origin.
    const auto place = [&](Fixed aside) {
        const Fixed along = random.between(-20_fx, 20_fx);
        return Vec3{15000_fx + along, {}, along / 2 - 15000_fx} + within({aside, 1_fx, aside});
    };
    std::vector<Facet> facets;
    for (int i = 0; i < 400; ++i) {
        const Vec3 foot = place(0.1_fx);
        facets.push_back({{Point::nearest(foot), Point::nearest(foot + Vec3{0.6_fx, {}, 0.3_fx}),
                           Point::nearest(foot + Vec3{{}, 1_fx, {}} + within({0.05_fx, {}, 0.05_fx}))}});
    }
    Work work;
    const Walls walls = Walls::build(facets, work).value();

    int beside = 0;
    int touching = 0;
    for (std::int64_t i = 0; i < cases(4000); ++i) {
        const Vec3 from = place(1.5_fx);
        const Vec3 to = from + within({0.4_fx, 0.4_fx, 0.4_fx});
        const bool touches = walls.deepest_touch(walls.near(from), to, 0.625_fx) ||
                             walls.blocks(walls.near(from), from, to, work);
        const bool is_beside = walls.are_beside(from, to, 0.625_fx);
        BOOST_REQUIRE(!(touches && is_beside));
        beside += is_beside ? 1 : 0;
        touching += touches ? 1 : 0;
    }
    BOOST_TEST(beside > 400);
    BOOST_TEST(touching > 400);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
