#include "track/baker/bridges.hpp"

#include <algorithm>

#include "track/baker/checks.hpp"
#include "track/baker/clearance.hpp"

namespace kartstep::baker {
namespace {

/// Metres of air under a new bridge: enough for the usual wall.
constexpr Fixed bridge_air = 4.5_fx;
/// Metres of ramp for each metre of lift. The longer is gentle enough to keep a fast kart on the ground.
constexpr int ramp_ratio = 20;
constexpr int ramp_ratio_min = 4;
constexpr Fixed lift_max = 12_fx;
constexpr std::size_t crossings_max = 64;

/// Sections by number, which may run past either end of the lap.
struct Stretch {
    int first = 0;
    int last = 0;
};

struct Crossing {
    Stretch deck;
    Stretch under;
};

class Bridges {
public:
    Bridges(std::span<Section> sections, bool open)
        : sections_{sections},
          open_{open},
          count_{static_cast<int>(sections.size())},
          levels_(sections.size()) {}

    void run(const CellIndex& index, const CentreLine& centre_line, std::vector<std::string>& notes) {
        std::vector<Crossing> crossings = find_crossings(index);
        for (Crossing& crossing : crossings) {
            choose_deck(crossing);
        }
        std::vector<Fixed> lifts(sections_.size());
        const auto label = [&](Stretch stretch) {
            return point_label(centre_line, at((stretch.first + stretch.last) / 2).point);
        };
        for (const Crossing& crossing : crossings) {
            if (air(crossing) < headroom && lift(crossing, lifts)) {
                notes.push_back(label(crossing.deck) + ": the road crosses the road after " +
                                label(crossing.under) + ", and is lifted onto a bridge");
            }
        }
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            sections_[i].centre.y += lifts[i];
        }
    }

private:
    enum class Level : std::uint8_t { free, deck, under };

    [[nodiscard]] std::size_t wrapped(int i) const {
        return static_cast<std::size_t>(open_ ? std::clamp(i, 0, count_ - 1)
                                              : (i % count_ + count_) % count_);
    }
    [[nodiscard]] const Section& at(int i) const { return sections_[wrapped(i)]; }
    [[nodiscard]] Vec2 plan(int i) const { return flat(at(i).centre); }

    /// Whether the band after section `j` starts and ends on opposite sides of the line of that after `i`.
    [[nodiscard]] bool straddles(int i, int j) const {
        const Vec2 band = plan(i + 1) - plan(i);
        return (cross(band, plan(j) - plan(i)) > Fixed{}) != (cross(band, plan(j + 1) - plan(i)) > Fixed{});
    }

    [[nodiscard]] std::vector<Crossing> find_crossings(const CellIndex& index) const {
        std::vector<Crossing> crossings;
        for (int i = 0; i < count_; ++i) {
            const Point centre = Point::nearest(at(i).centre);
            for (const std::uint32_t candidate : index.near(centre.x, centre.z)) {
                const auto j = static_cast<int>(candidate);
                // A third of the way round to the other stretch, which leaves a third for the ramp.
                const int extent = (open_ ? j - i : std::min(j - i, count_ - (j - i))) / 3;
                if (extent > 1 && crossings.size() < crossings_max && straddles(i, j) && straddles(j, i)) {
                    crossings.push_back({overlap(j, i, extent), overlap(i, j, extent)});
                }
            }
        }
        return crossings;
    }

    /// The sections around `own` that lie over or beside those around `other`.
    [[nodiscard]] Stretch overlap(int own, int other, int extent) const {
        constexpr int extent_max = 100;
        extent = std::min(extent, extent_max);
        const auto is_close = [&](int i) {
            for (int j = other - extent; j <= other + extent; ++j) {
                if (length(plan(i) - plan(j)) < widest_reach(at(i)) + widest_reach(at(j)) + section_spacing) {
                    return true;
                }
            }
            return false;
        };
        Stretch stretch{own, own};
        while (stretch.first > own - extent && is_close(stretch.first)) {
            --stretch.first;
        }
        while (stretch.last < own + extent && is_close(stretch.last)) {
            ++stretch.last;
        }
        return stretch;
    }

