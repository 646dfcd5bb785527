#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/play/panels.hpp"
#include "client/play/tables.hpp"
#include "client/play/text.hpp"

namespace kartstep::play {
namespace {

void show_members(const GameSession& session, const kartstep_lobby& lobby) {
    if (!begin_table("members", {"Player", lobby.teams > 0 ? "Team" : "", "Vehicle", ""}, "Player")) {
        return;
    }
    std::uint32_t taken = 0;
    for (const auto& member : get_all<kartstep_member>(kartstep_session_get_member, session.handle())) {
        for (std::uint32_t seat = 0; seat < member.seats; ++seat, ++taken) {
            const std::uint8_t vehicle = member.vehicles[seat];
            const std::uint32_t team = member.teams != nullptr ? member.teams[seat] : 0;
            cell(one_line(member.name, 20) + (member.is_host != 0 ? " (host)" : ""),
                 member.local != 0 ? ink::gold : ink::white);
            cell(team != 0 ? team_name(team) : "", team != 0 ? team_text_ink(team) : ink::white);
            cell(vehicle < lobby.vehicle_count ? one_line(lobby.vehicles[vehicle], 24) : "");
            cell(member.connected == 0 ? "away"
                 : member.ready != 0   ? "ready"
                                       : "choosing",
                 member.ready != 0 ? ink::green : ink::dim);
        }
    }
    ImGui::EndTable();
    if (taken < lobby.seats) {
        paragraph(fmt::format("{} of {} seats taken", taken, lobby.seats), ink::dim);
    }
}

void show_vote(GameSession& session, const std::optional<kartstep_member>& own) {
    const auto tracks = get_all<kartstep_lobby_track>(kartstep_session_get_lobby_track, session.handle());
    const auto label = [](const kartstep_lobby_track& track) {
        return fmt::format("{} ({})", one_line(track.name, 24), track.votes);
    };
    std::string tally;
    for (const kartstep_lobby_track& track : tracks) {
        tally += track.is_open == 0 ? "" : (tally.empty() ? "Votes: " : ", ") + label(track);
    }
    paragraph(tally);
    if (!own || own->seats == 0) {
        return;
    }
    const bool has_voted = own->vote >= 0 && own->vote < std::ssize(tracks);
    if (ImGui::BeginCombo("Your vote",
                          has_voted ? tracks[static_cast<std::size_t>(own->vote)].name : "none yet")) {
        for (int index = 0; const kartstep_lobby_track& track : tracks) {
            if (track.is_open != 0 && text_choice(index, label(track), index == own->vote)) {
                session.vote(static_cast<std::uint32_t>(index));
            }
            ++index;
        }
        ImGui::EndCombo();
    }
}

void show_own_choices(GameSession& session, const kartstep_lobby& lobby, const kartstep_member& own) {
    if (lobby.vehicle_count > 1 && own.vehicles[0] < lobby.vehicle_count &&
        ImGui::BeginCombo("Vehicle", lobby.vehicles[own.vehicles[0]])) {
        for (std::uint32_t index = 0; index < lobby.vehicle_count; ++index) {
            if (text_choice(static_cast<int>(index), lobby.vehicles[index], index == own.vehicles[0])) {
                session.choose_vehicle(lobby.vehicles[index]);
            }
        }
        ImGui::EndCombo();
    }
    if (own.teams != nullptr && ImGui::BeginCombo("Team", team_name(own.teams[0]).c_str())) {
        for (std::uint32_t team = 1; team <= lobby.teams; ++team) {
            if (text_choice(static_cast<int>(team), team_name(team), team == own.teams[0])) {
                session.choose_team(static_cast<std::uint8_t>(team));
            }
        }
        ImGui::EndCombo();
    }
    if (ImGui::Button(own.ready != 0 ? "Not ready (Enter)###ready" : "Ready (Enter)###ready")) {
        session.set_ready(own.ready == 0);
    }
    ImGui::SetItemDefaultFocus();
    ImGui::SameLine();
    if (own.is_host != 0) {
        if (ImGui::Button("Start now")) {
            session.start_race();
        }
        ImGui::SameLine();
    }
}

}  // namespace

void show_lobby(GameSession& session) {
    heading("Lobby");
    const auto lobby = get<kartstep_lobby>(kartstep_session_get_lobby, session.handle());
    if (!lobby) {
        return;
    }
    const kartstep_connection connection = session.connection();
    if (connection.is_private != 0) {
        paragraph(fmt::format("Friends join with the code {}", connection.room), ink::green);
        if (ImGui::SmallButton("Copy the code")) {
            ImGui::SetClipboardText(connection.room);
        }
    }
    // A sprint or an arena is one lap to the server, and none to a player.
    paragraph(fmt::format("{} {}: {}{}{}{}",
                          connection.is_private != 0 ? "Race" : fmt::format("Room {}, race", connection.room),
                          lobby->race, lobby->game, *lobby->game != '\0' ? " on " : "", lobby->track_name,
                          lobby->laps > 1 ? fmt::format(", {} laps", lobby->laps) : ""));
    show_members(session, *lobby);
    if (lobby->starts_in >= 0) {
        paragraph(fmt::format("Starts when all are ready, or in {:.0f} s", std::ceil(lobby->starts_in)),
                  ink::dim);
    }
    if (!session.server_remark().empty()) {
        paragraph(session.server_remark(), ink::red);
    }
    const std::optional<kartstep_member> own = session.own_member();
    if (lobby->has_vote != 0) {
        show_vote(session, own);
    }
    if (own && own->seats > 0) {
        show_own_choices(session, *lobby, *own);
    }
}

bool has_cup_panel(const GameSession& session) {
    if (!session.is_online() || session.state().phase == KARTSTEP_PHASE_RACING) {
        return false;
    }
    const auto cup = get<kartstep_cup>(kartstep_session_get_cup, session.handle());
    return cup && cup->kart_count > 0;
}

void show_cup_panel(const GameSession& session) {
    const auto cup = get<kartstep_cup>(kartstep_session_get_cup, session.handle()).value();
    begin_panel("cup", {1, 0.45F}, cup_panel_width,
                ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing);
    heading(cup.races == 0               ? "Cup"
            : cup.races_run >= cup.races ? "Final cup table"
                                         : fmt::format("Cup, {} of {}", cup.races_run, cup.races));
    for (const auto list : {kartstep_session_get_cup_team, kartstep_session_get_cup_kart}) {
        const auto rows = get_all<kartstep_cup_standing>(list, session.handle());
        const char* const title = list == kartstep_session_get_cup_team ? "Team" : "Driver";
        if (rows.empty() || !begin_table(title, {title, "", "Pts"}, title)) {
            continue;
        }
        for (const kartstep_cup_standing& row : rows) {
            const ImU32 colour = row.local != 0 ? ink::gold : ink::white;
            const bool is_shared = std::ranges::count_if(rows, [&](const kartstep_cup_standing& other) {
                                       return std::string_view{other.name} == row.name;
                                   }) > 1;
            cell(row.kart < 0 ? team_name(row.team)
                              : one_line(row.name, 12) + (is_shared ? fmt::format(" {}", row.kart) : ""),
                 row.team != 0 ? team_text_ink(row.team) : colour);
            cell(fmt::format("+{}", row.points_gained), ink::dim);
            cell(std::to_string(row.points), colour);
        }
        ImGui::EndTable();
    }
    ImGui::End();
}

}  // namespace kartstep::play
