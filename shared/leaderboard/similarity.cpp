#include "leaderboard/similarity.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

namespace kartstep {
namespace {

/// The stick makes a move each time that it has gone this far, of the 127 to full lock.
constexpr int move_travel = 16;
/// Ticks before and after a move that are compared.
constexpr int move_reach = 2;
/// The same, for whether the stick is held.
constexpr int range_reach = 4;
/// A move of this much at once is a key's, and may come a tick early or late.
constexpr int key_travel = 96;
/// How far a repeated tick may be off: this, or a quarter of the move's size.
constexpr int tolerance_min = 4;
/// Fewer could agree by chance. Of more, an even sample is taken.
constexpr std::size_t probes_min = 48;
constexpr std::size_t probes_max = 1024;
/// Ticks by which a copy may be shifted, beyond the difference in length, and in all.
constexpr int shift_slack = 2 * ticks_per_second;
constexpr int shift_max = 30 * ticks_per_second;
/// What it costs, in probes, to go on with another shift. Any two runs would agree if that were free.
constexpr int reshift_cost = 6;
/// So many ticks in a row that another driver has too are a common stretch, whose probes weigh 1.
constexpr std::size_t common_ticks_min = 12;
constexpr int full_weight = 32;

/// An outline has the stick's level at this many ticks. They are far apart, so that changes which come in
/// bunches spoil no more outlines than scattered ones do.
constexpr std::size_t outline_samples = 16;
constexpr std::size_t outline_stride = 5;
constexpr int level_width = 32;
/// A duller outline is one that any driver would have.
constexpr int level_changes_min = 5;
/// From the nearest border between levels. Dither seldom reaches further.
constexpr int margin_enough = 4;
constexpr std::size_t stored_outlines_max = 32;

/// Steering, with how far the stick ranges round each tick, up to `move_travel`.
struct RangedSteering {
    explicit RangedSteering(const SteeringTrace& steering) : x(steering.begin(), steering.end()) {
        for (std::ptrdiff_t tick = 0; tick < std::ssize(x); ++tick) {
            const auto [low, high] =
                std::minmax_element(x.begin() + std::max<std::ptrdiff_t>(tick - range_reach, 0),
                                    x.begin() + std::min(tick + range_reach + 1, std::ssize(x)));
            range.push_back(std::min(*high - *low, move_travel));
        }
    }

    std::vector<int> x;
    std::vector<int> range;
};

/// A tick of the original that is close to a move of its stick.
struct Probe {
    int tick = 0;
    int x = 0;
    int x_before = 0;
    int tolerance = 0;
    int range = 0;
    bool is_at_key = false;

