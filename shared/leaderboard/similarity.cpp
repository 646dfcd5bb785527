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

/// A tick of the original that is close to a move of its stick.
struct Probe {
    int tick = 0;
    int x = 0;
    int x_before = 0;
    int tolerance = 0;

    /// The mean of two ticks will do, since a kart smooths out a stick that zigzags.
    [[nodiscard]] bool agrees_with(const SteeringTrace& run, int at) const {
        if (at < 1 || at >= std::ssize(run)) {
            return false;
        }
        const int error = run.begin()[at] - x;
        return std::abs(error) <= tolerance ||
               std::abs(error + run.begin()[at - 1] - x_before) <= 2 * tolerance_min;
    }
};

std::vector<Probe> probes_in(const SteeringTrace& steering, std::ptrdiff_t ticks_max) {
    const auto ticks = static_cast<int>(std::min(ticks_max, std::ssize(steering)));
    const auto x = steering.begin();
    std::vector<Probe> probes;
    for (int tick = 1, anchor = 0; tick < ticks; ++tick) {
        if (std::abs(x[tick] - anchor) < move_travel) {
            continue;
        }
        anchor = x[tick];
        const int tolerance = std::max(tolerance_min, std::abs(x[tick] - x[tick - 1]) / 4);
        const int first = std::max(tick - move_reach, probes.empty() ? 1 : probes.back().tick + 1);
        for (int near = first; near < std::min(tick + move_reach, ticks); ++near) {
            probes.push_back({near, x[near], x[near - 1], tolerance});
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
double weighted_share(const SteeringTrace& original, const SteeringTrace& run, const auto& weight_of) {
    const std::vector<Probe> probes = probes_in(original, std::ssize(run));
    if (probes.size() < probes_min) {
        return 0;
    }
    const auto longer_by = static_cast<int>(std::ssize(run) - std::ssize(original));
    const int shift_low = std::max(std::min(longer_by, 0) - shift_slack, -shift_max);
    const int shift_high = std::min(std::max(longer_by, 0) + shift_slack, shift_max);
    // For each shift: the most weight so far that is repeated by a match which ends with it.
    std::vector<int> repeated(static_cast<std::size_t>(shift_high - shift_low + 1));
    int best = 0;
    int total = 0;
    for (const Probe& probe : probes) {
        const int weight = weight_of(probe.tick);
        const int after_reshift = best - reshift_cost * full_weight;
        for (int tick = probe.tick + shift_low; int& sum : repeated) {
            sum = std::max(sum, after_reshift) + (probe.agrees_with(run, tick) ? weight : 0);
            best = std::max(best, sum);
            ++tick;
        }
        total += weight;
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
    const double plain = weighted_share(original, run, [](int) { return full_weight; });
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
    return std::min(plain, weighted_share(original, run, [&](int tick) { return weights.begin()[tick]; }));
}

std::vector<Outline> outlines_to_store(const SteeringTrace& steering) {
    std::vector<Window> windows = windows_of(steering);
    std::erase_if(windows, std::not_fn(is_telling));
    const std::size_t count = std::min(windows.size(), stored_outlines_max);
    const auto start_of = [&](std::size_t part) {
        return windows.begin() + static_cast<std::ptrdiff_t>(part * windows.size() / count);
    };
    std::vector<Outline> outlines;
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
