#include "replay/rules_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "codec/text.hpp"
#include "content/changed_game.hpp"

namespace kartstep {
namespace {

std::string names_switched_on(std::span<const std::string_view> names, std::span<const bool> switches) {
    std::vector<std::string_view> chosen;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (switches[i]) {
            chosen.push_back(names[i]);
        }
    }
    return chosen.empty() ? "none" : fmt::to_string(fmt::join(chosen, ", "));
}

}  // namespace

std::string rules_text(const ReplayHeader& header) {
    const Setup& setup = header.setup;
    std::vector<std::string_view> vehicles;
    vehicles.reserve(setup.vehicles.size());
    for (const Vehicle& vehicle : setup.vehicles) {
        vehicles.emplace_back(vehicle.name);
    }
    std::string game = setup.game.is_classic() ? "" : "; game " + game_label(setup.game);
    game += setup.teams == 0 ? "" : fmt::format("; teams {}", setup.teams);
    return fmt::format(
        "track '{}' with hash {}; laps {}{}; vehicles {}; contacts {}; pickups {}; cheats {}; seed {}; "
        "countdown {} ticks; physics {}",
        header.track_name, to_hex(ByteView{setup.track_hash}.first(4)), setup.laps, game,
        fmt::join(vehicles, ", "), setup.kart_contacts ? "on" : "off",
        names_switched_on(pickup_names, setup.pickups),
        names_switched_on(cheat_names, std::array{setup.cheats.vitamin_b, setup.cheats.bogus_bananas}),
        header.occasion.seed_is_fixed ? fmt::format("fixed at {}", setup.seed) : "not fixed",
        setup.countdown_ticks, setup.physics_version);
}

}  // namespace kartstep
