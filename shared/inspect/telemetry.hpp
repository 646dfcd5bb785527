#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/output_file.hpp"
#include "replay/player.hpp"

namespace kartstep {

inline constexpr FileKind telemetry_csv_file{.name = "telemetry as CSV", .mark = "tick,time_s,kart,"};
inline constexpr FileKind telemetry_json_file{.name = "telemetry as JSON", .mark = R"({"tick":0,"time_s":)"};

enum class TelemetryFormat : std::uint8_t { csv, json };

/// A replay as text, a line for each kart at each tick, made a piece at a time.
class Telemetry {
public:
    /// `player` must outlive it. Only ticks that are multiples of `period`, and the last, get lines.
    Telemetry(ReplayPlayer& player, TelemetryFormat format, std::vector<std::size_t> karts,
              std::uint32_t period);

    /// Whole lines, which last until the next call; empty at the end.
    [[nodiscard]] std::string_view next_piece();

private:
    /// Calls `cell(column, value)` for each column.
    void describe_line(std::size_t kart, int place, auto&& cell) const;
    void add_lines();
    void note_commands();

    ReplayPlayer* player_;
    TelemetryFormat format_;
    std::vector<std::size_t> karts_;
    std::uint32_t period_;
    std::vector<std::string> drivers_;  ///< By kart, ready quoted.
    std::vector<std::string> vehicles_;
    std::array<std::string, karts_max> commands_;  ///< The names of each kart's since its last line.
    std::string piece_;
    bool started_ = false;
    bool ended_ = false;
};

}  // namespace kartstep
