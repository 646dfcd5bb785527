#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kartstep::learning {

/// A start is given in so many parts of a lap.
inline constexpr std::uint16_t lap_parts = 1000;

/// What may differ between the episodes of one environment, besides their seeds. Each takes one of each list.
struct Choices {
    std::vector<std::string> tracks;
    std::vector<std::vector<std::string>> settings;  ///< For each key, texts for `apply_setting`.
    std::vector<std::uint16_t> starts;
};

/// What one episode took.
struct Draw {
    std::string track;
    bool track_was_asked = false;  ///< By a reset, so it need not be among the environment's own.
    std::vector<std::string> settings;
    std::uint16_t start = 0;  ///< How far along the lap the karts are moved at the signal, in `lap_parts`.
};

}  // namespace kartstep::learning
