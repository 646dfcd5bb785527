#include "local/race_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "base/hints.hpp"
#include "codec/error.hpp"
#include "content/vehicles.hpp"

namespace kartstep {
namespace {

using Kind = RaceOption::Kind;
using Texts = std::vector<std::string>;

constexpr std::size_t option_texts_max = 256;

[[noreturn]] void refuse_value(std::string_view key, std::string_view wanted, const OptionValue& value) {
    const auto show = []<class Value>(const Value& given) -> std::string {
        if constexpr (std::is_same_v<Value, std::monostate> || std::is_same_v<Value, Texts>) {
            return {};
        } else if constexpr (std::is_same_v<Value, double>) {
            return fmt::format(", not '{:#}'", given);  // With its point, which is what is wrong with 2.0.
        } else {
            return fmt::format(", not '{}'", fmt::to_string(given).substr(0, name_bytes_max));
        }
    };
    throw OptionError{key, fmt::format("must be {}{}", wanted, std::visit(show, value))};
}

std::uint64_t whole_in(std::string_view key, const OptionValue& value, std::uint64_t least,
                       std::uint64_t most) {
    const auto* const number = std::get_if<std::uint64_t>(&value);
    if (number == nullptr || *number < least || *number > most) {
        refuse_value(key, fmt::format("a whole number from {} to {}", least, most), value);
    }
    return *number;
}

Texts texts_in(std::string_view key, const OptionValue& value) {
    if (const auto* const text = std::get_if<std::string>(&value)) {
        return {*text};
    }
    const auto* const texts = std::get_if<Texts>(&value);
    if (texts == nullptr || texts->size() > option_texts_max) {
        refuse_value(key, fmt::format("a text, or a list of up to {}", option_texts_max), value);
    }
    return *texts;
}

std::size_t choice_among(std::span<const std::string_view> names, std::string_view name,
                         std::string_view key) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw OptionError{
            key, fmt::format("'{}' is none of {}", name.substr(0, name_bytes_max), fmt::join(names, ", "))};
    }
    return static_cast<std::size_t>(found - names.begin());
}

/// `member` holds the number times `unit`.
template <class Number>
RaceOption whole_option(const std::string& key, Number RaceRules::* member, std::uint64_t least,
                        std::uint64_t most, std::string help, std::uint64_t unit = 1) {
    return {key, Kind::whole, std::move(help),
            [=](RaceRules& rules, const OptionValue& value) {
                rules.*member = static_cast<Number>(whole_in(key, value, least, most) * unit);
            },
            [=](const RaceRules& rules) {
                return std::to_string(static_cast<std::uint64_t>(rules.*member) / unit);
            }};
}

RaceOption seconds_option(const std::string& key, std::uint32_t RaceRules::* ticks, std::string help) {
    return whole_option(key, ticks, 0, time_limit_ticks_max / ticks_per_second, std::move(help),
                        ticks_per_second);
}

RaceOption texts_option(const std::string& key, Texts RaceRules::* member, std::string help) {
    return {key, Kind::texts, std::move(help),
            [=](RaceRules& rules, const OptionValue& value) { rules.*member = texts_in(key, value); }};
}

std::string name_in(std::string_view key, const OptionValue& value) {
    if (!std::holds_alternative<std::string>(value)) {
        refuse_value(key, "a name or a path", value);
    }
    return std::get<std::string>(value);
}

void set_track(RaceRules& rules, const OptionValue& value) {
    rules.track = name_in("track", value);
}

void set_game(RaceRules& rules, const OptionValue& value) {
    rules.game = name_in("game", value);
}

Decimal number_in(std::string_view key, const OptionValue& value, Decimal least, Decimal most) {
    const auto digits = []<class Value>(const Value& given) -> std::string {
        if constexpr (fmt::is_formattable<Value>::value && !std::is_same_v<Value, std::monostate>) {
            return fmt::format("{}", given);
        } else {
            return {};
        }
    };
    const auto thousandths = [](Decimal number) { return product_to_fixed(number, {1, 3}); };
    const std::optional<Decimal> number = parse_decimal(std::visit(digits, value));
    const std::optional<Fixed> size = number ? thousandths(*number) : std::nullopt;
    if (!size || size < thousandths(least) || size > thousandths(most)) {
        refuse_value(key, fmt::format("a number from {} to {}", to_string(least), to_string(most)), value);
    }
    return *number;
}

void set_scale(RaceRules& rules, const OptionValue& value) {
    rules.scale = number_in("scale", value, {1, -3}, {1, 3});
}

void set_width(RaceRules& rules, const OptionValue& value) {
    rules.width = number_in("width", value, {4, 0}, {1, 2});
}

void set_karts(RaceRules& rules, const OptionValue& value) {
    rules.karts = static_cast<std::size_t>(whole_in("karts", value, 1, karts_max));
}

void set_teams(RaceRules& rules, const OptionValue& value) {
    rules.teams = static_cast<std::uint8_t>(whole_in("teams", value, 0, teams_max));
    if (rules.teams == 1) {
        refuse_value("teams", "0, or 2 to 8", value);
    }
}

void set_bots(RaceRules& rules, const OptionValue& value) {
    const Texts names = texts_in("bots", value);
    rules.bots.resize(names.size());
    std::ranges::transform(names, rules.bots.begin(), parse_bot_skill);
}

