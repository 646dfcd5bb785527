#include "server/host/capacity.hpp"

#include <algorithm>

namespace kartstep {
namespace {

using ReferenceTime = std::chrono::nanoseconds;

// Reference costs, those of a slow machine. They weigh karts against clients, and stand in
// for a measurement until there is one.
constexpr ReferenceTime kart_tick_cost{3'500};
constexpr ReferenceTime datagram_cost{12'300};  ///< To send one, and to read the client's.

constexpr Duration cost_window = std::chrono::milliseconds{250};
/// Below this share of a processor, a thread's time is mostly waking, and says too much about its work.
constexpr std::int64_t telling_percent = 10;
/// About one room of eight in a window. Dividing by less would blame a few datagrams for all else.
constexpr ReferenceTime window_work_min = std::chrono::milliseconds{1};

}  // namespace

Capacity::Capacity(Instant now, std::uint8_t stride_limit)
    : stride_limit_{std::max<std::int64_t>(stride_limit, 1)}, window_start_{now} {}

void Capacity::note_work(Instant start, Instant end, const Totals& totals) {
    worked_ += end - start;
    if (end - window_start_ < cost_window) {
        return;
    }
    measure(end - window_start_,
            {totals.processor_time - totals_.processor_time, totals.kart_ticks - totals_.kart_ticks,
             totals.datagrams_sent - totals_.datagrams_sent});
    window_start_ = end;
    worked_ = {};
    totals_ = totals;
}

void Capacity::measure(Duration elapsed, const Totals& done) {
    const ReferenceTime work = kart_tick_cost * static_cast<std::int64_t>(done.kart_ticks) +
                               datagram_cost * static_cast<std::int64_t>(done.datagrams_sent);
    // Time in which the thread was kept from a processor counts only if it has real work. So a neighbour
    // lowers what a busy thread takes, and cannot make an idle one refuse.
    const bool is_telling = 100 * done.processor_time >= telling_percent * elapsed;
    if (done.kart_ticks == 0 || (!is_telling && work < window_work_min)) {
        return;
    }
    costs_[oldest_cost_] = is_telling
                               ? 100 * worked_ / std::max(work, window_work_min)
                               : std::min<std::int64_t>(cost_percent_, 100 * done.processor_time / work);
    oldest_cost_ = (oldest_cost_ + 1) % costs_.size();
    auto sorted = costs_;
    std::ranges::sort(sorted);
    cost_percent_ = sorted[sorted.size() / 2];
}

void Capacity::plan_for(const Workload& workload) {
    // A strict room that runs faster than the clock only uses time that is spare.
    const ReferenceTime each_tick = kart_tick_cost * workload.karts +
                                    datagram_cost * workload.clients / stride_limit_ +
                                    datagram_cost * workload.strict_clients;
    load_percent_ = cost_percent_ * each_tick / tick_period;
    is_full_ = load_percent_ >= (is_full_ ? free_percent : full_percent);
}

}  // namespace kartstep
