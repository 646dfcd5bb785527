#include "inspect/game_marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>

#include "inspect/measures.hpp"
#include "inspect/speed_plot.hpp"
#include "race/rules.hpp"

namespace kartstep {
namespace {

constexpr std::size_t marks_max = 5000;
// Pixels.
constexpr double timeline_row = 30;
constexpr double timeline_key_top = 58;  ///< Below the last row.
constexpr double timeline_key_row = 20;
constexpr std::size_t timeline_key_columns = 8;

std::set<std::uint16_t> marked_kinds(const Timeline& timeline) {
    std::set<std::uint16_t> kinds;
    for (const GameMark& mark : timeline.marks) {
        if (mark.kind && *mark.kind < timeline.race.rules().kinds().size()) {
            kinds.insert(*mark.kind);
        }
    }
    return kinds;
}

std::string kind_colour(const Race& race, std::optional<std::uint16_t> kind) {
    const std::span<const ObjectKind> kinds = race.rules().kinds();
    return fmt::format("#{:06x}", kind && *kind < kinds.size() ? kinds[*kind].colour & 0xffffffU : 0x111111U);
}

void draw_timeline_key(Svg& svg, const Timeline& timeline, double top) {
    std::size_t entries = 0;
    const auto add = [&](std::string_view words) {
        const std::size_t row = entries / timeline_key_columns;
        const double share = static_cast<double>(entries++ % timeline_key_columns) / timeline_key_columns;
        const Pixel at{std::lerp(timeline.left, timeline.right, share) + 6,
                       top + timeline_key_row * static_cast<double>(row)};
        svg.text({at.x + 12, at.y + 4}, words, "fill:#555;font-size:12px");
        return at;
    };
    draw_mark(svg, add("item used"), EventKind::item_used, "white");
    draw_mark(svg, add("hit taken"), EventKind::hit, "white");
    draw_mark(svg, add("eliminated"), EventKind::eliminated, "#111111");
    entries = timeline_key_columns;
    for (const std::uint16_t kind : marked_kinds(timeline)) {
        svg.circle(add(shortened(timeline.race.rules().kinds()[kind].name, 16)), 5,
                   fmt::format("stroke:#333;stroke-width:0.7;fill:{}", kind_colour(timeline.race, kind)));
    }
}

}  // namespace

void note_marks(const ReplayPlayer& player, std::vector<GameMark>& marks) {
    for (const Event& event : player.events()) {
        if (event.kind == EventKind::eliminated ||
            (marks.size() < marks_max &&
             (event.kind == EventKind::item_used || event.kind == EventKind::hit))) {
            marks.push_back({event.kind, event.kart, kind_in(event),
                             race_seconds(player.race().setup(), player.state().tick),
                             player.state().karts[event.kart].body.position});
        }
    }
}

void draw_mark(Svg& svg, Pixel at, EventKind event, std::string_view colour) {
    const std::string start = fmt::format("M{:.1f} {:.1f}", at.x, at.y);
    const std::string cross = start + "m-3.5 -3.5l7 7m0 -7l-7 7";
    if (event == EventKind::item_used) {
        svg.path(start + "m0 -5l4.5 8h-9z", fmt::format("stroke:#333;stroke-width:0.7;fill:{}", colour));
    } else if (event == EventKind::hit) {
        svg.path(cross, "fill:none;stroke-linecap:round;stroke-width:3.8;stroke:#333");
        svg.path(cross, fmt::format("fill:none;stroke-linecap:round;stroke-width:2.4;stroke:{}", colour));
    } else {
        svg.rectangle({at.x - 7, at.y - 7}, 14, 14, fmt::format("stroke:white;fill:{}", colour));
        svg.path(cross, "fill:none;stroke-width:2;stroke:white");
    }
}

double Timeline::height() const {
    const std::size_t key_rows =
        (marked_kinds(*this).size() + timeline_key_columns - 1) / timeline_key_columns + 1;
    return timeline_row * static_cast<double>(karts.size()) + timeline_key_top +
           timeline_key_row * static_cast<double>(key_rows);
}

void Timeline::draw(Svg& svg, double top, std::span<const std::string_view> kart_colours) const {
    const auto x_at = [&](double time) { return std::lerp(left, right, time / seconds); };
    svg.text({left, top - 10}, "Items and hits", "font-weight:bold");
    double y = top + timeline_row / 2;
    for (const std::size_t kart : karts) {
        const auto out = std::ranges::find_if(marks, [&](const GameMark& mark) {
            return mark.kart == kart && mark.event == EventKind::eliminated;
        });
        svg.text({left - 8, y + 4}, fmt::format("kart {}", kart), "text-anchor:end");
        svg.line(std::array{Pixel{left, y}, Pixel{x_at(out != marks.end() ? out->time : seconds), y}},
                 fmt::format("stroke-width:2;stroke:{}", kart_colours[kart]));
        for (const GameMark& mark : marks) {
            if (mark.kart == kart) {
                const double drop = mark.event == EventKind::item_used ? -5
                                    : mark.event == EventKind::hit     ? 6
                                                                       : 0;
                draw_mark(svg, {x_at(mark.time), y + drop}, mark.event, kind_colour(race, mark.kind));
            }
        }
        y += timeline_row;
    }
    const double bottom = y - timeline_row / 2;
    svg.line(std::array{Pixel{left, bottom}, Pixel{right, bottom}}, "stroke:#444");
    const double step = grid_step(seconds);
    for (int i = 0; i * step <= seconds; ++i) {
        const double x = x_at(i * step);
        svg.line(std::array{Pixel{x, bottom}, Pixel{x, bottom + 4}}, "stroke:#444");
        svg.text({x, bottom + 18}, fmt::format("{:.7g}", i * step), "text-anchor:middle");
    }
    svg.text({x_at(seconds / 2), bottom + 36}, "time, s", "fill:#555;text-anchor:middle");
    draw_timeline_key(svg, *this, bottom + timeline_key_top);
}

}  // namespace kartstep
