#include "tools/online/item_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "tools/online/network_report.hpp"

namespace kartstep {
namespace {

/// Whether `hits` has this one, perhaps moved a little in time.
bool has_hit_like(std::span<const Event> hits, const Event& hit) {
    constexpr std::uint32_t ticks_apart_max = ticks_per_second / 2;
    return std::ranges::any_of(hits, [&](const Event& known) {
        return known.kart == hit.kart && known.value == hit.value && known.other == hit.other &&
               std::max(known.tick, hit.tick) - std::min(known.tick, hit.tick) <= ticks_apart_max;
    });
}

struct DelayCounts {
    std::uint64_t all = 0;
    std::uint64_t next_tick = 0;
    std::uint32_t longest = 0;
};

DelayCounts delay_counts(const ItemFigures& figures) {
    DelayCounts counts;
    for (const auto& [ticks, uses] : figures.delays) {
        counts.all += uses;
        counts.next_tick += ticks == 1 ? uses : 0;
        counts.longest = ticks;
    }
    return counts;
}

}  // namespace

void ItemMeter::look(const Predictor& predictor) {
    const RaceState& state = predictor.predicted();
    const bool stepped = state.tick > std::exchange(tick_, std::max(tick_, state.tick));
    for (const std::uint8_t kart : predictor.karts()) {
        Seat& seat = seats_[kart];
        seat.is_own = true;
        const bool down = state.karts[kart].previous_input.held(button::item);
        if (stepped && down != std::exchange(seat.button_down, down)) {
            seat.button_tick = state.tick - 1;
        }
        const std::uint16_t used = state.karts[kart].tally.items_used;
        if (used > std::exchange(seat.items_used, used)) {
            delays_.push_back(tick_ - seat.button_tick);
        }
    }
}

void ItemMeter::hear(const notice::RaceEvent& notice) {
    if (notice.event.kind != EventKind::hit) {
        return;
    }
    if (notice.certainty == Certainty::confirmed) {
        confirmed_.push_back(notice.event);
    } else if (notice.certainty == Certainty::predicted && !has_hit_like(predicted_, notice.event)) {
        predicted_.push_back(notice.event);
    }
}

void ItemMeter::add_to(ItemFigures& figures) const {
    for (const std::uint32_t ticks : delays_) {
        ++figures.delays[ticks];
    }
    for (const Event& hit : predicted_) {
        ItemFigures::Hits& hits = seats_[hit.kart].is_own ? figures.own_hits : figures.other_hits;
        ++hits.predicted;
        if (!has_hit_like(confirmed_, hit)) {
            ++hits.cancelled;
        } else if (std::ranges::find(confirmed_, hit) == confirmed_.end()) {
            ++hits.retimed;
        }
    }
}

void ItemFigures::set_keys(Json& json) const {
    const DelayCounts counts = delay_counts(*this);
    Json items;
    items.set("shown", counts.all)
        .set("shown_next_tick", counts.next_tick)
        .set("delay_ticks_max", counts.longest);
    const auto hits_json = [](const Hits& hits) {
        Json result;
        result.set("predicted", hits.predicted).set("cancelled", hits.cancelled).set("retimed", hits.retimed);
        return result;
    };
    json.set("own_items", std::move(items))
        .set("local_hits", hits_json(own_hits))
        .set("remote_hits", hits_json(other_hits));
}

std::string ItemFigures::text() const {
    const DelayCounts counts = delay_counts(*this);
    const auto hits_text = [](const Hits& hits) {
        return fmt::format("{} predicted, {} cancelled ({:.1f}%), {} moved to another tick", hits.predicted,
                           hits.cancelled, 100 * share(hits.cancelled, hits.predicted), hits.retimed);
    };
    return fmt::format(
        "Items:   {} of {} showed on the next predicted tick; the slowest on tick {}\n"
        "         hits on one's own kart: {}\n"
        "         hits on another's: {}\n",
        counts.next_tick, counts.all, counts.longest, hits_text(own_hits), hits_text(other_hits));
}

}  // namespace kartstep
