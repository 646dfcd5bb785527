#include "track/work.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <numeric>
#include <utility>
#include <vector>

#include "codec/track_codec.hpp"
#include "tests/race/hostile_tracks.hpp"
#include "track/box_tree.hpp"

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(counted_work)

BOOST_AUTO_TEST_CASE(the_count_is_the_time_or_the_most_memory_held_at_once) {
    Work work{100 * Work::per_byte};
    BOOST_TEST(work.spend_memory(10, 8));
    work.free_memory(5, 8);
    BOOST_TEST(work.spend(7));
    BOOST_TEST(work.units() == 80 * Work::per_byte);
    BOOST_TEST(work.spend_memory(60, 1));
    BOOST_TEST(work.spend(work.limit() - 7));
    BOOST_TEST(!Work{work}.spend(1));
    BOOST_TEST(!Work{work}.spend_memory(1, 1));
}

BOOST_AUTO_TEST_CASE(a_track_builds_with_exactly_the_limits_from_its_cost_up) {
    const TrackData data = with_scattered(300, {20_fx, 3_fx, 20_fx}, {4_fx, 2_fx, 4_fx});
    const Bytes baked = encode_track(data);
    const std::uint64_t cost = must(Track::build(data)).build_work();
    // Many limits, so that building gives up in each of its parts.
    std::vector<std::uint64_t> limits{cost - 1};
    for (std::uint64_t share = 0; share <= 41; ++share) {
        limits.push_back(cost * share / 40);
    }
    for (const std::uint64_t limit : limits) {
        Work loading{limit};
        Work decoding{limit};
        BOOST_TEST(!!load_track(data, &loading) == (limit >= cost));
        const Result<LoadedTrack> decoded = decode_track(baked, {}, &decoding);
        BOOST_TEST(!!decoded == (limit >= cost));
        BOOST_TEST(loading.is_over_limit() == (limit < cost));
        BOOST_TEST(decoding.is_over_limit() == (limit < cost));
        if (decoded) {
            BOOST_TEST(decoded->track->build_work() == cost);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_track_is_not_over_the_limit) {
    TrackData data = ring_data();
    data.triangles[0].material = 9;
    Work work{track_work_default};
    BOOST_TEST(!decode_track(encode_track(data), {}, &work));
    BOOST_TEST(!work.is_over_limit());
}

BOOST_AUTO_TEST_CASE(a_padded_file_is_refused_by_its_size) {
    Bytes baked = encode_track(ring_data());
    const std::uint64_t limit = must(decode_track(baked)).track->build_work();
    baked.resize(static_cast<std::size_t>(baked_track_bytes_within(limit)));
    Work enough{limit};
    BOOST_TEST(!!decode_track(baked, {}, &enough));
    baked.emplace_back();
    Work work{limit};
    BOOST_TEST(!decode_track(baked, {}, &work));
    BOOST_TEST(work.is_over_limit());
}

BOOST_AUTO_TEST_CASE(building_a_hostile_track_stops_soon_after_the_limit) {
    for (const auto& [name, make, count] : costly_to_build) {
        Work work{track_work_default};
        BOOST_TEST(!Track::build(make(count), &work), name);
        BOOST_TEST(work.is_over_limit(), name);
        // The count includes the step that was refused, which may be a large allocation.
        BOOST_TEST(work.units() < track_work_default / 2 * 3, name);
    }
}

BOOST_AUTO_TEST_CASE(a_tick_on_a_hostile_track_is_over_the_budget) {
    const auto tick_work = [](TrackData data) {
        Simulation simulation = alone_on(std::move(data));
        simulation.step({});
        return simulation.latest.work();
    };
    for (const auto& [name, make, count] : costly_to_race) {
        BOOST_TEST(tick_work(make(1)) < kart_tick_work_default / 100, name);
        BOOST_TEST(tick_work(make(count)) > kart_tick_work_default, name);
    }
}

BOOST_AUTO_TEST_CASE(each_pickup_in_reach_counts) {
    const auto tick_work = [](std::size_t pickups) {
        TrackData data = plain_data();
        data.pickups.assign(pickups, {Point::nearest({5_fx, {}, {}})});
        Simulation simulation = alone_on(data);
        simulation.step({});
        return simulation.latest.work();
    };
    BOOST_TEST(tick_work(pickups_max) >= tick_work(0) + pickups_max);
}

BOOST_AUTO_TEST_CASE(a_box_tree_does_not_depend_on_how_equals_were_ordered) {
    // Only five places, so nearly every comparison is a tie.
    std::vector<Facet> facets;
    for (std::int32_t i = 0; i < 200; ++i) {
        const std::int32_t x = i % 5 * 1000;
        facets.push_back({{{{x, 0, 0}, {x, 500, 0}, {x, 0, 500}}}});
    }
    std::vector<std::uint32_t> chosen(facets.size());
    std::iota(chosen.begin(), chosen.end(), 0U);
    const auto visits = [&] {
        std::vector<std::uint32_t> order;
        BoxTree{facets, chosen}.search({}, 1500, [&](std::uint32_t index) {
            order.push_back(index);
            return 1500;
        });
        return order;
    };
    const std::vector<std::uint32_t> forward = visits();
    std::ranges::reverse(chosen);
    BOOST_TEST(forward.size() >= 80U);
    BOOST_TEST(visits() == forward);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
