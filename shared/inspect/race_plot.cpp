#include "inspect/race_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "inspect/game_marks.hpp"
#include "inspect/measures.hpp"
#include "inspect/speed_plot.hpp"
#include "inspect/track_map.hpp"
#include "race/rules.hpp"
#include "race/standings.hpp"
#include "report/race_report.hpp"

namespace kartstep {
namespace {

// Pixels.
constexpr double race_page_width = 1240;
constexpr double chart_left = 64;
constexpr double chart_right = race_page_width - 30;
constexpr double chart_height = 220;
constexpr double chart_pitch = chart_height + 84;
constexpr double race_map_top = 70;
constexpr double map_width = 850;
constexpr double race_map_height_max = 680;
constexpr double key_left = map_width + 50;
constexpr double key_row = 34;

/// The charts have a value at this many equal steps.
constexpr std::size_t chart_steps = 570;
/// Lines on the map skip ticks to stay near this, which bounds the picture's size.
constexpr std::size_t map_points_max = 150'000;
constexpr std::size_t key_letters_max = 24;

constexpr std::array<std::string_view, karts_max> kart_colours{
    "#0072b2", "#d55e00", "#009e73", "#c2399b", "#e6a100", "#56b4e9", "#111111", "#7b4fd0",
    "#8c5a2b", "#86b800", "#e0102f", "#00c2b8", "#1b2a8f", "#ff8fb3", "#2f5d1e", "#7d8590"};
constexpr std::string_view quiet_text = "fill:#555;";

std::string kart_stroke(std::size_t kart, double width) {
    return fmt::format("stroke:{};stroke-width:{};stroke-opacity:0.85", kart_colours[kart], width);
}

/// One kart's race, up to its finish or elimination.
struct Run {
    std::vector<std::vector<Pixel>> lines{1};  ///< A respawn starts a new one.
    std::vector<double> times;                 ///< When it first reached each step, from the start line on.
    std::vector<double> speeds;                ///< The mean since the step before.
    std::vector<double> scores;
    double speed_sum = 0;
    int speed_count = 0;

