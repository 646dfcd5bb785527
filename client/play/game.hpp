#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "client/play/controls.hpp"
#include "client/play/game_session.hpp"
#include "client/play/menu.hpp"
#include "client/play/options.hpp"
#include "client/play/stage.hpp"
#include "client/play/trace.hpp"
#include "client/play/window.hpp"

namespace kartstep::play {

class Stopwatch {
public:
    /// Seconds since the last call, or since construction.
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double>{now - std::exchange(last_, now)}.count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// The frame loop.
class Game {
public:
    /// Throws `std::runtime_error` if the plan cannot be played, before any window opens.
    explicit Game(Options options);

    /// Until the player quits, or the screenshot is saved. The exit status is 2 if `--out` could not be
    /// written, and 1 if a failed connection was the last thing on show.
    [[nodiscard]] int run();

private:
    void run_to_screenshot();
    void advance(double seconds);
    void show_frame(bool is_saved = false);
    void build_view();
    [[nodiscard]] Request compose();
    void draw();
    void handle_events();
    void send_input();
    void obey(Command command);
    void obey_watcher(Command command);
    void grant(Request request);
    /// A failure opens the menu with its cause, and the session goes on.
    void attempt(const std::function<void()>& action);
    void start(const Plan& plan);
    void save_replay(const std::string& path);
    void save_to_out();
    void toast(std::string text);
    [[nodiscard]] std::optional<Pointer> read_pointer() const;

    Options options_;
    Toggles toggles_;
    std::unique_ptr<GameSession> session_;
    Window window_;
    // These need the window, so they go before it does.
    std::optional<Stage> stage_;
    std::optional<Backdrop> backdrop_;
    Controls controls_;
    std::optional<Pointer> pointer_;  ///< While the mouse is driving.
    Menu menu_;

    Stopwatch stopwatch_;
    bool is_running_ = true;
    bool has_lost_out_ = false;
    std::string toast_;
    double toast_seconds_ = 0;
    Trace trace_;
};

}  // namespace kartstep::play
