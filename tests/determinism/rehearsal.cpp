// Built against a copy of the source to which rehearsal.sh has added a physics version. The kept replays must
// verify as ever, and each addition must be shown to be there. It uses names, not members, to find them.

#include <algorithm>
#include <cstdio>

#include "codec/error.hpp"
#include "codec/track_codec.hpp"
#include "handling/tuning_fields.hpp"
#include "local/race_plan.hpp"
#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "tests/determinism/corpus.hpp"

namespace kartstep::determinism {
namespace {

void require(bool holds, const char* claim) {
    if (!holds) {
        throw InputError{"it is not true that", claim};
    }
}

RaceState state_after(const Race& race, const std::vector<Row>& rows) {
    RaceState state = initial_state(race);
    Events events;
    for (const Row& row : rows) {
        step(race, state, row, events);
    }
    return state;
}

/// The first kart, once it has held `input` for `ticks` from the start signal.
KartState kart_after(const Race& race, Input input, std::uint32_t ticks) {
    std::vector<Row> rows(race.setup().countdown_ticks);
    rows.resize(rows.size() + ticks, {.inputs = {input}});
    return state_after(race, rows).karts[0];
}

/// A kept race's vehicles, and its track as it is loaded: built for the latest physics.
class KeptContent : public Content {
public:
    explicit KeptContent(const Race& race)
        : track_{value_or_throw(load_track(race.track().data()), "track")},
          vehicles_{vehicles_of(race.setup())} {}

    [[nodiscard]] LoadedTrack track(const RaceRules& /*rules*/,
                                    std::vector<std::string>& /*warnings*/) const override {
        return track_;
    }
    [[nodiscard]] VehicleSet vehicles(std::span<const std::string> /*names*/) const override {
        return vehicles_;
    }

private:
    LoadedTrack track_;
    VehicleSet vehicles_;
};

/// The new choice and the new key are the quick DKR car's.
bool is_plain(const KeptRace& kept) {
    const Setup& setup = kept.race.setup();
    return !uses_games(setup) && std::holds_alternative<dkr::Tuning>(setup.vehicles[0].tuning) &&
           std::holds_alternative<dkr::Tuning>(kept.race.vehicle(0).tuning);
}

void check_table(const KeptRace& kept, int version) {
    const KeptContent content{kept.race};
    RaceRules rules = rules_of(kept.race.setup());
    rules.physics = version;
    const RacePlan chosen = make_race(rules, content);
    rules.physics = RaceRules{}.physics;
    const RacePlan later = make_race(rules, content);

    // Rules fill the grid in order, and the corpus does not.
    Setup setup = chosen.race.setup();
    setup.karts = kept.race.setup().karts;
    const Race again = value_or_throw(Race::create(setup, chosen.race.shared_track()), kept.name);
    require(setup_digest(setup) == setup_digest(kept.race.setup()) &&
                hash_state(again, state_after(again, kept.rows)) ==
                    hash_state(kept.race, state_after(kept.race, kept.rows)),
            "rules that choose the old version give its hashes");
    require(later.race.shared_track() == later.track.track, "the new version shares the loaded track");
    require(chosen.race.track().physics() == physics_of(version).track &&
                chosen.race.track().physics() != later.race.track().physics(),
            "the old version has a track built for it");

    const auto recovery = [](const Race& race) {
        return kart_after(race, {.buttons = button::recover}, 1).progress.recovery_ticks;
    };
    require(recovery(later.race) == recovery(chosen.race) + 7, "the new value lengthens a recovery");
    const auto steers = [](const Race& race) {
        return kart_after(race, {.x = 127, .buttons = button::a}, 30).body.heading !=
               kart_after(race, {.buttons = button::a}, 30).body.heading;
    };
    require(steers(chosen.race) && !steers(later.race), "the new choice reaches the model");
}

void check_material(const auto& original) {
    if constexpr (requires { original.materials[0].rehearsed; }) {
        auto data = original;
        const Digest before = track_hash(data);
        data.materials[0].rehearsed = 1_fx;
        require(track_hash(data) != before, "a track that uses the new property has a new hash");
        require(value_or_throw(decode_track(encode_track(data)), "track").track->data() == data,
                "the new property is stored");
    } else {
        require(false, "materials have a new property");
    }
}

void check_additions(const KeptRace& kept) {
    Setup setup = kept.race.setup();
    setup.physics_version = physics_version_latest;
    const Race later = value_or_throw(Race::create(setup, kept.race.shared_track()), kept.name);
    const auto has_field = [](const Race& race) {
        return std::ranges::count(state_fields(race), "rehearsed", &Field::name) > 0;
    };
    require(has_field(later) && !has_field(kept.race), "only the new version has the new state field");

    require(!set_tuning(setup.vehicles[0].tuning, "rehearsed", "1"), "there is a new tuning key");
    require(rules_hash(setup) != rules_hash(later.setup()), "the new rules hash covers the new key");
    require(value_or_throw(decode_setup(encode_setup(setup)), "setup").setup == setup,
            "the new key is stored");
    setup.physics_version = kept.race.setup().physics_version;
    require(validate(setup).has_value(), "an old version refuses the new key");

    check_material(kept.race.track().data());
}

}  // namespace
}  // namespace kartstep::determinism

int main() try {
    using namespace kartstep::determinism;
    for (int version = 1; version < kartstep::physics_version_latest; ++version) {
        const std::vector<KeptRace> races = check_folder(version_folder("tests/data/corpus", version));
        const auto kept = std::ranges::find_if(races, is_plain);
        require(kept != races.end(), "a kept race is a classic one with a DKR car first");
        check_table(*kept, version);
        check_additions(*kept);
        std::printf(
            "physics %d keeps its hashes beside a new value, choice, state field, tuning key and material "
            "property\n",
            version);
    }
    require(kartstep::physics_version_latest > 1, "there is a new version");
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
