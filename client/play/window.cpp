#include "client/play/window.hpp"

#include <epoxy/gl.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <stb_image_write.h>

// Dear ImGui 1.89.3 renamed it.
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

#include "base/output_file.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {
namespace {

[[noreturn]] void fail_in_sdl(const char* what) {
    throw std::runtime_error{fmt::format("cannot {}: {}", what, SDL_GetError())};
}

constexpr FileKind png_file{.name = "a PNG picture", .mark = "\x89PNG"};

void append_to_string(void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
}

}  // namespace

Window::Library::Library(bool may_be_unseen) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        fail_in_sdl("open a display");
    }
    // Without a display SDL falls back to these, and the game would run for ever, unseen.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (!may_be_unseen && (driver == "offscreen" || driver == "dummy")) {
        SDL_Quit();
        throw std::runtime_error{"cannot open a display: check DISPLAY or WAYLAND_DISPLAY, or use xvfb-run"};
    }
    // The keyboard and the mouse still work where this fails.
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

Window::Library::~Library() {
    SDL_Quit();
}

Window::Window(const WindowSettings& settings)
    : library_{settings.may_be_unseen}, frame_rate_max_{settings.frame_rate_max} {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
    Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    if (settings.fullscreen) {
        flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
    }
    for (const int samples : {settings.no_antialiasing ? 0 : 4, 0}) {
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0 ? 1 : 0);
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
        window_.reset(SDL_CreateWindow("Kartstep", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       settings.width, settings.height, flags));
        context_.reset(window_ ? SDL_GL_CreateContext(window_.get()) : nullptr);
        if (context_) {
            break;
        }
    }
    if (!context_) {
        fail_in_sdl("open a window with OpenGL 3.3");
    }
    SDL_GL_SetSwapInterval(frame_rate_max_ == 0 ? 1 : 0);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    load_fonts();
    ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_.get());
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

bool Window::poll(SDL_Event& event) {
    if (SDL_PollEvent(&event) == 0) {
        return false;
    }
    ImGui_ImplSDL2_ProcessEvent(&event);
    return true;
}

void Window::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    apply_theme();
    ImGui::NewFrame();
}

void Window::clear() const {
    const Pixels size = pixels();
    glViewport(0, 0, size.width, size.height);
    glClearColor(0.07F, 0.10F, 0.16F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Window::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Window::save_screenshot(const std::string& path) const {
    constexpr int channels = 3;
    const auto [width, height] = pixels();
    std::vector<unsigned char> picture(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) *
                                       channels);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, picture.data());

    std::string png;
    stbi_flip_vertically_on_write(1);
    if (stbi_write_png_to_func(append_to_string, &png, width, height, channels, picture.data(),
                               width * channels) == 0) {
        throw std::runtime_error{path + ": there is not enough memory for the picture"};
    }
    write_output(path, png_file, bytes_of(png));
}

void Window::present() {
    SDL_GL_SwapWindow(window_.get());
    std::this_thread::sleep_until(presented_ + frame_time_min());
    presented_ = std::chrono::steady_clock::now();
}

std::chrono::duration<double> Window::frame_time_min() const {
    if (frame_rate_max_ > 0) {
        return std::chrono::duration<double>{1.0 / frame_rate_max_};
    }
    // A driver may promise vsync and not wait, as most do for a hidden window. This cap is a little over the
    // display's rate, so that it never makes a real vsync miss a frame.
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &mode);
    return std::chrono::duration<double>{0.9 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60)};
}

Pixels Window::pixels() const {
    Pixels size;
    SDL_GL_GetDrawableSize(window_.get(), &size.width, &size.height);
    return size;
}

void Window::toggle_fullscreen() {
    const bool is_full = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0;
    SDL_SetWindowFullscreen(window_.get(), is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

}  // namespace kartstep::play
