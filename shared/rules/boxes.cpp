#include <algorithm>
#include <numeric>

#include "race/classic_rules.hpp"
#include "rules/file_rules.hpp"

// Boxes and bananas, and the draw.

namespace kartstep {
namespace {

/// Units of work to try whether a kart passed a spot.
constexpr std::uint64_t spot_work = 15;
constexpr std::uint32_t banana_return_ticks = 2 * ticks_per_second;

/// `behind` is 0 for the leader and 1 for the last kart.
Fixed weight_of(const DrawSpec& draw, Fixed behind) {
    const Fixed middle = Fixed::whole(draw.middle);
    return behind < 0.5_fx ? lerp(Fixed::whole(draw.first), middle, behind * 2)
                           : lerp(middle, Fixed::whole(draw.last), behind * 2 - 1_fx);
}

}  // namespace

void FileRules::place_spots(const Race& race) {
    const TrackData& track = race.track().data();
    std::size_t boxes = 0;
    const auto add_box = [&](Point ground, std::size_t number) {
        if (!file_.boxes.empty()) {
            spots_.push_back({ground.position(), static_cast<std::uint8_t>(boxes++ % file_.boxes.size()),
                              static_cast<std::uint16_t>(number)});
        }
    };
    for (const Marker& marker : track.markers) {
        if (marker.name == "itembox") {
            add_box(marker.position, boxes);
        }
    }
    const bool has_own_boxes = boxes != 0;
    for (std::size_t i = 0; i < track.pickups.size(); ++i) {
        const Pickup& pickup = track.pickups[i];
        if (!race.setup().pickups[static_cast<std::size_t>(pickup.kind)]) {
            continue;
        }
        if (file_.bananas && pickup.kind == PickupKind::banana) {
            spots_.push_back({.ground = pickup.ground.position(), .number = static_cast<std::uint16_t>(i)});
        } else if (!has_own_boxes) {
            add_box(pickup.ground, i);
        }
    }
    std::ranges::stable_sort(spots_, {}, [](const Spot& spot) { return spot.ground.x; });
}

std::span<const FileRules::Spot> FileRules::spots_across(Fixed low_x, Fixed high_x) const {
    const auto first =
        std::ranges::lower_bound(spots_, low_x, {}, [](const Spot& spot) { return spot.ground.x; });
    return {first,
            std::find_if(first, spots_.end(), [&](const Spot& spot) { return spot.ground.x > high_x; })};
}

void FileRules::meet_spots(RulesContext& context, std::size_t kart) const {
    FileState& state = state_of(context);
    const Body& body = context.kart(kart).body;
    const std::uint32_t tick = context.state().tick;
    const Fixed reach = pickup_radius + abs(body.travel.x);
    for (const Spot& spot : spots_across(body.position.x - reach, body.position.x + reach)) {
        context.work().add(spot_work);
        const auto index = static_cast<std::size_t>(&spot - spots_.data());
        if (!passed_over(body, spot.ground, pickup_radius)) {
            continue;
        }
        const bool is_banana = spot.box == nobody;
        const bool levels = !is_banana && file_.boxes[spot.box].levels;
        const std::uint32_t away =
            is_banana ? banana_return_ticks : ticks_in(file_.boxes[spot.box].return_seconds);
        // A box that levels waits until every kart has left it, or one would take it again and again.
        const std::uint32_t back = tick + std::max<std::uint32_t>(away, levels ? 2 : 0);
        if (tick < state.return_ticks[index]) {
            state.return_ticks[index] = levels ? back : state.return_ticks[index];
            continue;
        }
        if (is_banana) {
            context.add_bananas(kart, 1);
        } else if (!take_box(state.hands[kart], spot.box)) {
            continue;
        }
        state.return_ticks[index] = back;
        context.add_event(kart, EventKind::pickup, spot.number);
    }
}

bool FileRules::take_box(Hand& hand, std::size_t box) const {
    if (hand.roulette_ticks > 0) {
        return false;
    }
    if (file_.boxes[box].levels) {
        const std::vector<std::uint8_t>& levels = box_items_[box];
        const auto held = std::ranges::find(levels, hand.item);
        hand.item = held == levels.end() ? levels.front() : *std::min(held + 1, levels.end() - 1);
        hand.count = file_.items[hand.item].count;
        return true;
    }
    if (hand.item < file_.items.size()) {
        return false;
    }
    hand.drawing_from = static_cast<std::uint8_t>(box);
    hand.roulette_ticks = static_cast<std::uint16_t>(std::max<std::uint32_t>(ticks_in(file_.roulette), 1));
    return true;
}

// The draw is made as soon as there is a secret, and shown when the roulette stops. By then a client has
// long had that row, so it predicts the item's use.
void FileRules::run_roulette(RulesContext& context, std::size_t kart) const {
    Hand& hand = state_of(context).hands[kart];
    if (hand.drawing_from < file_.boxes.size() && !file_.boxes[hand.drawing_from].levels) {
        std::optional<Random> random = context.secret_random(static_cast<std::uint32_t>(kart));
        if (!random) {
            hand.roulette_ticks = static_cast<std::uint16_t>(std::max(hand.roulette_ticks - 1, 1));
            return;
        }
        std::int64_t ahead = 0;
        std::int64_t others = 0;
        for (std::size_t other = 0; other < context.race().kart_count(); ++other) {
            if (other != kart && !context.kart(other).tally.eliminated()) {
                ++others;
                ahead += leads(context.race(), context.state(), other, kart) ? 1 : 0;
            }
        }
        const Fixed behind = others == 0 ? Fixed{} : Fixed::ratio(ahead, others);
        const std::vector<DrawSpec>& table = file_.boxes[hand.drawing_from].gives;
        const Fixed total =
            std::accumulate(table.begin(), table.end(), Fixed{},
                            [&](Fixed sum, const DrawSpec& draw) { return sum + weight_of(draw, behind); });
        Fixed left = Fixed::from_raw(random->between(0, total.raw() - 1));
        std::size_t drawn = 0;
        while (drawn + 1 < table.size() && (left -= weight_of(table[drawn], behind)) >= Fixed{}) {
            ++drawn;
        }
        hand.item = box_items_[hand.drawing_from][drawn];
        hand.count = file_.items[hand.item].count;
        hand.drawing_from = nobody;
    }
    if (--hand.roulette_ticks == 0 && hand.item < file_.items.size()) {
        context.add_event(kart, EventKind::item_ready, hand.item);
    }
}

}  // namespace kartstep
