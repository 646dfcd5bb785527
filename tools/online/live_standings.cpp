#include "tools/online/live_standings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codec/text.hpp"
#include "race/standings.hpp"
#include "report/race_report.hpp"
#include "report/text_table.hpp"

namespace kartstep {
namespace {

constexpr std::uint32_t redraw_ticks = 3;
constexpr std::int64_t line_ticks = std::int64_t{3} * ticks_per_second;
constexpr std::int64_t bar_width = 32;

bool stderr_is_terminal() {
    const char* const kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view{kind} != "dumb");
}

std::int64_t ticks_since_signal(const Race& race, const RaceState& state) {
    return std::int64_t{state.tick} - race.setup().countdown_ticks;
}

/// How much of the race a kart has done, out of `whole`. In an arena that is the time used.
std::int64_t share_done(const Race& race, const RaceState& state, const Standing& standing,
                        std::int64_t whole) {
    if (race.track().data().layout == Layout::arena) {
        return std::clamp<std::int64_t>(
            ticks_since_signal(race, state) * whole / race.setup().time_limit_ticks, 0, whole - 1);
    }
    const std::int64_t metres = race.track().driveline().lap_length().round() * race.setup().laps;
    const std::int64_t share = standing.distance.round() * whole / std::max<std::int64_t>(metres, 1);
    return standing.finished ? whole : std::clamp<std::int64_t>(share, 0, whole - 1);
}

std::string table_text(const Race& race, const RaceState& state, const RaceInfo& info) {
    const std::int64_t ticks = ticks_since_signal(race, state);
    const std::string clock =
        ticks < 0 ? fmt::format("\n  Starting in {}\n", (ticks_per_second - 1 - ticks) / ticks_per_second)
                  : fmt::format("\n  {}\n", clock_text(ticks * 1'000'000 / ticks_per_second));
    std::vector<TableRow> rows;
    for (const Standing& standing : standings(race, state)) {
        const auto done = static_cast<std::size_t>(share_done(race, state, standing, bar_width));
        const Fixed speed = length(state.karts[standing.kart].body.travel) * ticks_per_second;
        // The name is cut, because a line that wraps would not be erased.
        rows.push_back(
            {"", std::to_string(standing.place),
             fmt::format("{:.12}", printable(info.players[standing.kart].name)),
             fmt::format("[{:<{}}]", std::string(done, '=') + (standing.finished ? "" : ">"), bar_width),
             standing.finished ? clock_text(standing.time)
                               : fmt::format("{:>3} km/h", (speed * 3.6_fx).round())});
    }
    return clock + text_table(std::move(rows), ">><");
}

std::string line_text(const Race& race, const RaceState& state, const RaceInfo& info) {
    const std::vector<Standing> table = standings(race, state);
    std::string text = fmt::format("{:>4} s {:>4}% ", ticks_since_signal(race, state) / ticks_per_second,
                                   share_done(race, state, table.front(), 100));
    for (const Standing& standing : std::span{table}.first(std::min<std::size_t>(table.size(), 3))) {
        text += fmt::format("  {}. {} (kart {})", standing.place, printable(info.players[standing.kart].name),
                            standing.kart);
    }
    return text + '\n';
}

/// Moves the cursor up over what was drawn, and erases from there down.
std::string erasure(std::size_t lines) {
    return lines == 0 ? "" : fmt::format("\r\x1b[{}A\x1b[J", lines);
}

}  // namespace

LiveStandings::LiveStandings() : on_terminal_{stderr_is_terminal()} {}

void LiveStandings::show(const Race& race, const RaceState& state, const RaceInfo& info) {
    if (on_terminal_ && state.tick % redraw_ticks == 0) {
        const std::string table = table_text(race, state, info);
        // In one write, so that it does not flicker.
        fmt::print(stderr, "{}{}", erasure(lines_drawn_), table);
        lines_drawn_ = static_cast<std::size_t>(std::ranges::count(table, '\n'));
    } else if (const std::int64_t ticks = ticks_since_signal(race, state);
               !on_terminal_ && ticks > 0 && ticks % line_ticks == 0) {
        fmt::print(stderr, "{}", line_text(race, state, info));
    }
}

void LiveStandings::clear() {
    fmt::print(stderr, "{}\n", erasure(lines_drawn_));
    lines_drawn_ = 0;
}

}  // namespace kartstep