    /// 2 if `run` repeats it at that tick, 1 if its key is a tick off, and else 0.
    [[nodiscard]] int halves_in(const RangedSteering& run, int at) const {
        // A held stick repeats nothing, however near it is.
        if (at < 1 || at + 1 >= std::ssize(run.x) || 2 * run.range.begin()[at] < range) {
            return 0;
        }
        const auto there = run.x.begin() + at;
        const auto is_near = [&](int value) { return std::abs(value - x) <= tolerance; };
        // The mean of two ticks will do, since a kart smooths out a stick that zigzags.
        if (is_near(there[0]) || std::abs(there[0] + there[-1] - x - x_before) <= 2 * tolerance_min) {
            return 2;
        }
        return is_at_key && (is_near(there[-1]) || is_near(there[1])) ? 1 : 0;
    }
};

std::vector<Probe> probes_in(const RangedSteering& original, std::ptrdiff_t ticks_max) {
    const auto ticks = static_cast<int>(std::min(ticks_max, std::ssize(original.x))) - 1;
    const auto x = original.x.begin();
    std::vector<Probe> probes;
    for (int tick = 1, anchor = 0; tick < ticks; ++tick) {
        // It must stay for two ticks, so a zigzag is no move.
        const auto [low, high] = std::minmax(x[tick], x[tick + 1]);
        if (low - anchor < move_travel && anchor - high < move_travel) {
            continue;
        }
        anchor = x[tick];
        const int jump = std::abs(x[tick] - x[tick - 1]);
        const int first = std::max(tick - move_reach, probes.empty() ? 1 : probes.back().tick + 1);
        for (int near = first; near < std::min(tick + move_reach, ticks); ++near) {
            probes.push_back({near, x[near], x[near - 1], std::max(tolerance_min, jump / 4),
                              original.range.begin()[near], jump >= key_travel});
        }
    }
    const std::size_t kept = std::min(probes.size(), probes_max);
    for (std::size_t i = 0; i < kept; ++i) {
        probes[i] = probes[i * probes.size() / kept];
    }
    probes.resize(kept);
    return probes;
}

/// `weight_of` takes a tick of the original.
double weighted_share(const RangedSteering& original, const RangedSteering& run, const auto& weight_of) {
    const std::vector<Probe> probes = probes_in(original, std::ssize(run.x));
    if (probes.size() < probes_min) {
        return 0;
    }
    const auto longer_by = static_cast<int>(std::ssize(run.x) - std::ssize(original.x));
    const int shift_low = std::max(std::min(longer_by, 0) - shift_slack, -shift_max);
    const int shift_high = std::min(std::max(longer_by, 0) + shift_slack, shift_max);
    // For each shift: the most weight so far, in halves, that is repeated by a match which ends with it.
    std::vector<int> repeated(static_cast<std::size_t>(shift_high - shift_low + 1));
    int best = 0;
    int total = 0;
    for (const Probe& probe : probes) {
        const int weight = weight_of(probe.tick);
        const int after_reshift = best - 2 * reshift_cost * full_weight;
        for (int tick = probe.tick + shift_low; int& sum : repeated) {
            sum = std::max(sum, after_reshift) + probe.halves_in(run, tick) * weight;
            best = std::max(best, sum);
            ++tick;
        }
        total += 2 * weight;
    }
    return best / static_cast<double>(total);
}

/// For each tick, whether it is in a common stretch of the two.
std::vector<bool> shared_stretches(const SteeringTrace& first, const SteeringTrace& second) {
    std::vector<bool> shared(first.size());
    for (std::size_t tick = 0, length = 0; tick < std::min(first.size(), second.size()); ++tick) {
        length = std::abs(first[tick] - second[tick]) <= tolerance_min ? length + 1 : 0;
        if (length >= common_ticks_min) {
            const std::size_t fresh = length == common_ticks_min ? length : 1;
            std::fill_n(shared.begin() + static_cast<std::ptrdiff_t>(tick + 1 - fresh), fresh, true);
        }
    }
    return shared;
}

struct Window {
    Outline outline = 0;
    int level_changes = 0;
    int risk = 0;  ///< Of a dithered stick changing the outline.
};

/// One for each tick at which there is room for it. A median of three takes out single changed ticks, and a
/// mean of two a zigzag.
std::vector<Window> windows_of(const SteeringTrace& steering) {
    constexpr int levels = 256 / level_width + 1;
    std::vector<std::pair<int, int>> samples;
    const auto median_to = [&](std::size_t tick) {
        const auto [low, high] = std::minmax(steering[tick - 2], steering[tick - 1]);
        return std::clamp(steering[tick], low, high);
    };
    for (std::size_t tick = 3; tick < steering.size(); ++tick) {
        const int raised = (median_to(tick - 1) + median_to(tick) + 256 + level_width) / 2;
        const int margin = std::min(raised % level_width, level_width - 1 - raised % level_width);
        samples.emplace_back(raised / level_width, std::max(margin_enough - margin, 0));
    }
    std::vector<Window> windows;
    for (std::size_t first = 0; first + (outline_samples - 1) * outline_stride < samples.size(); ++first) {
        Window& window = windows.emplace_back();
        int before = samples[first].first;
        for (std::size_t i = 0; i < outline_samples; ++i) {
            const auto [level, risk] = samples[first + i * outline_stride];
            window.outline = window.outline * levels + static_cast<Outline>(level);
            window.level_changes += std::exchange(before, level) != level ? 1 : 0;
            window.risk += risk * risk;
        }
    }
    return windows;
}

bool is_telling(const Window& window) {
    return window.level_changes >= level_changes_min;
}

std::vector<Outline> each_once(std::vector<Outline> outlines) {
    std::ranges::sort(outlines);
    outlines.erase(std::ranges::unique(outlines).begin(), outlines.end());
    return outlines;
}

}  // namespace

double repeated_share(const SteeringTrace& original, const SteeringTrace& run,
                      std::span<const SteeringTrace* const> others) {
    const RangedSteering first{original};
    const RangedSteering second{run};
    const double plain = weighted_share(first, second, [](int) { return full_weight; });
    if (plain < near_copy_share) {
        return plain;
    }
    std::vector<int> weights(original.size(), full_weight);
    for (const SteeringTrace* const other : others) {
        const std::vector<bool> shared = shared_stretches(original, *other);
        for (std::size_t tick = 0; tick < weights.size(); ++tick) {
            weights[tick] = shared[tick] ? 1 : weights[tick];
        }
    }
    return std::min(plain, weighted_share(first, second, [&](int tick) { return weights.begin()[tick]; }));
}

std::vector<Outline> outlines_to_store(const SteeringTrace& steering) {
    std::vector<Window> windows = windows_of(steering);
    std::erase_if(windows, std::not_fn(is_telling));
    const std::size_t count = std::min(windows.size(), stored_outlines_max);
    const auto start_of = [&](std::size_t part) {
        return windows.begin() + static_cast<std::ptrdiff_t>(part * windows.size() / count);
    };
    std::vector<Outline> outlines;
    outlines.reserve(count);
    for (std::size_t part = 0; part < count; ++part) {
        outlines.push_back(
            std::ranges::min_element(start_of(part), start_of(part + 1), {}, [](const Window& window) {
                return std::pair{window.risk, -window.level_changes};
            })->outline);
    }
    return each_once(std::move(outlines));
}

std::vector<Outline> outlines_to_seek(const SteeringTrace& steering) {
    std::vector<Outline> outlines;
    for (const Window& window : windows_of(steering)) {
        if (is_telling(window)) {
            outlines.push_back(window.outline);
        }
    }
    return each_once(std::move(outlines));
}

}  // namespace kartstep
