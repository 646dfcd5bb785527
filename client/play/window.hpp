#pragma once

#include <SDL.h>

#include <chrono>
#include <memory>
#include <string>

#include "client/play/options.hpp"

namespace kartstep::play {

struct Pixels {
    int width = 0;
    int height = 0;
};

/// The window, its OpenGL 3.3 context and Dear ImGui. There is one at a time.
class Window {
public:
    /// Throws `std::runtime_error` if there is no display or no such context.
    explicit Window(const WindowSettings& settings);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// False when no event is left. ImGui has seen each event that it gives.
    bool poll(SDL_Event& event);

    /// Starts ImGui's frame.
    void begin_frame();
    void clear() const;
    /// Draws ImGui's frame over the picture.
    void end_frame();
    /// Between `end_frame` and `present`. Writes the whole PNG file or throws.
    void save_screenshot(const std::string& path) const;
    /// Shows the picture, and waits until the next is due.
    void present();

    [[nodiscard]] Pixels pixels() const;
    void toggle_fullscreen();

private:
    struct Library {
        explicit Library(bool may_be_unseen);
        ~Library();
    };

    [[nodiscard]] std::chrono::duration<double> frame_time_min() const;

    Library library_;
    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context_{nullptr, SDL_GL_DeleteContext};
    int frame_rate_max_ = 0;
    std::chrono::steady_clock::time_point presented_;
};

}  // namespace kartstep::play
