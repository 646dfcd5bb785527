#include "client/play/hud.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "client/play/game_hud.hpp"
#include "client/play/text.hpp"

namespace kartstep::play {
namespace {

using Align = Canvas::Align;

constexpr float edge = 20;
constexpr float hint_height = 28;
constexpr float half_turn = std::numbers::pi_v<float>;

void draw_place(const Canvas& canvas, const GameSession& session, float x) {
    const kartstep_kart& own = session.followed().kart;
    const int place = static_cast<int>(own.place);
    const ImU32 colour = place == 1 ? ink::gold : ink::white;
    const float after = x + canvas.text({x, 6}, 96, std::to_string(place), colour) + 4;
    canvas.text({after, 18}, 36, ordinal_suffix(place), colour);
    canvas.text({after, 60}, 26, fmt::format("/{}", session.racers().size()), ink::dim);

    const float pitch = session.racers().size() > 12 ? 20 : 24;
    float y = 108;
    for (const kartstep_kart& kart : session.standings()) {
        const bool is_own = kart.index == own.index;
        const std::string name = session.driver_name(kart);
        const float middle = y + (pitch - 2) / 2;
        const float opacity = kart.eliminated != 0 ? 0.45F : 1;
        const bool has_score = session.game().ranks_by_score != 0;
        const float right = x + std::max(176.0F, 56 + canvas.text_width(16, name)) +
                            (has_score ? 30.F : 0.F) + (kart.lives >= 0 || kart.eliminated != 0 ? 30.F : 0.F);
        canvas.box({x, y}, {right, y + pitch - 2}, faded(ink::black, is_own ? 0.9F : 0.5F), 5);
        canvas.text({x + 26, middle - 8}, 16, std::to_string(kart.place), ink::dim, Align::right);
        canvas.disc({x + 37, middle}, 5, faded(kart_ink(kart), opacity));
        canvas.text({x + 48, middle - 8}, 16, name, faded(is_own ? ink::gold : ink::white, opacity));
        float next = right - 8;
        if (has_score) {
            canvas.text({next, middle - 8}, 16, std::to_string(kart.score), ink::gold, Align::right);
            next -= 28;
        }
        if (kart.eliminated != 0) {
            canvas.text({next, middle - 7}, 14, "OUT", ink::red, Align::right);
        } else if (kart.lives >= 0) {
            next -= canvas.text({next, middle - 8}, 16, std::to_string(kart.lives), ink::white, Align::right);
            draw_heart(canvas, {next - 9, middle}, 6, ink::red);
        }
        y += pitch;
    }
}

struct TimeRow {
    std::string label;
    std::string value;
    float size = 18;
    ImU32 colour = ink::white;
};

std::vector<TimeRow> time_rows(const GameSession& session) {
    constexpr std::size_t splits_shown = 4;
    const kartstep_state& state = session.state();
    const kartstep_kart& kart = session.followed().kart;
    const double time_left = session.game().time_left;
    if (session.game().ranks_by_score != 0 || session.is_in_arena()) {
        // A replay's end may come before the time limit.
        const double left = time_left >= 0 ? time_left : state.end_time - std::max(state.time, 0.0);
        std::vector<TimeRow> rows{{"LEFT", clock_text(left), 30, left < 10 ? ink::red : ink::white}};
        if (session.game().ranks_by_score != 0) {
            rows.push_back({"SCORE", std::to_string(kart.score), 42, ink::gold});
        }
        return rows;
    }
    std::vector<TimeRow> rows;
    const bool has_laps = state.layout == KARTSTEP_LAYOUT_CIRCUIT;
    if (has_laps) {
        rows.push_back(
            {"LAP", fmt::format("{}/{}", std::min(kart.laps_done + 1, state.laps), state.laps), 42});
    }
    rows.push_back({"TIME", clock_text(kart.finished != 0 ? kart.lap_start : state.time), 30});
    if (!has_laps) {
        const std::vector<double> splits = session.splits();
        for (std::size_t i = splits.size() - std::min(splits.size(), splits_shown); i < splits.size(); ++i) {
            rows.push_back({fmt::format("SPLIT {}", i + 1), splits[i] > 0 ? clock_text(splits[i]) : "-"});
        }
    } else if (kart.laps_done > 0) {
        rows.push_back(
            {"THIS", clock_text(kart.finished != 0 ? kart.last_lap : state.time - kart.lap_start)});
        rows.push_back({"LAST", clock_text(kart.last_lap)});
        rows.push_back({"BEST", clock_text(kart.best_lap), 18, ink::gold});
    }
    if (time_left >= 0) {
        rows.push_back(
            {"LAST OUT IN", fmt::format("{:.1f}", time_left), 30, time_left < 5 ? ink::red : ink::gold});
    }
    if (const std::optional<double> gap = session.ghost_gap()) {
        rows.push_back({"GHOST", gap_text(*gap), 28, *gap > 0 ? ink::red : ink::green});
    }
    return rows;
}

void draw_times(const Canvas& canvas, const GameSession& session) {
    constexpr float spacing = 4;
    const std::vector<TimeRow> rows = time_rows(session);
    const float right = canvas.width() - edge - 12;
    const float left = right - 190;
    float bottom = edge + spacing;
    for (const TimeRow& row : rows) {
        bottom += row.size + spacing;
    }
    canvas.box({left - 12, edge - spacing}, {right + 12, bottom});
    float y = edge;
    for (const TimeRow& row : rows) {
        canvas.text({left, y + (row.size - 15) * 0.75F}, 15, row.label, ink::dim);
        canvas.text({right, y}, row.size, row.value, row.colour, Align::right);
        y += row.size + spacing;
    }
    draw_incidents(canvas, session, {right + 12, bottom + 8});
}

void draw_speed(const Canvas& canvas, const kartstep_kart& kart) {
    constexpr float radius = 78;
    constexpr float start = 0.75F * half_turn;
    constexpr float sweep = 1.5F * half_turn;
    const ImVec2 centre{canvas.width() - edge - radius, canvas.height() - hint_height - 12 - radius};
    const float kilometres_an_hour = std::abs(kart.speed) * 3.6F;
    const float full_scale = kart.model == KARTSTEP_MODEL_POD ? 400 : 180;
    const auto gauge = [&](float at, float share, float thickness, ImU32 colour) {
        canvas.arc(centre, at, start, start + sweep, thickness, ink::groove);
        if (share > 0.005F) {
            canvas.arc(centre, at, start, start + sweep * std::min(share, 1.0F), thickness, colour);
        }
    };
    canvas.disc(centre, radius, ink::plate);
    gauge(radius - 12, kilometres_an_hour / full_scale, 11, kart.boosting != 0 ? ink::gold : ink::blue);
    canvas.text({centre.x, centre.y - 28}, 44, fmt::format("{:.0f}", kilometres_an_hour), ink::white,
                Align::centre);
    canvas.text({centre.x, centre.y + 16}, 15, "km/h", ink::dim, Align::centre);
    const char* const cue = kart.stunned != 0    ? "STUNNED"
                            : kart.boosting != 0 ? "BOOST"
                            : kart.drift != 0    ? "DRIFT"
                            : kart.slowed != 0   ? "SLOWED"
                            : kart.drafting != 0 ? "DRAFT"
                            : kart.speed < -0.5F ? "R"
                                                 : "";
    canvas.text({centre.x, centre.y + 46}, 17, cue, ink::gold, Align::centre);

    if (kart.model == KARTSTEP_MODEL_POD) {
        const ImVec2 from{centre.x - radius, centre.y - radius - 38};
        const float length = 2 * radius - 62;
        canvas.box(from, {centre.x + radius, from.y + 30});
        canvas.text({from.x + 8, from.y + 7}, 15, "HEAT", ink::dim);
        canvas.box({from.x + 54, from.y + 9}, {from.x + 54 + length, from.y + 21}, ink::groove, 0);
        canvas.box({from.x + 54, from.y + 9}, {from.x + 54 + length * kart.heat, from.y + 21},
                   kart.heat > 0.75F ? ink::red : ink::gold, 0);
    }
}

/// Whether the clock is about to put the followed kart out.
bool is_next_out(const GameSession& session) {
    const kartstep_game& game = session.game();
    const auto is_behind = [&](const Racer& racer) {
        return racer.kart.eliminated == 0 && racer.kart.place > session.followed().kart.place;
    };
    return game.ranks_by_score == 0 && game.time_left >= 0 && game.time_left < 5 &&
           session.racers().size() > 1 && std::ranges::none_of(session.racers(), is_behind);
}

/// The large message in the middle of the screen, if there is one.
void draw_call(const Canvas& canvas, const GameSession& session) {
    const kartstep_state& state = session.state();
    const kartstep_kart& kart = session.followed().kart;
    const auto call = [&](std::string_view text, float size, ImU32 colour, double opacity) {
        canvas.text({canvas.width() / 2, 210 - size / 2}, size, text,
                    faded(colour, static_cast<float>(opacity)), Align::centre);
    };
    const double since_line = state.time - kart.lap_start;
    if (session.is_stalled()) {
        draw_toast(canvas, "Waiting for the server", 1);
    } else if (state.time < 0) {
        const double number = std::ceil(-state.time);
        const auto left = static_cast<float>(1 - (number + state.time));
        call(fmt::format("{:.0f}", number), 110 + 50 * left * left, ink::gold, 1);
    } else if (state.time < 1) {
        call("GO!", 140, ink::green, 3 * (1 - state.time));
    } else if (kart.finished != 0) {
        call("FINISH", 72, ink::gold, 2 * (2.5 - since_line));
    } else if (kart.eliminated != 0) {
        call("OUT", 110, ink::red, 1);
    } else if (kart.off_course != 0) {
        call("OFF COURSE", 72, ink::red, 1);
        canvas.box({canvas.width() / 2 - 150, 248}, {canvas.width() / 2 + 150, 292});
        canvas.text({canvas.width() / 2, 252}, 34,
                    fmt::format("Recovery in {:.0f}", std::ceil(kart.recovery_in)), ink::white,
                    Align::centre);
    } else if (kart.wrong_way != 0) {
        call("WRONG WAY", 72, ink::red, 1);
    } else if (is_next_out(session)) {
        call(fmt::format("LAST! OUT IN {:.0f}", std::ceil(session.game().time_left)), 56, ink::red, 1);
    } else if (kart.laps_done > 0) {
        call(kart.laps_done + 1 == state.laps ? "FINAL LAP" : fmt::format("LAP {}", kart.laps_done + 1), 56,
             ink::white, 2 * (2 - since_line));
    }
}

std::string driving_hints(std::int32_t model, bool has_gamepad, bool has_mouse, bool throws) {
    const bool flies = model == KARTSTEP_MODEL_DKR_PLANE;
    const char* const trick = model == KARTSTEP_MODEL_DKR || model == KARTSTEP_MODEL_DKR_EXACT ? "drift"
                              : model == KARTSTEP_MODEL_KART                                   ? "hop, drift"
                              : flies                       ? "bank, twice: trick"
                              : model == KARTSTEP_MODEL_POD ? "boost"
                                                            : "";
    const auto with_trick = [&](const char* button) {
        return *trick == '\0' ? std::string{} : fmt::format("{}: {}     ", button, trick);
    };
    if (has_mouse) {
        return (flies ? "Point to fly     " : "Point to drive     ") + with_trick("Left click") +
               "Right click: item     R: recover     M: keys";
    }
    if (has_gamepad) {
        return "Stick: steer     A or RT: go     B or LT: brake     " + with_trick("RB") +
               "LB: item     Y: recover";
    }
    return (flies ? "Arrows: fly     Q, Z: climb, dive     " : "Arrows or WASD: drive     ") +
           with_trick("Space") + (throws ? "E, F: item, back" : "E: item") + "     R: recover     M: mouse";
}

}  // namespace

void draw_hud(const Canvas& canvas, const GameSession& session, const Minimap& minimap, float left) {
    if (session.racers().size() > 1 && session.has_places()) {
        draw_place(canvas, session, left + edge);
    }
    draw_times(canvas, session);
    draw_belongings(canvas, session);
    draw_speed(canvas, session.followed().kart);
    minimap.draw(canvas, {left + edge, canvas.height() - hint_height - 12}, 220, session);
    if (!session.has_results()) {
        draw_threat(canvas, session);
        draw_call(canvas, session);
    }
}

void draw_hints(const Canvas& canvas, const GameSession& session, bool has_gamepad, bool has_mouse) {
    std::string hints = has_gamepad ? "Pad up, down: kart" : "Up, Down: kart";
    if (session.is_driving()) {
        const bool throws = std::ranges::count(session.kinds(), 1U, &kartstep_kind::backwards) != 0;
        hints = driving_hints(session.followed().kart.model, has_gamepad, has_mouse, throws);
    } else if (session.plan().mode == Mode::watch) {
        hints += has_gamepad ? "     Pad left, right: skip     A: pause     LB, RB: speed"
                             : "     Left, Right: skip     Space: pause     -, +: speed";
    }
    if (session.is_online()) {
        hints += has_gamepad ? "     Back: network" : "     N: network";
    } else if (!has_gamepad) {
        hints += "     F5: restart";
    }
    hints += has_gamepad ? "     Start: menu" : "     Esc: menu";
    const float top = canvas.height() - hint_height;
    canvas.box({0, top}, {canvas.width(), canvas.height()}, ink::plate, 0);
    canvas.text({canvas.width() / 2, top + 6}, 16, hints, ink::dim, Align::centre);
}

void draw_pointer(const Canvas& canvas, Pointer pointer) {
    const float reach = canvas.height() * pointer_reach;
    const ImVec2 rest{canvas.width() / 2, canvas.height() * pointer_rest};
    const ImVec2 tip{rest.x + pointer.x * reach, rest.y - pointer.y * reach};
    const ImU32 faint = faded(ink::white, 0.35F);
    for (const float x : {-1.0F, 1.0F}) {
        for (const float y : {-1.0F, 1.0F}) {
            const ImVec2 corner{rest.x + x * reach, rest.y + y * reach};
            canvas.polyline({{corner.x - x * 24, corner.y}, corner, {corner.x, corner.y - y * 24}}, 2, faint);
        }
    }
    canvas.disc(rest, 4, faint);
    canvas.line(rest, tip, 2, faint);
    canvas.arc(tip, 10, 0, 2 * half_turn, 3, ink::gold);
}

void draw_toast(const Canvas& canvas, std::string_view text, float opacity) {
    const ImVec2 at{canvas.width() / 2, 108};
    const float half = canvas.text_width(18, text) / 2 + 12;
    canvas.box({at.x - half, at.y - 6}, {at.x + half, at.y + 25}, faded(ink::black, 0.9F * opacity));
    canvas.text(at, 18, text, faded(ink::white, opacity), Align::centre);
}

}  // namespace kartstep::play
