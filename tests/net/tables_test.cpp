#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "math/random.hpp"
#include "net/datagram.hpp"
#include "net/id_map.hpp"

using namespace kartstep;

BOOST_AUTO_TEST_SUITE(tables)

BOOST_AUTO_TEST_CASE(an_id_map_agrees_with_a_plain_map) {
    Random random{1};
    // Ids at random collide, as a run of them would not.
    for (const std::size_t id_count : {12U, 300U}) {
        std::vector<std::uint64_t> ids(id_count);
        for (std::uint64_t& id : ids) {
            id = static_cast<std::uint64_t>(random.between(1, 1'000'000'000));
        }
        IdMap<int> map;
        std::map<std::uint64_t, int> expected;
        for (int change = 0; change < 2000; ++change) {
            const std::uint64_t changed = ids[static_cast<std::size_t>(random.between(0, 9999)) % id_count];
            if (random.between(0, 2) == 0) {
                map.erase(changed);
                expected.erase(changed);
            } else {
                map.set(changed, change);
                expected[changed] = change;
            }
            const auto agrees = [&](std::uint64_t id) {
                const int* const value = map.find(id);
                return expected.contains(id) ? value != nullptr && *value == expected[id] : value == nullptr;
            };
            BOOST_REQUIRE(map.size() == expected.size() && agrees(0) && std::ranges::all_of(ids, agrees));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_datagram_queue_keeps_order_and_uses_its_memory_again) {
    DatagramQueue queue;
    for (const Bytes& bytes : {Bytes{1}, Bytes{2, 2}, Bytes{3}}) {
        queue.add().bytes = bytes;
    }
    BOOST_CHECK(queue.take().value().bytes == Bytes{1});
    const std::span<const Datagram> rest = queue.take_all();
    BOOST_REQUIRE(rest.size() == 2U);
    BOOST_CHECK((rest[0].bytes == Bytes{2, 2} && rest[1].bytes == Bytes{3}));
    BOOST_CHECK(queue.empty() && !queue.take() && queue.take_all().empty());

    const std::uint8_t* const second = rest[0].bytes.data();
    queue.add().bytes = {4};
    BOOST_CHECK(queue.add().bytes.data() == second);
}

BOOST_AUTO_TEST_SUITE_END()
