#include "client/play/game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "client/play/hud.hpp"

namespace kartstep::play {
namespace {

/// After a stall, an offline race loses the time instead of running on unseen.
constexpr double frame_seconds_max = 0.25;
constexpr double skip_seconds = 5;

std::string unused_replay_name() {
    for (int number = 1;; ++number) {
        std::string name = fmt::format("race-{}.ksr", number);
        if (!std::filesystem::exists(name)) {
            return name;
        }
    }
}

}  // namespace

Game::Game(Options options)
    : options_{std::move(options)},
      toggles_{options_.toggles},
      session_{std::make_unique<GameSession>(options_.plan)},
      window_{options_.window},
      menu_{options_.plan} {}

int Game::run() {
    if (!options_.screenshot.empty()) {
        run_to_screenshot();
    }
    while (is_running_) {
        handle_events();
        advance(std::min(stopwatch_.lap(), frame_seconds_max));
        show_frame();
    }
    save_to_out();
    if (has_lost_out_) {
        return 2;
    }
    return session_->failure().empty() ? 0 : 1;
}

void Game::run_to_screenshot() {
    // Only the end is drawn: enough for the camera, the sparks and the panels' sizes to settle.
    constexpr double drawn_seconds = 0.7;
    constexpr int frames_min = 3;
    const auto left = [&] { return options_.screenshot_after - session_->age(); };
    for (int frames = 0; is_running_;) {
        handle_events();
        // Offline, nothing need wait for a real clock, and the picture is the same on a slow machine.
        advance(session_->is_online() ? stopwatch_.lap() : std::clamp(left(), 0.0, tick_seconds));
        if (left() >= drawn_seconds) {
            SDL_Delay(session_->is_online() ? 5 : 0);
            continue;
        }
        const bool is_due = ++frames >= frames_min && left() <= 0;
        show_frame(is_due);
        is_running_ = is_running_ && !is_due;
    }
}

void Game::advance(double seconds) {
    send_input();
    const std::uint32_t tick = session_->state().tick;
    const bool had_failed = !session_->failure().empty();
    session_->update(seconds, toggles_.menu && options_.screenshot.empty());
    if (!had_failed && !session_->failure().empty()) {
        fmt::print(stderr, "kartstep-play: {}\n", session_->failure());
    }
    if (session_->state().tick != tick || session_->state().phase != KARTSTEP_PHASE_RACING || toggles_.menu) {
        controls_.tick_passed();
    }
    toast_seconds_ -= seconds;
    if (options_.trace) {
        trace_.print(*session_);
    }
    if (session_->state().end != KARTSTEP_END_NONE) {
        attempt([&] { save_to_out(); });
    }
}

void Game::show_frame(bool is_saved) {
    build_view();
    const Request request = compose();
    draw();
    if (is_saved) {
        window_.save_screenshot(options_.screenshot);
    }
    window_.present();
    grant(request);
}

void Game::build_view() {
    if (session_->racers().empty()) {
        const auto lobby = get<kartstep_lobby>(kartstep_session_get_lobby, session_->handle());
        if (lobby && (!backdrop_ || backdrop_->track_name() != lobby->track_name)) {
            backdrop_.emplace(lobby->track_name);
        }
    } else if (const std::uint32_t race = session_->state().race; !stage_ || stage_->race() != race) {
        const auto track = open<TrackHandle>(kartstep_session_get_track, session_->handle());
        backdrop_.reset();
        stage_.emplace(track.get(), race);
    }
}

Request Game::compose() {
    GameSession& session = *session_;
    // Outside menus, the arrows and the stick steer the kart.
    const bool navigates = toggles_.menu || (has_phase_panel(session) && session.plan().mode != Mode::watch &&
                                             session.state().phase != KARTSTEP_PHASE_RACING);
    ImGui::GetIO().ConfigFlags =
        navigates ? ImGuiConfigFlags_NavEnableKeyboard | ImGuiConfigFlags_NavEnableGamepad : 0;
    window_.begin_frame();

    const Canvas canvas;
    const Pixels pixels = window_.pixels();
    const glm::ivec2 viewport{std::max(pixels.width, 1), std::max(pixels.height, 1)};
    if (backdrop_) {
        backdrop_->advance(session, viewport);
    } else if (stage_) {
        stage_->advance(session, viewport, toggles_.confirmed);
        if (!has_phase_panel(session)) {
            stage_->draw_name_tags(canvas, session);
            draw_hud(canvas, session, stage_->minimap(), toggles_.network ? network_panel_width + 12 : 0);
            draw_hints(canvas, session, controls_.has_gamepad(), toggles_.mouse);
            if (pointer_ && session.is_driving()) {
                draw_pointer(canvas, *pointer_);
            }
        }
    }
    if (toast_seconds_ > 0) {
        draw_toast(canvas, toast_, static_cast<float>(std::min(toast_seconds_, 1.0)));
    }
    if (toggles_.network) {
        show_network_panel(session, toggles_.confirmed);
    }
    if (session.plan().mode == Mode::watch && !toggles_.menu) {
        show_replay_panel(session);
    }
    return toggles_.menu ? menu_.show(session) : show_phase_panel(session, toggles_.network);
}

void Game::draw() {
    window_.clear();
    if (backdrop_) {
        backdrop_->draw();
    } else if (stage_) {
        stage_->draw();
    }
    window_.end_frame();
}

void Game::handle_events() {
    for (SDL_Event event; window_.poll(event);) {
        if (event.type == SDL_QUIT) {
            is_running_ = false;
        }
        controls_.handle(event);
        // At each event, so that a press and its release within one frame both reach the library.
        send_input();
        if (const auto command = command_of(event); command && !ImGui::GetIO().WantTextInput) {
            obey(*command);
        }
    }
    pointer_ = read_pointer();
}

std::optional<Pointer> Game::read_pointer() const {
    const ImGuiIO& io = ImGui::GetIO();
    if (!toggles_.mouse || toggles_.menu || io.WantCaptureMouse) {
        return std::nullopt;
    }
    int x = 0;
    int y = 0;
    SDL_GetMouseState(&x, &y);
    return pointer_at(static_cast<float>(x), static_cast<float>(y), io.DisplaySize.x, io.DisplaySize.y);
}

void Game::send_input() {
    if (session_->is_driving()) {
        const Drive drive =
            toggles_.menu ? Drive{} : controls_.drive(session_->followed().kart.model, pointer_);
        check(kartstep_session_set_input(session_->handle(), 0, drive.x, drive.y, drive.buttons));
    }
}

void Game::obey(Command command) {
    const std::int32_t phase = session_->state().phase;
    const bool can_restart = !session_->is_online() || phase == KARTSTEP_PHASE_CLOSED;
    switch (command) {
        case Command::menu:
            toggles_.menu = !toggles_.menu;
            break;
        case Command::confirm:
            if (toggles_.menu) {
                break;
            }
            if (phase == KARTSTEP_PHASE_LOBBY) {
                const auto own = session_->own_member();
                session_->set_ready(!own || own->ready == 0);
            } else if (can_restart && has_phase_panel(*session_)) {
                grant(Request::restart);
            }
            break;
        case Command::restart:
            grant(can_restart ? Request::restart : Request::none);
            break;
        case Command::save:
            grant(Request::save);
            break;
        case Command::network:
            toggles_.network = !toggles_.network;
            break;
        case Command::confirmed:
            toggles_.confirmed = !toggles_.confirmed;
            break;
        case Command::mouse:
            toggles_.mouse = !toggles_.mouse;
            break;
        case Command::fullscreen:
            window_.toggle_fullscreen();
            break;
        default:
            if (command == Command::pause && phase == KARTSTEP_PHASE_LOBBY && !ImGui::GetIO().NavVisible) {
                // A gamepad has no Enter, and ImGui takes its A only once the pad has picked a button.
                obey(Command::confirm);
            } else if (!session_->is_driving() && !toggles_.menu) {
                obey_watcher(command);
            }
    }
}

void Game::obey_watcher(Command command) {
    if (command == Command::next_kart || command == Command::previous_kart) {
        session_->follow_by_place(command == Command::next_kart ? 1 : -1);
    }
    if (session_->plan().mode != Mode::watch) {
        return;
    }
    if (command == Command::pause) {
        session_->playback.paused = !session_->playback.paused;
    } else if (command == Command::faster || command == Command::slower) {
        session_->playback.scale_speed(command == Command::faster ? 2 : 0.5);
    } else if (command == Command::forward || command == Command::back) {
        session_->seek(session_->state().time + (command == Command::forward ? skip_seconds : -skip_seconds));
    } else if (command == Command::tick_forward || command == Command::tick_back) {
        session_->step(command == Command::tick_forward ? 1 : -1);
    }
}

void Game::grant(Request request) {
    switch (request) {
        case Request::none:
            break;
        case Request::resume:
        case Request::menu:
            toggles_.menu = request == Request::menu;
            break;
        case Request::restart:
            attempt([&] { start(session_->plan()); });
            break;
        case Request::start:
            attempt([&] { start(menu_.plan()); });
            break;
        case Request::save:
            attempt([&] { save_replay(unused_replay_name()); });
            break;
        case Request::end_race:
            session_->end_race();
            toggles_.menu = false;
            break;
        case Request::quit:
            is_running_ = false;
            break;
    }
}

void Game::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "kartstep-play: {}\n", error.what());
        menu_.complaint = error.what();
        toggles_.menu = true;
    }
}

void Game::start(const Plan& plan) {
    session_ = std::make_unique<GameSession>(plan);
    stage_.reset();
    backdrop_.reset();
    toggles_.menu = false;
    menu_.complaint.clear();
}

void Game::save_replay(const std::string& path) {
    if (!session_->can_be_saved()) {
        toast("Only an offline race is saved here. A server keeps its own replays.");
        return;
    }
    check(kartstep_session_save_replay(session_->handle(), path.c_str()));
    menu_.offer_replay(path);
    toast("Saved " + path);
}

void Game::save_to_out() {
    // Once only, so that a later attempt never replaces a finished race.
    if (!options_.out.empty() && session_->can_be_saved()) {
        has_lost_out_ = true;
        save_replay(std::exchange(options_.out, ""));
        has_lost_out_ = false;
    }
}

void Game::toast(std::string text) {
    toast_ = std::move(text);
    toast_seconds_ = 5;
}

}  // namespace kartstep::play
