#pragma once

#include <kartstep.h>

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace kartstep::play {

enum class Mode { race, join, ghost, watch };

/// Added to the real network, in the units of the command line.
struct Impairment {
    static constexpr int round_trip_ms_max = 1500;
    static constexpr int jitter_ms_max = 500;

    int round_trip_ms = 0;
    int jitter_ms = 0;
    float loss_percent = 0;
};

/// What to play. The command line and the menu both fill one in.
struct Plan {
    Mode mode = Mode::race;
    std::string name = "guest";
    /// Names, or offline .ksvehicle files too.
    /// Dealt round the grid, the player's first. None leaves it to the library, the room or the ghost.
    std::vector<std::string> vehicles;
    bool spectate = false;
    std::int32_t autopilot = KARTSTEP_BOT_NONE;
    std::optional<std::uint32_t> kart;  ///< To follow, or to race as a ghost.

    std::string track = "meadow";
    std::string game = "classic";  ///< A built-in one, or a .ksgame file.
    std::optional<int> teams;      ///< Without it, as the game says.
    int karts = 0;                 ///< 0 is eight, or as many as the grid holds.
    int laps = 3;
    std::uint64_t seed = 1;
    std::vector<std::int32_t> bots{KARTSTEP_BOT_SKILLED};
    bool no_contacts = false;

    std::string server = "localhost:7777";
    std::string token;
    std::string server_key;
    std::string room;  ///< Its id, or a private room's code.
    bool opens_room = false;
    std::vector<std::string> room_options;  ///< KEY=VALUE, for a room that it opens.
    std::uint32_t team = 0;                 ///< To wish for; 0 leaves it to the room.
    bool ready = false;                     ///< In every lobby, without being asked.
    Impairment impairment;

    std::string replay;
};

struct WindowSettings {
    int width = 1280;
    int height = 720;
    bool fullscreen = false;
    bool no_antialiasing = false;
    bool may_be_unseen = false;  ///< A screenshot needs no display.
    int frame_rate_max = 0;      ///< 0 follows the display.
};

/// What the player can switch at any time.
struct Toggles {
    bool menu = false;
    bool network = false;
    bool confirmed = false;  ///< Draws the confirmed karts too.
    bool mouse = false;
};

struct Options {
    Plan plan;
    WindowSettings window;
    Toggles toggles;
    std::string out;  ///< Where an offline race's replay is saved.
    std::string screenshot;
    double screenshot_after = 10;  ///< Seconds.
    bool trace = false;
};

/// The options, or the exit status once help or a complaint has been printed.
[[nodiscard]] std::variant<Options, int> parse_options(int count, const char* const* arguments,
                                                       std::ostream& out, std::ostream& errors);

}  // namespace kartstep::play
