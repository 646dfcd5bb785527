#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "tests/client/c/udp_room.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

thread_local bool is_test_thread = false;
/// Makes the next allocation on any other thread fail.
std::atomic<bool> starves_other_thread = false;

}  // namespace

void* operator new(std::size_t size) {
    const bool is_refused = !is_test_thread && starves_other_thread.exchange(false);
    void* const memory = is_refused ? nullptr : std::malloc(size == 0 ? 1 : size);
    if (memory == nullptr) {
        throw std::bad_alloc{};
    }
    return memory;
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

BOOST_AUTO_TEST_SUITE(memory)

BOOST_AUTO_TEST_CASE(an_error_on_the_network_thread_is_the_next_updates_and_the_thread_goes_on) {
    is_test_thread = true;
    UdpRoom room;
    const Session session = room.join();
    room.serve_inputs(5);
    starves_other_thread = true;
    room.serve_until([] { return !starves_other_thread; });
    BOOST_TEST(fails(kartstep_session_update(session.get(), 0), KARTSTEP_ERROR_MEMORY, "memory"));
    room.serve_inputs(20);
    BOOST_TEST(kartstep_session_update(session.get(), 0) == KARTSTEP_OK);
}

BOOST_AUTO_TEST_SUITE_END()
