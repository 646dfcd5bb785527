#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "client/play/panels.hpp"
#include "client/play/tables.hpp"
#include "client/play/text.hpp"

namespace kartstep::play {
namespace {

struct Column {
    const char* title;
    std::string (*text)(const GameSession&, const kartstep_kart&);
};

std::string time_text(const GameSession& session, const kartstep_kart& kart) {
    if (kart.finished != 0) {
        return clock_text(kart.lap_start);
    }
    const std::int32_t end = session.state().end;
    return kart.eliminated != 0          ? "out"
           : end == KARTSTEP_END_NONE    ? "racing"
           : end == KARTSTEP_END_DECIDED ? "still in"
                                         : "no finish";
}

std::string gap_to_winner(const GameSession& session, const kartstep_kart& kart) {
    return kart.finished != 0 && kart.place > 1 ? gap_text(kart.lap_start - session.standings()[0].lap_start)
                                                : "";
}

/// Those that follow the driver's name.
std::vector<Column> result_columns(const GameSession& session) {
    using Session = const GameSession&;
    using Kart = const kartstep_kart&;
    std::vector<Column> columns{{"Vehicle", [](Session, Kart kart) { return one_line(kart.vehicle, 20); }}};
    if (session.game().ranks_by_score != 0) {
        columns.push_back({"Score", [](Session, Kart kart) { return std::to_string(kart.score); }});
        columns.push_back(
            {session.followed().kart.lives >= 0 ? "Lives" : "", [](Session, Kart kart) {
                 return kart.eliminated != 0 ? "out" : kart.lives < 0 ? "" : std::to_string(kart.lives);
             }});
    } else if (session.is_in_arena()) {
        columns.push_back(
            {"Driven", [](Session, Kart kart) { return fmt::format("{:.0f} m", kart.distance); }});
    } else {
        columns.insert(columns.end(), {{"Time", time_text}, {"Gap", gap_to_winner}});
        if (session.state().layout == KARTSTEP_LAYOUT_CIRCUIT) {
            columns.push_back({"Best lap", [](Session, Kart kart) {
                                   return kart.laps_done > 0 ? clock_text(kart.best_lap) : "";
                               }});
        }
    }
    if (session.game().is_classic == 0) {
        columns.push_back({"Items", [](Session, Kart kart) { return std::to_string(kart.items_used); }});
        columns.push_back({"Was hit", [](Session, Kart kart) { return std::to_string(kart.hits_taken); }});
    }
    return columns;
}

void show_standings(const GameSession& session) {
    const std::vector<Column> columns = result_columns(session);
    std::vector<const char*> titles{"", "Driver"};
    for (const Column& column : columns) {
        titles.push_back(column.title);
    }
    if (!begin_table("results", titles, "Driver")) {
        return;
    }
    for (const kartstep_kart& kart : session.standings()) {
        const ImU32 colour = kart.index == session.followed().kart.index ? ink::gold
                             : kart.eliminated != 0                      ? ink::dim
                                                                         : ink::white;
        cell(session.has_places() ? std::to_string(kart.place) : "", colour);
        cell(session.driver_name(kart), kart.team != 0 ? team_text_ink(kart.team) : colour);
        for (const Column& column : columns) {
            cell(column.text(session, kart), colour);
        }
    }
    ImGui::EndTable();
}

std::string result_heading(const GameSession& session) {
    const kartstep_kart& own = session.followed().kart;
    const bool is_over = session.state().end != KARTSTEP_END_NONE;
    const kartstep_kart winner = session.standings().front();
    if (session.is_driving() && own.finished != 0 && session.ghost_time()) {
        return *session.ghost_gap() < 0 ? "You beat the ghost" : "The ghost keeps its time";
    }
    const bool is_decided = session.state().end == KARTSTEP_END_DECIDED;
    if (winner.team != 0 && (is_decided || (is_over && session.game().ranks_by_score != 0))) {
        return team_name(winner.team) + " team wins";
    }
    const int place = static_cast<int>(own.place);
    if (session.is_driving() && own.eliminated != 0) {
        return is_over ? fmt::format("Out, in {}{} place", place, ordinal_suffix(place)) : "You are out";
    }
    if (session.is_driving() && (own.finished != 0 || is_decided)) {
        return fmt::format("You finished {}{}", place, ordinal_suffix(place));
    }
    return "Results";
}

}  // namespace

void show_results(const GameSession& session) {
    heading(result_heading(session));
    for (std::uint32_t team = 1; session.game().ranks_by_score != 0 && team <= session.game().teams; ++team) {
        if (team > 1) {
            ImGui::SameLine();
        }
        paragraph(fmt::format("{} {}  ", team_name(team), session.team_score(team)), team_text_ink(team));
    }
    show_standings(session);
    if (session.is_driving() && session.followed().kart.finished != 0 && session.ghost_time()) {
        paragraph(fmt::format("Ghost: {} in {}, so you are {} s", session.driver_name(session.ghost()->kart),
                              clock_text(*session.ghost_time()), gap_text(*session.ghost_gap())));
    }
    if (session.state().end == KARTSTEP_END_STOPPED) {
        const std::string& why = session.server_remark();
        paragraph("The race was stopped" + (why.empty() ? "." : ": " + why), ink::red);
    } else if (session.state().end == KARTSTEP_END_TIME_LIMIT) {
        paragraph("Time ran out.", ink::dim);
    }
}

}  // namespace kartstep::play
