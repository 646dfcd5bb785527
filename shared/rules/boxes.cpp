#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "race/classic_rules.hpp"
#include "rules/file_rules.hpp"

// Boxes and bananas, and the draw.

namespace kartstep {
namespace {

/// Units of work to try whether a kart passed a spot.
constexpr std::uint64_t spot_work = 15;
constexpr std::uint32_t banana_return_ticks = 2 * ticks_per_second;
/// Metres between the boxes of a row, so that a kart that drives through it takes one.
constexpr Fixed row_box_gap = 4.6_fx;
constexpr std::int64_t row_boxes_max = 6;
/// Metres from a box within which a banana gets no row.
constexpr Fixed row_gap_min = 30_fx;
/// Metres of the course for each row, on a track that has no pickups.
constexpr Fixed row_gap_usual = 200_fx;
/// A banana's row costs a search of the whole driveline.
constexpr std::int64_t added_rows_max = 16;

/// Ground for boxes across the road, `along` metres into a segment.
std::vector<Vec3> row_across(const Track& track, const Segment& segment, Fixed along) {
    const Fixed usable = max(segment.left + segment.right - 1_fx, Fixed{});
    const std::int64_t count = std::min<std::int64_t>((usable / row_box_gap).floor() + 1, row_boxes_max);
    std::vector<Vec3> row;
    for (std::int64_t i = 0; i < count; ++i) {
        const Fixed right = (segment.right - segment.left + row_box_gap * (2 * i + 1 - count)) / 2;
        Segment lane = segment;
        // Raised, since the high side of a bank is well over the driveline.
        lane.start = segment.start + at_height(right_of(segment.direction) * right, 2_fx);
        if (const std::optional<Vec3> ground = track.ground_at(lane, along)) {
            row.push_back(*ground);
        }
    }
    return row;
}

/// Where the main road is nearest to `point`.
std::vector<Vec3> row_beside(const Track& track, Vec3 point) {
    const Segment& segment = track.driveline().segments()[track.driveline().starting_place(point).segment];
    return row_across(track, segment,
                      clamp(project(flat(point - segment.start), segment.direction), {}, segment.length));
}

/// Ground for boxes on a track that has no place for any: even rows, or an arena's spawn points.
std::vector<Vec3> places_on_bare(const Track& track) {
    std::vector<Vec3> places;
    if (track.data().layout == Layout::arena) {
        for (const auto& slot : track.data().grid) {
            places.push_back(slot.ground.position());
        }
        return places;
    }
    const Driveline& driveline = track.driveline();
    const std::int64_t rows =
        std::clamp<std::int64_t>((driveline.lap_length() / row_gap_usual).floor(), 2, added_rows_max);
    for (std::int64_t row = 0; row < rows; ++row) {
        const auto [place, along] = driveline.place_at(driveline.lap_length() * (2 * row + 1) / (2 * rows));
        const std::vector<Vec3> across = row_across(track, driveline.segments()[place.segment], along);
        places.insert(places.end(), across.begin(), across.end());
    }
    return places;
}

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
    const auto add_box = [&](Vec3 ground, std::size_t number) {
        if (!file_.boxes.empty()) {
            spots_.push_back({ground, static_cast<std::uint8_t>(boxes++ % file_.boxes.size()),
                              static_cast<std::uint16_t>(number)});
        }
    };
    for (const Marker& marker : track.markers) {
        if (marker.name == "itembox") {
            add_box(marker.position.position(), boxes);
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
            add_box(pickup.ground.position(), i);
        }
    }
    const bool may_add = !has_own_boxes && race.setup().pickups[static_cast<std::size_t>(PickupKind::boost)];
    if (may_add && track.pickups.empty()) {
        for (const Vec3 ground : places_on_bare(race.track())) {
            add_box(ground, boxes);
        }
    } else if (may_add && file_.boxes.size() > 1 && track.layout != Layout::arena) {
        // Bananas that stay would leave too few pickups to go round several kinds of box.
        std::int64_t rows = 0;
        for (std::size_t i = 0, at_pickups = spots_.size(); i < at_pickups && rows < added_rows_max; ++i) {
            const Spot origin = spots_[i];
            const auto is_near_box = [&](const Spot& spot) {
                return spot.box != nobody &&
                       squared_length(spot.ground - origin.ground) < squared_length({row_gap_min, {}, {}});
            };
            if (std::ranges::any_of(spots_, is_near_box)) {
                continue;
            }
            ++rows;
            for (const Vec3 ground : row_beside(race.track(), origin.ground)) {
                add_box(ground, origin.number);
            }
        }
        // Rows give way, so that they never have a race refused.
        spots_.resize(std::min(spots_.size(), FileState::spots_max));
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
