#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/output_file.hpp"
#include "race/game_objects.hpp"
#include "replay/player.hpp"

namespace kartstep {

inline constexpr FileKind telemetry_csv_file{.name = "telemetry as CSV", .mark = "tick,time_s,"};
inline constexpr FileKind telemetry_json_file{.name = "telemetry as JSON", .mark = R"({"tick":)"};

enum class TelemetryFormat : std::uint8_t { csv, json };

enum class TelemetryTable : std::uint8_t {
    karts,    ///< A line for each kart at each tick.
    objects,  ///< For each of the game's objects at each tick.
    events,   ///< For each event.
};

/// A replay as text, made a piece at a time.
class Telemetry {
public:
    /// `player` must outlive it. Karts and objects get lines only at ticks that are multiples of `period`,
    /// and the last.
    Telemetry(ReplayPlayer& player, TelemetryFormat format, std::vector<std::size_t> karts,
              std::uint32_t period, TelemetryTable table = TelemetryTable::karts);

    /// Whole lines, which last until the next call; empty at the end.
    [[nodiscard]] std::string_view next_piece();

private:
    // These call `cell(column, value)` for each column.
    void describe_kart(std::size_t kart, int place, auto&& cell) const;
    void describe_object(const GameObject& object, auto&& cell) const;
    void describe_event(const Event& event, auto&& cell) const;

    /// With the cells that `describe(cell)` gives.
    void add_line(auto&& describe);
    void add_heading();
    void add_karts();
    void add_objects();
    void add_events();
    void note_commands();

    ReplayPlayer* player_;
    TelemetryFormat format_;
    TelemetryTable table_;
    std::vector<std::size_t> karts_;
    std::uint32_t period_;
    std::vector<std::string> drivers_;  ///< By kart, ready quoted.
    std::vector<std::string> vehicles_;
    std::vector<std::string> kinds_;               ///< The names of the rules' kinds, ready quoted.
    std::array<std::string, karts_max> commands_;  ///< The names of each kart's since its last line.
    std::string piece_;
    bool started_ = false;
    bool ended_ = false;
};

}  // namespace kartstep
