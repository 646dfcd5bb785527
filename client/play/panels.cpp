#include "client/play/panels.hpp"

#include <fmt/format.h>

#include <cmath>

#include "client/play/tables.hpp"
#include "client/play/text.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {
namespace {

void show_members(const GameSession& session, const kartstep_lobby& lobby) {
    if (!begin_table("members", {"Player", "Vehicle", ""}, "Player")) {
        return;
    }
    std::uint32_t taken = 0;
    for (const auto& member : get_all<kartstep_member>(kartstep_session_get_member, session.handle())) {
        for (std::uint32_t seat = 0; seat < member.seats; ++seat, ++taken) {
            const std::uint8_t vehicle = member.vehicles[seat];
            cell(one_line(member.name, 20), member.local != 0 ? ink::gold : ink::white);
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
    if (ImGui::Button(own.ready != 0 ? "Not ready (Enter)###ready" : "Ready (Enter)###ready")) {
        session.set_ready(own.ready == 0);
    }
    ImGui::SetItemDefaultFocus();
    ImGui::SameLine();
}

void show_lobby(GameSession& session) {
    heading("Lobby");
    const auto lobby = get<kartstep_lobby>(kartstep_session_get_lobby, session.handle());
    if (!lobby) {
        return;
    }
    // A sprint or an arena is one lap to the server, and none to a player.
    paragraph(fmt::format("Room {}, race {}: {}{}", session.connection().room, lobby->race, lobby->track_name,
                          lobby->laps > 1 ? fmt::format(", {} laps", lobby->laps) : ""));
    show_members(session, *lobby);
    if (lobby->starts_in >= 0) {
        paragraph(fmt::format("Starts when all are ready, or in {:.0f} s", std::ceil(lobby->starts_in)),
                  ink::dim);
    }
    if (!session.server_remark().empty()) {
        paragraph(session.server_remark(), ink::red);
    }
    if (const auto own = session.own_member(); own && own->seats > 0) {
        show_own_choices(session, *lobby, *own);
    }
}

void show_closed(const GameSession& session) {
    if (session.state().end != KARTSTEP_END_NONE) {
        show_results(session);
    } else {
        heading(session.racers().empty() ? "Could not race" : "Disconnected");
    }
    if (const std::string failure = session.failure(); !failure.empty()) {
        paragraph(failure, ink::red);
    }
}

Request show_ways_on(const GameSession& session) {
    Request request = Request::none;
    const bool is_closed = session.state().phase == KARTSTEP_PHASE_CLOSED;
    if (is_closed || !session.is_online()) {
        if (ImGui::Button(is_closed ? "Join again (Enter)" : "Again (Enter)")) {
            request = Request::restart;
        }
        ImGui::SameLine();
    }
    if (session.can_be_saved()) {
        request = ImGui::Button("Save replay (F2)") ? Request::save : request;
        ImGui::SameLine();
    }
    return ImGui::Button("Menu (Esc)") ? Request::menu : request;
}

void show_kart_choice(GameSession& session) {
    if (ImGui::BeginCombo("##kart", session.driver_name(session.followed().kart).c_str())) {
        for (const Racer& racer : session.racers()) {
            if (text_choice(static_cast<int>(racer.kart.index), session.driver_name(racer.kart),
                            &racer == &session.followed())) {
                session.follow(racer.kart.index);
            }
        }
        ImGui::EndCombo();
    }
}

}  // namespace

bool has_phase_panel(const GameSession& session) {
    return session.state().phase != KARTSTEP_PHASE_RACING || session.has_results();
}

Request show_phase_panel(GameSession& session, bool is_beside_network) {
    if (!has_phase_panel(session)) {
        return Request::none;
    }
    const std::int32_t phase = session.state().phase;
    const bool is_wide = session.has_results() && phase >= KARTSTEP_PHASE_RACING;
    // A replay's controls are below, and sixteen karts need the room.
    const float height = session.plan().mode == Mode::watch ? 0.1F : 0.45F;
    begin_panel("phase", {is_beside_network ? 0.9F : 0.5F, height},
                !is_wide                         ? 520
                : session.game().is_classic != 0 ? 740
                                                 : 860);
    if (phase == KARTSTEP_PHASE_CONNECTING) {
        heading("Connecting");
        paragraph(session.plan().server);
        if (session.age() > 2) {
            paragraph("No answer yet. Check the address, and that UDP can get through.", ink::red);
        }
    } else if (phase == KARTSTEP_PHASE_LOBBY) {
        show_lobby(session);
    } else if (phase == KARTSTEP_PHASE_LOADING) {
        heading("Loading");
        paragraph("The race starts when everyone has the track.");
    } else if (phase == KARTSTEP_PHASE_CLOSED) {
        show_closed(session);
    } else {
        show_results(session);
    }
    const Request request = show_ways_on(session);
    ImGui::End();
    return request;
}

void show_replay_panel(GameSession& session) {
    const kartstep_state state = session.state();
    Playback& playback = session.playback;
    const float unit = layout_scale();
    begin_panel("replay", {0.5F, 0.96F}, 580, ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing);

    if (!session.replay_warning().empty()) {
        paragraph(session.replay_warning(), ink::red);
    }
    double time = state.time;
    const std::string clock = clock_text(time) + " / " + clock_text(state.end_time);
    ImGui::SetNextItemWidth(-1);
    const bool was_moved =
        ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &state.start_time, &state.end_time,
                            clock.c_str(), ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    playback.is_scrubbing = ImGui::IsItemActive();
    if (was_moved) {
        session.seek(time);
    }

    if (ImGui::Button(playback.paused ? "Play###pause" : "Pause###pause", {90 * unit, 0})) {
        playback.paused = !playback.paused;
    }
    ImGui::SameLine();
    if (ImGui::Button("-", {36 * unit, 0})) {
        playback.scale_speed(0.5);
    }
    ImGui::SameLine();
    if (ImGui::Button("+", {36 * unit, 0})) {
        playback.scale_speed(2);
    }
    ImGui::SameLine();
    ImGui::Text("%gx", playback.speed);
    ImGui::SameLine(300 * unit);
    ImGui::SetNextItemWidth(-1);
    show_kart_choice(session);
    ImGui::End();
}

}  // namespace kartstep::play
