#include "client/play/menu.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "client/play/theme.hpp"

namespace kartstep::play {
namespace {

void show_name_choice(const char* label, const std::vector<std::string>& names, std::string& chosen) {
    if (ImGui::BeginCombo(label, chosen.c_str())) {
        int id = 0;
        for (const std::string& name : names) {
            if (text_choice(id++, name, name == chosen)) {
                chosen = name;
            }
        }
        ImGui::EndCombo();
    }
}

}  // namespace

Menu::Menu(Plan plan)
    : plan_{std::move(plan)},
      tracks_{built_in_names(kartstep_builtin_track)},
      games_{built_in_names(kartstep_builtin_game)},
      vehicles_{get_all<kartstep_vehicle>(kartstep_builtin_vehicle)} {
    if (std::ranges::find(tracks_, plan_.track) == tracks_.end()) {
        tracks_.push_back(plan_.track);
    }
    if (std::ranges::find(games_, plan_.game) == games_.end()) {
        games_.push_back(plan_.game);
    }
    for (const std::string& option : plan_.room_options) {
        room_options_ += option + " ";
    }
    plan_.kart.reset();
}

Request Menu::show(const GameSession& session) {
    Request request = Request::none;
    const auto button = [&](const char* label, Request asked) {
        request = ImGui::Button(label) ? asked : request;
    };
    begin_panel("menu", {0.5F, 0.4F}, 540);
    heading("Kartstep");
    button("Resume", Request::resume);
    ImGui::SameLine();
    button(session.is_online() ? "Leave and join again" : "Restart", Request::restart);
    ImGui::SameLine();
    if (session.can_be_saved()) {
        button("Save replay", Request::save);
        ImGui::SameLine();
    }
    button("Quit", Request::quit);
    if (session.is_online() && session.state().phase == KARTSTEP_PHASE_RACING) {
        paragraph("An online race does not pause.", ink::dim);
        if (session.connection().is_host != 0) {
            button("End the race for everyone", Request::end_race);
        }
    }
    ImGui::Spacing();

    if (ImGui::BeginTabBar("modes")) {
        const auto tab = [&](const char* label, bool (Menu::*show_tab)()) {
            if (ImGui::BeginTabItem(label)) {
                request = (this->*show_tab)() ? Request::start : request;
                ImGui::EndTabItem();
            }
        };
        tab("Against bots", &Menu::show_bots_tab);
        tab("Online", &Menu::show_online_tab);
        tab("Replay", &Menu::show_replay_tab);
        ImGui::EndTabBar();
    }
    if (!complaint.empty()) {
        paragraph(complaint, ink::red);
    }
    ImGui::End();
    return request;
}

bool Menu::show_bots_tab() {
    show_name_choice("Track", tracks_, plan_.track);
    show_name_choice("Game", games_, plan_.game);
    int teams = !plan_.teams ? 0 : std::clamp(*plan_.teams, 1, 4);
    if (ImGui::Combo("Teams", &teams, "as the game says\0none\0two\0three\0four\0")) {
        plan_.teams = teams == 0 ? std::nullopt : std::optional{teams == 1 ? 0 : teams};
    }
    show_vehicle_choice("the library's");
    ImGui::SliderInt("Laps", &plan_.laps, 1, std::max(plan_.laps, 10), "%d", ImGuiSliderFlags_NoInput);
    int karts = plan_.karts == 0 ? 8 : plan_.karts;
    if (ImGui::SliderInt("Karts", &karts, 1, KARTSTEP_KARTS_MAX, "%d", ImGuiSliderFlags_NoInput)) {
        plan_.karts = karts;
    }
    int skill = plan_.bots.front() - KARTSTEP_BOT_NOVICE;
    if (ImGui::Combo("Bots", &skill, "novice\0skilled\0expert\0master\0")) {
        plan_.bots = {KARTSTEP_BOT_NOVICE + skill};
    }
    ImGui::InputText("Name", &plan_.name);
    if (ImGui::InputTextWithHint("Own file", ".kstrack, .ksgame or .ksvehicle", &own_file_)) {
        if (own_file_.ends_with(".kstrack")) {
            plan_.track = own_file_;
        } else if (own_file_.ends_with(".ksgame")) {
            plan_.game = own_file_;
        } else if (own_file_.ends_with(".ksvehicle")) {
            plan_.vehicles = {own_file_};
        }
    }
    const bool races = start_button("Race", Mode::race, false);
    ImGui::SameLine();
    return start_button("Watch the bots", Mode::race, true) || races;
}

bool Menu::show_online_tab() {
    ImGui::InputTextWithHint("Server", "HOST:PORT", &plan_.server);
    ImGui::InputTextWithHint("Room or code", "a quick match", &plan_.room);
    ImGui::InputTextWithHint("Token", "if the server needs one", &plan_.token, ImGuiInputTextFlags_Password);
    ImGui::InputText("Name", &plan_.name);
    show_vehicle_choice("the room's");
    const bool joins = start_button("Join", Mode::join, false);
    ImGui::SameLine();
    if (start_button("Spectate", Mode::join, true) || joins) {
        return true;
    }
    ImGui::Separator();
    ImGui::InputTextWithHint("Its options", "game=party laps=2", &room_options_);
    if (!start_button("Open a private room", Mode::join, false)) {
        return false;
    }
    std::istringstream words{room_options_};
    plan_.room_options.assign(std::istream_iterator<std::string>{words}, {});
    plan_.opens_room = true;
    return true;
}

bool Menu::show_replay_tab() {
    ImGui::InputTextWithHint("File", "a .ksr file", &plan_.replay);
    show_vehicle_choice("the ghost's");
    const bool races = start_button("Race its ghost", Mode::ghost, false);
    ImGui::SameLine();
    return start_button("Watch", Mode::watch, false) || races;
}

bool Menu::start_button(const char* label, Mode mode, bool spectate) {
    if (!ImGui::Button(label)) {
        return false;
    }
    plan_.mode = mode;
    plan_.spectate = spectate;
    plan_.opens_room = false;
    return true;
}

void Menu::show_vehicle_choice(const char* if_none) {
    const std::string chosen = plan_.vehicles.empty() ? "" : plan_.vehicles.front();
    const std::string unchosen = std::string{"default: "} + if_none;
    if (!ImGui::BeginCombo("Vehicle", (chosen.empty() ? unchosen : chosen).c_str())) {
        return;
    }
    if (ImGui::Selectable(unchosen.c_str(), chosen.empty())) {
        plan_.vehicles.clear();
    }
    for (const kartstep_vehicle& vehicle : vehicles_) {
        if (ImGui::Selectable(vehicle.name, vehicle.name == chosen)) {
            plan_.vehicles = {vehicle.name};
        }
    }
    ImGui::EndCombo();
}

}  // namespace kartstep::play
