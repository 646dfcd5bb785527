#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "bot/driver.hpp"
#include "math/decimal.hpp"
#include "race/setup.hpp"

// What a person asks of a race. The command, the config file, HTTP, NATS, C and Python all set it through
// `race_options`, so an option that is added there appears in each of them.

namespace kartstep {

struct RaceRules {
    std::optional<std::string> track;  ///< Without one, the content's own.
    std::vector<std::string>
        vehicles;                ///< Those allowed, dealt round the grid. Without any, the content's own.
    std::vector<BotSkill> bots;  ///< Dealt round the grid. Without any, experts.
    std::optional<std::size_t> karts;  ///< Without it, 8, or as many as a smaller grid holds.
    int laps = Setup{}.laps;
    std::uint64_t seed = 1;
    std::uint32_t time_limit_ticks = 0;  ///< 0 suits it to the distance.
    std::uint32_t finish_window_ticks = 0;
    bool kart_contacts = true;
    std::array<bool, pickup_names.size()> pickups = Setup{}.pickups;
    Cheats cheats;
    std::vector<std::string> settings;  ///< For `apply_setting`.
    int physics = physics_version_latest;
    Decimal scale{1, 0};
    std::optional<Decimal> width;
    std::vector<std::string> materials;
    std::uint32_t countdown_ticks = Setup{}.countdown_ticks;  ///< It has no option.
    std::optional<std::string> game;                          ///< Without one, the content's own.
    std::optional<std::uint8_t> teams;                        ///< Without it, the game's own number.
};

/// The rules that make this setup again, from content whose own track, vehicles and game are the setup's.
[[nodiscard]] RaceRules rules_of(const Setup& setup);

/// What a front end was given for an option. `monostate` stands for whatever fits none of the others.
using OptionValue =
    std::variant<std::monostate, bool, std::uint64_t, double, std::string, std::vector<std::string>>;

struct RaceOption {
    /// How people type it. An option may take more: a list takes one text too.
    enum class Kind : std::uint8_t { boolean, whole, number, text, texts };

    std::string key;
    Kind kind = Kind::text;
    std::string help;
    /// Checks the value's type and range. Throws `OptionError`.
    std::function<void(RaceRules&, const OptionValue&)> set;
    /// A number's present value, for help; null for other kinds.
    std::function<std::string(const RaceRules&)> show{};

    /// The value of what was typed for it: one text, unless it takes several.
    [[nodiscard]] OptionValue parse(std::span<const std::string> typed) const;
};

[[nodiscard]] std::span<const RaceOption> race_options();

/// Throws `InputError` if there is none with that key.
[[nodiscard]] const RaceOption& race_option(std::string_view key);

/// Throws `OptionError`, which blames `bots`.
[[nodiscard]] BotSkill parse_bot_skill(const std::string& name);

}  // namespace kartstep