void set_cheats(RaceRules& rules, const OptionValue& value) {
    std::array<bool, cheat_names.size()> on{};
    for (const std::string& name : texts_in("cheats", value)) {
        on[choice_among(cheat_names, name, "cheats")] = true;
    }
    rules.cheats = {.vitamin_b = on[0], .bogus_bananas = on[1]};
}

void set_contacts(RaceRules& rules, const OptionValue& value) {
    if (!std::holds_alternative<bool>(value)) {
        refuse_value("contacts", "true or false", value);
    }
    rules.kart_contacts = std::get<bool>(value);
}

void set_pickups(RaceRules& rules, const OptionValue& value) {
    const std::string list = fmt::format("{}", fmt::join(texts_in("pickups", value), ","));
    rules.pickups.fill(list == "all");
    if (list == "all" || list == "none" || value == OptionValue{Texts{}}) {
        return;
    }
    for (std::size_t start = 0; start <= list.size();) {
        const std::string name = list.substr(start, list.find(',', start) - start);
        rules.pickups[choice_among(pickup_names, name, "pickups")] = true;
        start += name.size() + 1;
    }
}

}  // namespace

std::span<const RaceOption> race_options() {
    static const std::vector<RaceOption> options{
        {"track", Kind::text, "A built-in track (default meadow), random:SEED, a .kstrack file or a source",
         set_track},
        {"scale", Kind::number, "Multiplies every length in the track's source: 10 for a 1:10 model",
         set_scale},
        {"width", Kind::number, "Metres of road for a circuit whose line has no widths (default 14)",
         set_width},
        texts_option("materials", &RaceRules::materials,
                     "SuperTuxKart's materials.dat, to override materials; later files win"),
        {"karts", Kind::whole, "Karts on the grid (default 8)", set_karts},
        whole_option("laps", &RaceRules::laps, 1, laps_max, "Laps to race"),
        whole_option("seed", &RaceRules::seed, 0, std::numeric_limits<std::uint64_t>::max(),
                     "Varies the race, and how bots drive"),
        texts_option(
            "vehicles", &RaceRules::vehicles,
            fmt::format("A built-in vehicle (default {}), a TOML file or SuperTuxKart's files; several are "
                        "dealt round the grid",
                        default_vehicle_name)),
        texts_option("settings", &RaceRules::settings, "KEY=VALUE: override a key of the vehicles"),
        {"bots", Kind::texts,
         fmt::format("{} (default expert); several are dealt round the grid", bot_skill_choices), set_bots},
        {"game", Kind::text, "The items and the mode: a built-in game (default classic) or a game file",
         set_game},
        {"teams", Kind::whole, "Teams to deal the karts into; 0 for none (default: as the game says)",
         set_teams},
        {"cheats", Kind::texts, "vitaminb (20 bananas count) or bogusbananas (they slow a kart)", set_cheats},
        {"contacts", Kind::boolean, "Contacts between karts", set_contacts},
        {"pickups", Kind::text, "all (default), none, or some of banana,boost,oil", set_pickups},
        seconds_option("time_limit_s", &RaceRules::time_limit_ticks,
                       "Seconds from the start signal to the race's end; 0 suits it to the distance"),
        seconds_option("finish_window_s", &RaceRules::finish_window_ticks,
                       "Seconds that the others have once the winner is home; 0 waits for the time limit"),
        whole_option("physics", &RaceRules::physics, 1, physics_version_latest,
                     "The physics version; an earlier one lets earlier clients join"),
    };
    return options;
}

const RaceOption& race_option(std::string_view key) {
    Texts keys;
    for (const RaceOption& option : race_options()) {
        if (option.key == key) {
            return option;
        }
        keys.push_back(option.key);
    }
    throw InputError{
        fmt::format("unknown option '{}'{}", key.substr(0, name_bytes_max), hint_for(key, keys))};
}

OptionValue RaceOption::parse(std::span<const std::string> typed) const {
    if (kind == Kind::texts || typed.size() != 1) {
        return Texts{typed.begin(), typed.end()};
    }
    const std::string& text = typed.front();
    if (kind == Kind::boolean && (text == "true" || text == "false")) {
        return text == "true";
    }
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (kind == Kind::whole && error == std::errc{} && stop == text.data() + text.size()) {
        return number;
    }
    return text;
}

RaceRules rules_of(const Setup& setup) {
    return {.karts = setup.karts.size(),
            .laps = setup.laps,
            .seed = setup.seed,
            .time_limit_ticks = setup.time_limit_ticks,
            .finish_window_ticks = setup.finish_window_ticks,
            .kart_contacts = setup.kart_contacts,
            .pickups = setup.pickups,
            .cheats = setup.cheats,
            .physics = setup.physics_version,
            .countdown_ticks = setup.countdown_ticks,
            .teams = setup.teams};
}

BotSkill parse_bot_skill(const std::string& name) {
    const std::optional<BotSkill> skill = bot_skill_from_text(name);
    if (!skill) {
        throw OptionError{
            "bots", fmt::format("'{}' is none of {}", name.substr(0, name_bytes_max), bot_skill_choices)};
    }
    return *skill;
}

}  // namespace kartstep
