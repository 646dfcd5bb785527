#pragma once

#include <string>
#include <vector>

#include "client/play/options.hpp"
#include "client/play/panels.hpp"

namespace kartstep::play {

/// Edits a plan, and has the buttons that restart, save and quit.
class Menu {
public:
    explicit Menu(Plan plan);

    /// `Request::start` asks for `plan()` to be played.
    [[nodiscard]] Request show(const GameSession& session);

    [[nodiscard]] const Plan& plan() const { return plan_; }
    void offer_replay(std::string path) { plan_.replay = std::move(path); }

    /// Why the plan could not be started, or "".
    std::string complaint;

private:
    /// Each returns whether to start.
    bool show_bots_tab();
    bool show_online_tab();
    bool show_replay_tab();
    bool start_button(const char* label, Mode mode, bool spectate);
    void show_vehicle_choice(const char* if_none);

    Plan plan_;
    std::string room_options_;  ///< With spaces between them.
    std::string own_file_;      ///< Chosen once what is typed has the ending of a baked file.
    std::vector<std::string> tracks_;
    std::vector<std::string> games_;
    std::vector<kartstep_vehicle> vehicles_;
};

}  // namespace kartstep::play
