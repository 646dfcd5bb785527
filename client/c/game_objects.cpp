// What a race's rules publish: kinds, objects, scores and the clock.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "client/c/boundary.hpp"
#include "client/c/session.hpp"
#include "content/games.hpp"
#include "race/rules.hpp"

using namespace kartstep;
using namespace kartstep::capi;

std::optional<kartstep_game> kartstep_session::game() const {
    const std::optional<CurrentRace> now = view();
    if (!now) {
        return std::nullopt;
    }
    const Setup& setup = now->race.setup();
    const GameView rules = now->race.rules().view(now->race, now->latest);
    // The clock stands still in the countdown.
    const double ticks_unshown =
        std::max(now->latest.tick - std::max<double>(presenter().tick(), setup.countdown_ticks), 0.0);
    return kartstep_game{
        .is_classic = flag(setup.game.is_classic()),
        .name = game_name_.c_str(),
        .time_left = rules.ticks_left ? (*rules.ticks_left + ticks_unshown) / ticks_per_second : -1,
        .kind_count = count_of(kind_names_),
        .object_count = count_of(presenter().objects()),
        .teams = setup.teams,
        .ranks_by_score = flag(rules.ranks_by_score),
        .friendly_fire = flag(rules.friendly_fire)};
}

std::optional<kartstep_kind> kartstep_session::kind(std::size_t index) const {
    const std::optional<CurrentRace> now = view();
    if (!now || index >= kind_names_.size()) {
        return std::nullopt;
    }
    const ObjectKind& own = now->race.rules().kinds()[index];
    return kartstep_kind{.look = static_cast<std::int32_t>(own.look),
                         .name = kind_names_[index].c_str(),
                         .colour = own.colour,
                         .radius = static_cast<float>(to_double(own.size)),
                         .reach = static_cast<float>(to_double(own.radius)),
                         .role = static_cast<std::int32_t>(own.role),
                         .use = static_cast<std::int32_t>(own.use),
                         .range = static_cast<float>(to_double(own.range)),
                         .backwards = flag(own.backwards)};
}

std::int32_t kartstep_session::kind_index(std::optional<std::uint16_t> index) const {
    return index && *index < kind_names_.size() ? *index : -1;
}

kartstep_status kartstep_builtin_game(uint32_t index, const char** name) {
    return guarded([&] {
        const char*& output = required(name, "name");
        static const std::vector<std::string> names = builtin_game_names();
        if (index >= names.size()) {
            return KARTSTEP_NONE;
        }
        output = names[index].c_str();
        return KARTSTEP_OK;
    });
}

kartstep_status kartstep_session_get_game(const kartstep_session* session, kartstep_game* game) {
    return guarded([&] { return Output{game, "game"}.write_any(required(session, "session").game()); });
}

kartstep_status kartstep_session_get_kind(const kartstep_session* session, uint32_t index,
                                          kartstep_kind* kind) {
    return guarded([&] { return Output{kind, "kind"}.write_any(required(session, "session").kind(index)); });
}

kartstep_status kartstep_session_get_object(const kartstep_session* session, uint32_t index,
                                            kartstep_object* object) {
    return guarded([&] {
        const Output output{object, "object"};
        const Presenter& presenter = required(session, "session").presenter();
        if (!presenter.has_race()) {
            return kartstep_status{KARTSTEP_NONE};
        }
        return output.write_item(presenter.objects(), index, [](const ShownObject& shown) {
            kartstep_object result{.id = shown.id,
                                   .kind = shown.kind,
                                   .owner = shown.owner ? *shown.owner : -1,
                                   .target = shown.target ? *shown.target : -1,
                                   .heading = static_cast<float>(shown.heading)};
            store(shown.position, result.position);
            store(shown.velocity, result.velocity);
            return result;
        });
    });
}

kartstep_status kartstep_session_get_team_score(const kartstep_session* session, uint32_t team,
                                                int64_t* score) {
    return guarded([&] {
        std::int64_t& output = required(score, "score");
        const std::optional<CurrentRace> now = required(session, "session").view();
        if (!now || team == 0 || team > now->race.setup().teams) {
            return KARTSTEP_NONE;
        }
        output = team_score(now->race, now->confirmed, static_cast<std::uint8_t>(team));
        return KARTSTEP_OK;
    });
}