    [[nodiscard]] Fixed air(const Crossing& crossing) const {
        Fixed deck = world_extent * 2;
        Fixed under = -deck;
        for (int i = crossing.deck.first; i <= crossing.deck.last; ++i) {
            deck = std::min(deck, at(i).centre.y);
        }
        for (int i = crossing.under.first; i <= crossing.under.last; ++i) {
            under = std::max(under, at(i).centre.y);
        }
        return deck - under;
    }

    /// Metres from a section to the next of a level, going one way, up to the longest ramp.
    [[nodiscard]] Fixed run_to(Level level, int from, int way) const {
        Fixed run;
        for (int i = from; levels_[wrapped(i)] != level && run < lift_max * ramp_ratio; i += way) {
            run += std::max(length(plan(i + way) - plan(i)), node_spacing_min);
        }
        return run;
    }

    /// Metres for the shortest ramp that the crossing would leave between itself and earlier ones.
    [[nodiscard]] Fixed room_for(const Crossing& crossing) const {
        return std::min(
            {run_to(Level::under, crossing.deck.first, -1), run_to(Level::under, crossing.deck.first, 1),
             run_to(Level::under, crossing.deck.last, 1), run_to(Level::deck, crossing.under.first, -1),
             run_to(Level::deck, crossing.under.first, 1), run_to(Level::deck, crossing.under.last, 1)});
    }

    /// The higher stretch goes over; on the level, the one that leaves more room, or else the later.
    void choose_deck(Crossing& crossing) {
        const Crossing other{crossing.under, crossing.deck};
        const Fixed gain = air(other) - air(crossing);
        if (abs(gain) > 1_fx ? gain > Fixed{} : room_for(other) > room_for(crossing)) {
            crossing = other;
        }
        for (const auto& [stretch, level] :
             {std::pair{crossing.deck, Level::deck}, std::pair{crossing.under, Level::under}}) {
            for (int i = stretch.first; i <= stretch.last; ++i) {
                levels_[wrapped(i)] = level;
            }
        }
    }

    /// False if there is no room.
    bool lift(const Crossing& crossing, std::vector<Fixed>& lifts) const {
        const auto [first, last] = crossing.deck;
        const Fixed height = bridge_air - air(crossing);
        const Fixed up = std::min(run_to(Level::under, first, -1), height * ramp_ratio);
        const Fixed down = std::min(run_to(Level::under, last, 1), height * ramp_ratio);
        if (height > lift_max || std::min(up, down) < height * ramp_ratio_min) {
            return false;
        }
        const auto raise = [&](int i, Fixed share) {
            Fixed& lifted = lifts[wrapped(i)];
            lifted = std::max(lifted, height * share * share * (3_fx - share * 2));
        };
        const auto ramp = [&](int from, int way, Fixed run) {
            Fixed left = run;
            for (int i = from; left > Fixed{}; i += way) {
                raise(i, left / run);
                left -= std::max(length(plan(i + way) - plan(i)), node_spacing_min);
            }
        };
        for (int i = first; i <= last; ++i) {
            raise(i, 1_fx);
        }
        ramp(first, -1, up);
        ramp(last, 1, down);
        return true;
    }

    std::span<Section> sections_;
    bool open_;
    int count_;
    std::vector<Level> levels_;
};

}  // namespace

void raise_bridges(const CentreLine& centre_line, std::span<Section> sections,
                   std::vector<std::string>& notes) {
    if (const std::optional<CellIndex> index = index_centres(sections, section_spacing * 3)) {
        Bridges{sections, centre_line.sprint}.run(*index, centre_line, notes);
    }
}

}  // namespace kartstep::baker