    /// For a tick that went `from` one place on the charts' axis `to` another.
    void pass_steps(double from, double to, const KartState& after, double time, double step) {
        speed_sum += ground_speed(after);
        ++speed_count;
        const std::size_t known = times.size();
        const auto next_step = [&] { return step * static_cast<double>(times.size()); };
        while (times.size() <= chart_steps && next_step() <= to + 1e-6) {
            const double share = to > from ? std::clamp((to - next_step()) / (to - from), 0.0, 1.0) : 0;
            speeds.push_back(times.empty() ? ground_speed(after) : speed_sum / speed_count);
            scores.push_back(after.tally.score);
            times.push_back(time - share / ticks_per_second);
        }
        if (times.size() > known) {
            speed_sum = 0;
            speed_count = 0;
        }
    }
};

bool is_in_arena(const Race& race) {
    return race.track().data().layout == Layout::arena;
}

Pixel pixel_within(const TrackMap& map, Vec3 position) {
    const auto& [low, high] = map.frame();
    const Pixel point = map.pixel(position);
    return {std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
}

/// `extent` is that of the charts' axis: seconds if it goes `by_time`, and otherwise metres.
std::vector<Run> follow_karts(ReplayPlayer& player, const TrackMap& map, double extent, bool by_time,
                              std::vector<GameMark>& marks) {
    const Setup& setup = player.race().setup();
    std::vector<Run> runs(player.race().kart_count());
    const std::size_t stride = player.replay().rows.size() * runs.size() / map_points_max + 1;
    player.seek(setup.countdown_ticks);
    for (RaceState before = player.state(); player.advance(); before = player.state()) {
        const std::uint32_t tick = player.state().tick;
        note_marks(player, marks);
        for (std::size_t kart = 0; kart < runs.size(); ++kart) {
            const KartState& was = before.karts[kart];
            const KartState& now = player.state().karts[kart];
            if (was.is_out()) {
                continue;
            }
            Run& run = runs[kart];
            const auto on_axis = [&](const KartState& state, std::uint32_t at) {
                return by_time ? race_seconds(setup, at) : to_double(state.progress.distance);
            };
            run.pass_steps(on_axis(was, before.tick), on_axis(now, tick), now, race_seconds(setup, tick),
                           extent / chart_steps);
            if (now.progress.respawns != was.progress.respawns && !run.lines.back().empty()) {
                run.lines.emplace_back();
            }
            if (tick % stride == 0) {
                run.lines.back().push_back(pixel_within(map, now.body.position));
            }
        }
    }
    return runs;
}

/// Seconds since the first kart of all came by the same place.
std::vector<double> gaps_of(const Run& run, std::span<const Run> field) {
    std::vector<double> gaps(run.times.size());
    for (const Run& other : field) {
        for (std::size_t i = 0; i < std::min(gaps.size(), other.times.size()); ++i) {
            gaps[i] = std::max(gaps[i], run.times[i] - other.times[i]);
        }
    }
    return gaps;
}

struct KartCurve {
    std::size_t kart = 0;
    std::vector<double> values;
};

/// Something against the distance raced or, in an arena, the time.
struct RaceChart {
    std::string_view title;
    double top = 0;
    bool downward = false;
    Layout layout = Layout::circuit;
    double extent = 1;  ///< Metres or seconds.
    double lap_extent = 1;

    [[nodiscard]] double x_at(double distance) const {
        return std::lerp(chart_left, chart_right, distance / extent);
    }
    [[nodiscard]] double y_at(double share) const {
        return top + chart_height * (downward ? share : 1 - share);
    }

    void draw_axis(Svg& svg) const {
        const double bottom = top + chart_height;
        const double lap_width = x_at(lap_extent) - chart_left;
        for (int lap = 0; lap * lap_extent < extent - 0.01; ++lap) {
            const double start = x_at(lap * lap_extent);
            const double width = std::min(lap_width, chart_right - start);
            svg.rectangle({start, top}, width, chart_height, lap % 2 == 0 ? "fill:#fafafa" : "fill:#eef0f3");
            if (width > 50 && layout == Layout::circuit) {
                svg.text({start + 6, downward ? bottom - 8 : top + 15}, fmt::format("lap {}", lap + 1),
                         "fill:#777;font-size:11px");
            }
        }
        const double step = grid_step(extent);
        for (int i = 0; i * step <= extent; ++i) {
            const double x = x_at(i * step);
            svg.line(std::array{Pixel{x, bottom}, Pixel{x, bottom + 4}}, "stroke:#444");
            svg.text({x, bottom + 18}, fmt::format("{:.7g}", i * step), "text-anchor:middle");
        }
        svg.text({x_at(extent / 2), bottom + 36}, layout == Layout::arena ? "time, s" : "distance raced, m",
                 "fill:#555;text-anchor:middle");
    }

    void draw(Svg& svg, std::span<const KartCurve> curves) const {
        double span = 1;
        double least = 0;
        for (const KartCurve& curve : curves) {
            for (const double value : curve.values) {
                span = std::max(span, value * 1.1);
                least = std::min(least, value * 1.1);
            }
        }
        svg.text({chart_left, top - 10}, title, "font-weight:bold");
        draw_axis(svg);
        const double step = grid_step(span - least);
        const auto y_of = [&](double value) { return y_at((value - least) / (span - least)); };
        for (auto i = static_cast<int>(least / step); i * step <= span; ++i) {
            const double y = y_of(i * step);
            svg.line(std::array{Pixel{chart_left, y}, Pixel{chart_right, y}},
                     i == 0 ? "stroke:#444" : "stroke:#dcdcdc");
            svg.text({chart_left - 8, y + 4}, fmt::format("{:g}", i * step), "text-anchor:end");
        }
        for (const auto& [kart, values] : curves) {
            std::vector<Pixel> points;
            points.reserve(values.size());
            for (const double value : values) {
                points.push_back(
                    {x_at(extent * static_cast<double>(points.size()) / chart_steps), y_of(value)});
            }
            if (!points.empty()) {
                svg.line(points, kart_stroke(kart, downward || curves.size() <= 4 ? 1.6 : 1));
                svg.circle(points.back(), 2.5, fmt::format("fill:{}", kart_colours[kart]));
            }
        }
    }
};

std::string key_result(const ReplayPlayer& player, const Standing& standing, bool by_score) {
    const std::optional<Microseconds> out = elimination_time(player.race(), player.state(), standing.kart);
    if (by_score) {
        return fmt::format("{}score {}", out ? "out, " : "", player.state().karts[standing.kart].tally.score);
    }
    if (out) {
        return "out at " + clock_text(*out);
    }
    if (standing.finished) {
        return clock_text(standing.time);
    }
    return is_in_arena(player.race())
               ? ""
               : fmt::format("{} m", std::max<std::int64_t>(standing.distance.round(), 0));
}

void draw_key(Svg& svg, const ReplayPlayer& player, std::span<const Standing> order, bool by_score) {
    double y = race_map_top + 14;
    for (const Standing& standing : order) {
        const std::string name = driver_name(player.replay(), standing.kart);
        const std::string kart = fmt::format("kart {}", standing.kart);
        const std::string vehicle = shortened(player.race().vehicle(standing.kart).name, key_letters_max);
        svg.text({key_left + 10, y}, std::to_string(standing.place), "text-anchor:end;font-weight:bold");
        svg.rectangle({key_left + 18, y - 10}, 10, 24, fmt::format("fill:{}", kart_colours[standing.kart]));
        svg.text({key_left + 36, y}, name.empty() ? kart : shortened(name, key_letters_max));
        svg.text({key_left + 36, y + 14}, name.empty() ? vehicle : fmt::format("{}, {}", kart, vehicle),
                 "fill:#777;font-size:11px");
        svg.text({chart_right, y}, key_result(player, standing, by_score), "text-anchor:end");
        if (const int team = player.race().setup().karts[standing.kart].team; team != 0) {
            svg.text({chart_right, y + 14}, fmt::format("team {}", team),
                     "fill:#777;font-size:11px;text-anchor:end");
        }
        y += key_row;
    }
}

void draw_heading(Svg& svg, const ReplayPlayer& player) {
    const Race& race = player.race();
    svg.text({24, 32}, shortened(race.track().data().name, 60), "font-size:20px;font-weight:bold");
    const std::int64_t metres = race.track().driveline().lap_length().round();
    std::string facts = is_in_arena(race) ? "an arena"
                        : race.track().data().layout == Layout::sprint
                            ? fmt::format("a sprint of {} m", metres)
                            : fmt::format("{} × {} m", race.setup().laps, metres);
    if (!race.setup().game.is_classic()) {
        facts += ", " + shortened(race.setup().game.name, 32);
    }
    facts += fmt::format(", seed {}", race.setup().seed);
    if (const std::string& id = player.replay().header.occasion.info.race_id; !id.empty()) {
        facts += ", race " + shortened(id, 48);
    }
    if (!player.replay().claim) {
        facts += fmt::format("; incomplete after {} ticks", player.state().tick);
    }
    if (player.first_mismatch()) {
        facts += fmt::format("; NOT the recorded race by tick {}", *player.first_mismatch());
    }
    svg.text({24, 53}, facts, quiet_text);
}

void draw_lines(Svg& svg, const TrackMap& map, std::span<const Run> runs, std::span<const Standing> order) {
    map.draw(svg);
    const auto& [low, high] = map.frame();
    // A veil, so that the lines stand out from the road.
    svg.rectangle({low.x - 1, low.y - 1}, high.x - low.x + 2, high.y - low.y + 2,
                  "fill:white;fill-opacity:0.7");
    for (const Standing& standing : order | std::views::reverse) {
        const std::vector<std::vector<Pixel>>& lines = runs[standing.kart].lines;
        for (const std::vector<Pixel>& line : lines) {
            if (line.empty()) {
                continue;
            }
            svg.line(line, kart_stroke(standing.kart, order.size() <= 4 ? 1.3 : 0.8));
            const std::string_view colour = kart_colours[standing.kart];
            if (&line == &lines.front()) {
                svg.circle(line.front(), 2.5, fmt::format("fill:{}", colour));
            }
            if (&line != &lines.back()) {
                svg.circle(line.back(), 4, fmt::format("fill:white;stroke-width:1.5;stroke:{}", colour));
            }
        }
    }
    const double metres = grid_step(high.x - low.x > 0 ? (high.x - low.x) / map.pixels_per_metre() : 1);
    const Pixel start{low.x, high.y + 14};
    const Pixel end{start.x + metres * map.pixels_per_metre(), start.y};
    svg.line(std::array{start, end}, "stroke:#444;stroke-width:2");
    svg.text({end.x + 8, end.y + 4}, fmt::format("{:g} m.  Dots: the grid.  Rings: respawns.", metres),
             "fill:#555;font-size:11px");
}

}  // namespace

std::string plot_race(ReplayPlayer& player, std::span<const std::size_t> karts) {
    const Race& race = player.race();
    player.seek(ticks_max);
    std::vector<Standing> order = standings(race, player.state());
    const bool by_score = race.rules().view(race, player.state()).ranks_by_score;
    const bool by_time = by_score || is_in_arena(race);
    const double seconds = std::max(race_seconds(race.setup(), player.state().tick), 1.0);
    const double extent = by_time ? seconds : std::max(to_double(order.front().distance), 1.0);
    const auto is_hidden = [&](const auto& entry) { return std::ranges::count(karts, entry.kart) == 0; };
    std::erase_if(order, is_hidden);

    const TrackMap map{race.track(), {24, race_map_top}, map_width, race_map_height_max};
    std::vector<GameMark> marks;
    const std::vector<Run> runs = follow_karts(player, map, extent, by_time, marks);
    std::erase_if(marks, is_hidden);
    std::vector<KartCurve> speeds;
    std::vector<KartCurve> standing_curves;
    // The winner is painted last.
    for (const Standing& standing : order | std::views::reverse) {
        const Run& run = runs[standing.kart];
        speeds.push_back({standing.kart, run.speeds});
        standing_curves.push_back({standing.kart, by_score ? run.scores : gaps_of(run, runs)});
    }
    std::vector<std::size_t> rows(order.size());
    std::ranges::transform(order, rows.begin(), &Standing::kart);
    const Timeline timeline{race, rows, marks, chart_left, chart_right, seconds};
    const bool has_game = !race.setup().game.is_classic();

    const double timeline_top =
        race_map_top + std::max(map.height() + 20, key_row * static_cast<double>(order.size())) + 44;
    const double top = timeline_top + (has_game ? timeline.height() + 30 : 0);
    const Layout layout = by_time ? Layout::arena : race.track().data().layout;
    const double lap_extent = by_time ? extent : to_double(race.track().driveline().lap_length());
    const bool has_second_chart = by_score || (!by_time && race.kart_count() > 1);
    Svg svg{race_page_width, top + (has_second_chart ? 2 : 1) * chart_pitch - 30};
    draw_heading(svg, player);
    draw_lines(svg, map, runs, order);
    draw_key(svg, player, order, by_score);
    if (has_game) {
        for (const GameMark& mark : marks) {
            draw_mark(svg, pixel_within(map, mark.position), mark.event, kart_colours[mark.kart]);
        }
        timeline.draw(svg, timeline_top, kart_colours);
    }
    RaceChart{"Speed, m/s", top, false, layout, extent, lap_extent}.draw(svg, speeds);
    if (has_second_chart) {
        RaceChart{by_score ? "Score" : "Gap to the leader, s",
                  top + chart_pitch,
                  !by_score,
                  layout,
                  extent,
                  lap_extent}
            .draw(svg, standing_curves);
    }
    return svg.document();
}

}  // namespace kartstep
