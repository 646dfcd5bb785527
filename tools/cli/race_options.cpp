#include "tools/cli/race_options.hpp"

#include <fmt/format.h>

#include <utility>

#include "codec/error.hpp"
#include "import/file_content.hpp"

namespace kartstep {

void declare_race_option(const Options& command, RaceRules& target, std::string_view key) {
    const RaceOption& option = race_option(key);
    const std::string flag = flag_of(key);
    if (option.kind == RaceOption::Kind::boolean) {
        const bool negated = flag.starts_with("--no-");
        command.flag(
            flag, [&option, &target, negated](bool on) { option.set(target, on != negated); },
            (negated ? "Switch off: " : "") + option.help);
        return;
    }
    const Options::Kind kind = option.kind == RaceOption::Kind::texts  ? Options::Kind::texts
                               : option.kind == RaceOption::Kind::text ? Options::Kind::text
                                                                       : Options::Kind::number;
    const auto take = [&option, &target](const std::vector<std::string>& typed) {
        option.set(target, option.parse(typed));
    };
    command.values({flag, kind}, take, option.help, option.show ? option.show(target) : "");
}

void declare_race_options(const Options& command, RaceRules& target) {
    for (const RaceOption& option : race_options()) {
        declare_race_option(command, target, option.key);
    }
}

void declare_materials_option(const Options& command, std::vector<std::string>& files) {
    command.texts("--materials", files, race_option("materials").help);
}

void check_players_fit(std::string_view option, int players, const Race& race) {
    if (std::cmp_greater(players, race.kart_count())) {
        throw InputError{option, fmt::format("{} players do not fit in {} karts; raise --karts", players,
                                             race.kart_count())};
    }
}

RacePlan plan_race(const RaceRules& rules) {
    RacePlan plan = make_race(rules, FileContent{});
    warn(plan.warnings);
    return plan;
}

}  // namespace kartstep
