#pragma once

#include <SDL.h>
#include <kartstep.h>

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>

namespace kartstep::play {

/// As `kartstep_session_set_input` takes it.
struct Drive {
    float x = 0;
    float y = 0;
    std::uint32_t buttons = 0;
};

/// From -1 to 1 each way: right, and up the screen.
struct Pointer {
    float x = 0;
    float y = 0;
};

/// Where the pointer rests, and how far from there is full reach, as shares of the window's height.
inline constexpr float pointer_rest = 0.62F;
inline constexpr float pointer_reach = 0.28F;

/// The pointer for a mouse at that place in a window of that size.
[[nodiscard]] Pointer pointer_at(float x, float y, float width, float height);

/// What a key or a button asks of the game, apart from driving.
enum class Command {
    menu,
    confirm,
    restart,
    save,
    network,
    confirmed,
    mouse,
    fullscreen,
    // Their keys also drive, so these are only for those who watch.
    next_kart,
    previous_kart,
    pause,
    faster,
    slower,
    forward,
    back,
    tick_forward,
    tick_back,
};

[[nodiscard]] std::optional<Command> command_of(const SDL_Event& event);

/// The keyboard, the mouse's buttons and every gamepad, as one driver.
class Controls {
public:
    /// Opens and closes gamepads as they come and go.
    void handle(const SDL_Event& event);

    /// The library remembers a short press of a button but not of the stick, so a steering key counts until
    /// this says that a tick has seen it.
    void tick_passed() {
        steering_tap_ = 0;
        throw_ticks_ -= throw_ticks_ > 0 ? 1 : 0;
    }

    /// For a kart of that model, with the pointer if the mouse is driving.
    [[nodiscard]] Drive drive(std::int32_t model, std::optional<Pointer> pointer = std::nullopt) const;

    [[nodiscard]] bool has_gamepad() const { return !pads_.empty(); }

private:
    struct Pad {
        std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)> device{
            nullptr, SDL_GameControllerClose};
        std::array<float, SDL_CONTROLLER_AXIS_MAX> axes{};
        std::bitset<SDL_CONTROLLER_BUTTON_MAX> buttons;
    };

    void handle_pad(const SDL_Event& event);
    [[nodiscard]] Drive keyboard_drive(std::int32_t model) const;
    [[nodiscard]] Drive mouse_drive(std::int32_t model, Pointer pointer) const;
    [[nodiscard]] static Drive pad_drive(std::int32_t model, const Pad& pad);

    std::bitset<SDL_NUM_SCANCODES> keys_;
    std::bitset<256> mouse_buttons_;
    float steering_tap_ = 0;
    int throw_ticks_ = 0;  ///< For which the stick stays back once the key that throws backwards is let go.
    std::map<SDL_JoystickID, Pad> pads_;
};

}  // namespace kartstep::play
