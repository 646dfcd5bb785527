#include <boost/test/unit_test.hpp>
#include <cstddef>

#include "tests/support/simulation.hpp"
#include "track/dkr/derivation.hpp"

// The triangles that DKR's own collision is given.

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(dkr_terrain)

BOOST_AUTO_TEST_CASE(a_sliver_of_floor_that_rounding_stands_on_edge_is_left_out) {
    // It rises 5 mm in `width`, across the height at which a corner rounds up: half a unit, or 21 mm.
    const auto triangles_with_strip = [](Fixed width) {
        TrackData data = plain_data();
        add_quad(
            data,
            {{{{}, 0.018_fx, {}}, {4_fx, 0.018_fx, {}}, {4_fx, 0.023_fx, width}, {{}, 0.023_fx, width}}});
        Work work;
        return dkr::derive_triangles(must(Track::build(data)), work).size();
    };
    constexpr std::size_t plain = 2;
    BOOST_TEST(triangles_with_strip(0.01_fx) == plain);
    BOOST_TEST(triangles_with_strip(1_fx) == plain + 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
