#include "base/hints.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace kartstep {
namespace {

/// Names for one thing that share no spelling.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> synonyms{
    {{"players", "seats"}, {"set", "settings"}, {"mass", "weight"}, {"map", "track"}}};

/// In lower case, split at everything but ASCII letters and digits.
std::vector<std::string> words_in(std::string_view name) {
    std::vector<std::string> words(1);
    for (const char letter : name) {
        if (letter >= 'A' && letter <= 'Z') {
            words.back() += static_cast<char>(letter - 'A' + 'a');
        } else if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            words.back() += letter;
        } else {
            words.emplace_back();
        }
    }
    std::erase(words, "");
    return words;
}

/// Letters added, dropped, changed, or swapped with a neighbour.
std::size_t typos_between(std::string_view from, std::string_view to) {
    std::vector<std::vector<std::size_t>> costs(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    std::iota(costs[0].begin(), costs[0].end(), std::size_t{0});
    for (std::size_t i = 1; i <= from.size(); ++i) {
        costs[i][0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t changed = costs[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
            costs[i][j] = std::min({changed, costs[i - 1][j] + 1, costs[i][j - 1] + 1});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                costs[i][j] = std::min(costs[i][j], costs[i - 2][j - 2] + 1);
            }
        }
    }
    return costs[from.size()][to.size()];
}

/// Lower is likelier: first misspellings, then names that only add or drop words, as `seed_is_fixed` does to
/// `fixed_seed`. Empty if it is neither.
std::optional<std::pair<int, std::size_t>> unlikeness(std::string_view name, std::string_view candidate) {
    std::vector<std::string> given = words_in(name);
    std::vector<std::string> known = words_in(candidate);
    const std::string given_letters = std::accumulate(given.begin(), given.end(), std::string{});
    const std::string known_letters = std::accumulate(known.begin(), known.end(), std::string{});
    const bool same_meaning = std::ranges::any_of(synonyms, [&](const auto& pair) {
        return (pair.first == given_letters && pair.second == known_letters) ||
               (pair.second == given_letters && pair.first == known_letters);
    });
    const std::size_t typos = same_meaning ? 0 : typos_between(given_letters, known_letters);
    const std::size_t letters = std::max(given_letters.size(), known_letters.size());
    if (typos <= std::min<std::size_t>((letters + 1) / 4, 2)) {
        return std::pair{0, typos};
    }
    std::ranges::sort(given);
    std::ranges::sort(known);
    if (!given.empty() && !known.empty() &&
        (std::ranges::includes(known, given) || std::ranges::includes(given, known))) {
        return std::pair{known.size() >= given.size() ? 1 : 2,
                         std::max(given.size(), known.size()) - std::min(given.size(), known.size())};
    }
    return std::nullopt;
}

}  // namespace

std::string hint_for(std::string_view name, std::span<const std::string> known) {
    constexpr std::size_t compared_bytes_max = 128;
    std::optional<std::pair<int, std::size_t>> least;
    std::vector<std::string_view> nearest;
    for (const std::string& candidate : known) {
        const auto found = unlikeness(name.substr(0, compared_bytes_max), candidate);
        if (found && (!least || *found < *least)) {
            least = found;
            nearest.clear();
        }
        if (found && found == least && std::ranges::count(nearest, candidate) == 0) {
            nearest.emplace_back(candidate);
        }
    }
    if (nearest.size() == 1) {
        return "; the nearest is '" + std::string{nearest[0]} + "'";
    }
    return nearest.size() == 2
               ? "; the nearest are '" + std::string{nearest[0]} + "' and '" + std::string{nearest[1]} + "'"
               : "";
}

}  // namespace kartstep
