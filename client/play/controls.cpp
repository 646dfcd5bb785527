#include "client/play/controls.hpp"

#include <algorithm>
#include <cmath>

namespace kartstep::play {
namespace {

constexpr float stick_dead_zone = 0.15F;
constexpr float trigger_threshold = 0.25F;
/// Full lock at full speed asks for just more than a road's grip, and a key cannot be half pressed.
constexpr float grip_key_lock = 0.875F;

constexpr std::uint32_t button_if(bool is_down, std::uint32_t button) {
    return is_down ? button : 0;
}

/// Rescaled, so that the first degree of steering is not lost with the drift of a worn stick.
float beyond_dead_zone(float axis) {
    return std::copysign(std::max(0.0F, std::abs(axis) - stick_dead_zone) / (1 - stick_dead_zone), axis);
}

constexpr float axis_between(bool negative, bool positive) {
    return (positive ? 1.0F : 0.0F) - (negative ? 1.0F : 0.0F);
}

/// A DKR car reverses only with the stick pulled back, so its brake pulls it. That would make a plane climb.
constexpr float stick_y(std::int32_t model, float elevator, bool brake) {
    return model == KARTSTEP_MODEL_DKR_PLANE ? elevator : axis_between(brake, false);
}

/// The further deflection of each axis, and all the buttons.
Drive combined(Drive first, Drive second) {
    const auto further = [](float a, float b) { return std::abs(a) >= std::abs(b) ? a : b; };
    return {further(first.x, second.x), further(first.y, second.y), first.buttons | second.buttons};
}

float steering_of(SDL_Scancode key) {
    if (key == SDL_SCANCODE_LEFT || key == SDL_SCANCODE_A) {
        return -1;
    }
    return key == SDL_SCANCODE_RIGHT || key == SDL_SCANCODE_D ? 1 : 0;
}

std::optional<Command> key_command(const SDL_KeyboardEvent& key) {
    static const std::map<SDL_Keycode, Command> repeating{{SDLK_LEFT, Command::back},
                                                          {SDLK_RIGHT, Command::forward},
                                                          {SDLK_COMMA, Command::tick_back},
                                                          {SDLK_PERIOD, Command::tick_forward}};
    if (const auto found = repeating.find(key.keysym.sym); found != repeating.end()) {
        return found->second;
    }
    if (key.repeat != 0) {
        return std::nullopt;
    }
    static const std::map<SDL_Keycode, Command> commands{
        {SDLK_ESCAPE, Command::menu},      {SDLK_RETURN, Command::confirm}, {SDLK_KP_ENTER, Command::confirm},
        {SDLK_F5, Command::restart},       {SDLK_F2, Command::save},        {SDLK_n, Command::network},
        {SDLK_c, Command::confirmed},      {SDLK_m, Command::mouse},        {SDLK_F11, Command::fullscreen},
        {SDLK_UP, Command::previous_kart}, {SDLK_DOWN, Command::next_kart}, {SDLK_SPACE, Command::pause},
        {SDLK_EQUALS, Command::faster},    {SDLK_PLUS, Command::faster},    {SDLK_KP_PLUS, Command::faster},
        {SDLK_MINUS, Command::slower},     {SDLK_KP_MINUS, Command::slower}};
    const auto found = commands.find(key.keysym.sym);
    return found == commands.end() ? std::nullopt : std::optional{found->second};
}

std::optional<Command> pad_command(int button) {
    static const std::map<int, Command> commands{{SDL_CONTROLLER_BUTTON_START, Command::menu},
                                                 {SDL_CONTROLLER_BUTTON_BACK, Command::network},
                                                 {SDL_CONTROLLER_BUTTON_A, Command::pause},
                                                 {SDL_CONTROLLER_BUTTON_DPAD_UP, Command::previous_kart},
                                                 {SDL_CONTROLLER_BUTTON_DPAD_DOWN, Command::next_kart},
                                                 {SDL_CONTROLLER_BUTTON_DPAD_LEFT, Command::back},
                                                 {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, Command::forward},
                                                 {SDL_CONTROLLER_BUTTON_X, Command::tick_back},
                                                 {SDL_CONTROLLER_BUTTON_Y, Command::tick_forward},
                                                 {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, Command::slower},
                                                 {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, Command::faster}};
    const auto found = commands.find(button);
    return found == commands.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace

Pointer pointer_at(float x, float y, float width, float height) {
    const float reach = std::max(1.0F, height * pointer_reach);
    return {std::clamp((x - width / 2) / reach, -1.0F, 1.0F),
            std::clamp((height * pointer_rest - y) / reach, -1.0F, 1.0F)};
}

std::optional<Command> command_of(const SDL_Event& event) {
    if (event.type == SDL_KEYDOWN) {
        return key_command(event.key);
    }
    return event.type == SDL_CONTROLLERBUTTONDOWN ? pad_command(event.cbutton.button) : std::nullopt;
}

void Controls::handle(const SDL_Event& event) {
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        const SDL_Scancode key = event.key.keysym.scancode;
        keys_[key] = event.type == SDL_KEYDOWN;
        if (event.type == SDL_KEYDOWN && event.key.repeat == 0 && steering_of(key) != 0) {
            steering_tap_ = steering_of(key);
        }
        if (event.type == SDL_KEYUP && key == SDL_SCANCODE_F) {
            // One tick for the press of a short tap, and one for its release, on which some games throw.
            throw_ticks_ = 2;
        }
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        mouse_buttons_[event.button.button] = event.type == SDL_MOUSEBUTTONDOWN;
    } else {
        handle_pad(event);
    }
}

void Controls::handle_pad(const SDL_Event& event) {
    if (event.type == SDL_CONTROLLERDEVICEADDED) {
        Pad pad;
        pad.device.reset(SDL_GameControllerOpen(event.cdevice.which));
        if (pad.device) {
            pads_.insert_or_assign(SDL_JoystickGetDeviceInstanceID(event.cdevice.which), std::move(pad));
        }
    } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        pads_.erase(event.cdevice.which);
    } else if (event.type == SDL_CONTROLLERAXISMOTION) {
        const auto pad = pads_.find(event.caxis.which);
        if (pad != pads_.end() && event.caxis.axis < SDL_CONTROLLER_AXIS_MAX) {
            pad->second.axes[event.caxis.axis] =
                std::max(-1.0F, static_cast<float>(event.caxis.value) / SDL_JOYSTICK_AXIS_MAX);
        }
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP) {
        const auto pad = pads_.find(event.cbutton.which);
        if (pad != pads_.end() && event.cbutton.button < SDL_CONTROLLER_BUTTON_MAX) {
            pad->second.buttons[event.cbutton.button] = event.type == SDL_CONTROLLERBUTTONDOWN;
        }
    }
}

Drive Controls::drive(std::int32_t model, std::optional<Pointer> pointer) const {
    Drive all = keyboard_drive(model);
    for (const auto& [id, pad] : pads_) {
        all = combined(all, pad_drive(model, pad));
    }
    return pointer ? combined(all, mouse_drive(model, *pointer)) : all;
}

Drive Controls::keyboard_drive(std::int32_t model) const {
    const auto either = [&](SDL_Scancode first, SDL_Scancode second) {
        return keys_[first] || keys_[second];
    };
    const bool left = either(SDL_SCANCODE_LEFT, SDL_SCANCODE_A);
    const bool right = either(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D);
    const bool brake = either(SDL_SCANCODE_DOWN, SDL_SCANCODE_S);
    const float elevator =
        axis_between(either(SDL_SCANCODE_Q, SDL_SCANCODE_I), either(SDL_SCANCODE_Z, SDL_SCANCODE_K));
    const float steering = left == right ? steering_tap_ : right ? 1 : -1;
    return {
        .x = model == KARTSTEP_MODEL_GRIP ? steering * grip_key_lock : steering,
        .y = keys_[SDL_SCANCODE_F] || throw_ticks_ > 0 ? -1 : stick_y(model, elevator, brake),
        .buttons =
            button_if(either(SDL_SCANCODE_UP, SDL_SCANCODE_W), KARTSTEP_BUTTON_ACCELERATE) |
            button_if(brake, KARTSTEP_BUTTON_BRAKE) |
            button_if(either(SDL_SCANCODE_SPACE, SDL_SCANCODE_LSHIFT), KARTSTEP_BUTTON_DRIFT) |
            button_if(either(SDL_SCANCODE_E, SDL_SCANCODE_X) || keys_[SDL_SCANCODE_F], KARTSTEP_BUTTON_ITEM) |
            button_if(either(SDL_SCANCODE_R, SDL_SCANCODE_BACKSPACE), KARTSTEP_BUTTON_RECOVER),
    };
}

Drive Controls::mouse_drive(std::int32_t model, Pointer pointer) const {
    Drive drive{pointer.x, pointer.y,
                button_if(mouse_buttons_[SDL_BUTTON_LEFT], KARTSTEP_BUTTON_DRIFT) |
                    button_if(mouse_buttons_[SDL_BUTTON_RIGHT], KARTSTEP_BUTTON_ITEM) |
                    button_if(mouse_buttons_[SDL_BUTTON_MIDDLE], KARTSTEP_BUTTON_RECOVER)};
    if (model == KARTSTEP_MODEL_DKR_PLANE) {
        // It flies toward the pointer, which leaves nothing to work the throttle.
        drive.y = -pointer.y;
        drive.buttons |= KARTSTEP_BUTTON_ACCELERATE;
    } else if (model != KARTSTEP_MODEL_GRIP) {
        // A grip kart follows the pointer. For the others, its distance accelerates and brakes.
        const bool brake = pointer.y < -trigger_threshold;
        drive.y = brake ? -1 : 0;
        drive.buttons |= button_if(pointer.y > trigger_threshold, KARTSTEP_BUTTON_ACCELERATE) |
                         button_if(brake, KARTSTEP_BUTTON_BRAKE);
    }
    return drive;
}

Drive Controls::pad_drive(std::int32_t model, const Pad& pad) {
    const auto& down = pad.buttons;
    const float throttle = pad.axes[SDL_CONTROLLER_AXIS_TRIGGERRIGHT];
    const bool reverse = pad.axes[SDL_CONTROLLER_AXIS_TRIGGERLEFT] > trigger_threshold;
    Drive drive{
        .x = beyond_dead_zone(pad.axes[SDL_CONTROLLER_AXIS_LEFTX]),
        .y = reverse && model != KARTSTEP_MODEL_DKR_PLANE
                 ? -1
                 : -beyond_dead_zone(pad.axes[SDL_CONTROLLER_AXIS_LEFTY]),
        .buttons = button_if(down[SDL_CONTROLLER_BUTTON_A], KARTSTEP_BUTTON_ACCELERATE) |
                   button_if(down[SDL_CONTROLLER_BUTTON_B] || reverse, KARTSTEP_BUTTON_BRAKE) |
                   button_if(down[SDL_CONTROLLER_BUTTON_RIGHTSHOULDER], KARTSTEP_BUTTON_DRIFT) |
                   button_if(down[SDL_CONTROLLER_BUTTON_LEFTSHOULDER] || down[SDL_CONTROLLER_BUTTON_X],
                             KARTSTEP_BUTTON_ITEM) |
                   button_if(down[SDL_CONTROLLER_BUTTON_Y], KARTSTEP_BUTTON_RECOVER),
    };
    if (down[SDL_CONTROLLER_BUTTON_DPAD_LEFT] != down[SDL_CONTROLLER_BUTTON_DPAD_RIGHT]) {
        const float lock = model == KARTSTEP_MODEL_GRIP ? grip_key_lock : 1;
        drive.x = down[SDL_CONTROLLER_BUTTON_DPAD_RIGHT] ? lock : -lock;
    }
    if (model == KARTSTEP_MODEL_DKR_PLANE) {
        drive = combined(drive, {.y = axis_between(down[SDL_CONTROLLER_BUTTON_DPAD_DOWN],
                                                   down[SDL_CONTROLLER_BUTTON_DPAD_UP])});
    }
    if (model == KARTSTEP_MODEL_GRIP) {
        return combined(drive, {.y = beyond_dead_zone(throttle)});
    }
    drive.buttons |= button_if(throttle > trigger_threshold, KARTSTEP_BUTTON_ACCELERATE);
    return drive;
}

}  // namespace kartstep::play
