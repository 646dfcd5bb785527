#include "server/host/private_room_maker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "base/hints.hpp"
#include "codec/error.hpp"
#include "codec/secret_random.hpp"

namespace kartstep {
namespace {

using Names = std::vector<std::string>;

constexpr auto client_race_keys =
    std::to_array<std::string_view>({"track", "game", "vehicles", "laps", "karts", "teams", "bots"});
constexpr auto client_room_keys =
    std::to_array<std::string_view>({"cup", "vote", "races", "seats", "room_data"});
constexpr std::size_t private_races_max = 1000;

void require_among(std::string_view key, const Names& names, const Names& allowed) {
    for (const std::string& name : names) {
        if (std::ranges::count(allowed, name) == 0) {
            throw OptionError{key, fmt::format("this server does not offer '{}'{}",
                                               name.substr(0, name_bytes_max), hint_for(name, allowed))};
        }
    }
}

/// A client's options: the values of each key, in order.
class ClientOptions {
public:
    explicit ClientOptions(std::span<const std::string> lines) {
        Names keys{client_race_keys.begin(), client_race_keys.end()};
        keys.insert(keys.end(), client_room_keys.begin(), client_room_keys.end());
        for (const std::string& line : lines) {
            const std::string key = line.substr(0, line.find('='));
            if (std::ranges::count(keys, key) == 0) {
                throw InputError{fmt::format("a private room has no option '{}'{}",
                                             key.substr(0, name_bytes_max), hint_for(key, keys))};
            }
            if (key == line) {
                throw OptionError{key, "needs a value, as KEY=VALUE"};
            }
            values_[key].push_back(line.substr(key.size() + 1));
        }
    }

    [[nodiscard]] Names all(std::string_view key) const {
        const auto found = values_.find(std::string{key});
        return found != values_.end() ? found->second : Names{};
    }

    [[nodiscard]] std::optional<std::string> one(std::string_view key) const {
        const Names given = all(key);
        if (given.size() > 1) {
            throw OptionError{key, "is given more than once"};
        }
        return given.empty() ? std::nullopt : std::optional{given.front()};
    }

    [[nodiscard]] std::optional<std::size_t> whole(std::string_view key, std::size_t least,
                                                   std::size_t most) const {
        const std::optional<std::string> text = one(key);
        if (!text) {
            return std::nullopt;
        }
        std::size_t number = 0;
        const char* const end = text->data() + text->size();
        const auto [stop, error] = std::from_chars(text->data(), end, number);
        if (error != std::errc{} || stop != end || number < least || number > most) {
            throw OptionError{key, fmt::format("must be a whole number from {} to {}", least, most)};
        }
        return number;
    }

private:
    std::map<std::string, Names> values_;
};

void allow_all_or_check(Names& allowed, std::string_view key, const Names& known) {
    require_among(key, allowed, known);
    if (allowed.empty()) {
        allowed = known;
    }
}

}  // namespace

PrivateRoomMaker::PrivateRoomMaker(const Catalog& catalog, PrivateRoomRules allowed)
    : catalog_{&catalog}, allowed_{std::move(allowed)} {
    allow_all_or_check(allowed_.tracks, "private_track", catalog.track_names());
    allow_all_or_check(allowed_.games, "private_game", catalog.game_names());
    allow_all_or_check(allowed_.vehicles, "private_vehicle", catalog.vehicle_names());
    // With each vehicle, since some make more of a track the first time that they race on it.
    RaceRules rules{.karts = 1, .physics = catalog.usual_rules().physics};
    rules.game = Game{}.name;
    for (const std::string& track : allowed_.tracks) {
        rules.track = track;
        for (const std::string& vehicle : allowed_.vehicles) {
            rules.vehicles = {vehicle};
            try {
                static_cast<void>(catalog.room(rules));
            } catch (const InputError&) {
                continue;  // The server's physics lacks one of them, as a client that asks will be told.
            }
        }
    }
}

Result<RoomSpec> PrivateRoomMaker::operator()(std::span<const std::string> options) const {
    try {
        return make(options);
    } catch (const InputError& error) {
        return Problem{error.what()};
    }
}

RoomSpec PrivateRoomMaker::make(std::span<const std::string> options) const {
    const ClientOptions given{options};
    const RoomSpec& usual = catalog_->usual();
    require_among("track", given.all("track"), allowed_.tracks);
    require_among("cup", given.all("cup"), allowed_.tracks);
    require_among("game", given.all("game"), allowed_.games);
    require_among("vehicles", given.all("vehicles"), allowed_.vehicles);
    static_cast<void>(given.whole("laps", 1, static_cast<std::size_t>(allowed_.laps_max)));
    static_cast<void>(given.whole("karts", 1, usual.race.kart_count()));

    RaceRules rules = catalog_->usual_rules();
    if (!usual.seed_is_fixed) {
        rules.seed = SecretRandom::system().next() >> 32;
    }
    for (const std::string_view key : client_race_keys) {
        if (const Names values = given.all(key); !values.empty()) {
            const RaceOption& option = race_option(key);
            option.set(rules, option.parse(values));
        }
    }
    const Names cup = given.all("cup");
    if (rules.track && !cup.empty()) {
        throw OptionError{"cup", "cannot be used with `track`"};
    }
    RoomSpec spec = catalog_->room(rules, rules.track || !cup.empty() ? cup : catalog_->usual_cup());
    spec.gather_time.reset();
    spec.seats = given.whole("seats", 1, spec.race.kart_count()).value_or(spec.race.kart_count());
    spec.races = static_cast<std::uint32_t>(given.whole("races", 0, private_races_max).value_or(spec.races));
    if (const std::optional<std::string> vote = given.one("vote")) {
        if (*vote != "true" && *vote != "false") {
            throw OptionError{"vote", "must be true or false"};
        }
        spec.vote = *vote == "true";
    }
    if (const std::optional<std::string> hex = given.one("room_data")) {
        spec.data = read_room_data(*hex);
    }
    return spec;
}

}  // namespace kartstep
