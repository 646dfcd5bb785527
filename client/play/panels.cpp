#include "client/play/panels.hpp"

#include <fmt/format.h>

#include "client/play/text.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {
namespace {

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
    const bool has_cup = has_cup_panel(session) && !is_beside_network;
    if (has_cup) {
        show_cup_panel(session);
    }
    const float wide = session.game().is_classic != 0 ? 740 : 800;
    const float across = is_beside_network ? 0.9F : !has_cup ? 0.5F : is_wide ? 0 : 0.3F;
    begin_panel("phase", {across, height}, is_wide ? wide : 560);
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
    begin_panel("replay", {0.5F, 0.96F}, 660, ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing);

    if (!session.replay_warning().empty()) {
        paragraph(session.replay_warning(), ink::red);
    }
    double time = state.time;
    const std::string clock = clock_text(time) + " / " + clock_text(state.end_time) +
                              (playback.paused ? ", tick " + std::to_string(state.tick) : "");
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
    for (const int ticks : {-1, 1}) {
        ImGui::SameLine();
        if (ImGui::Button(ticks < 0 ? "<" : ">", {36 * unit, 0})) {
            session.step(ticks);
        }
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
    ImGui::SameLine(390 * unit);
    ImGui::SetNextItemWidth(-1);
    show_kart_choice(session);
    ImGui::End();
}

}  // namespace kartstep::play
