// Built against a copy of the source to which rehearsal.sh has added a physics version. The kept replays must
// verify as ever, and each addition must be shown to be there. It uses names, not members, to find them.

#include <algorithm>
#include <cstdio>

#include "codec/error.hpp"
#include "codec/track_codec.hpp"
#include "handling/tuning_fields.hpp"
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

Vec3 last_position(const Race& race, const std::vector<Row>& rows) {
    RaceState state = initial_state(race);
    Events events;
    for (const Row& row : rows) {
        step(race, state, row, events);
    }
    return state.karts[0].body.position;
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

/// The first kart must be a DKR car.
void check_additions(const KeptRace& kept) {
    Setup setup = kept.race.setup();
    setup.physics_version = physics_version_latest;
    const Race later = value_or_throw(Race::create(setup, kept.race.shared_track()), kept.name);
    const auto has_field = [](const Race& race) {
        return std::ranges::count(state_fields(race), "rehearsed", &Field::name) > 0;
    };
    require(has_field(later) && !has_field(kept.race), "only the new version has the new state field");
    require(last_position(later, kept.rows) != last_position(kept.race, kept.rows),
            "the new version drives differently");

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
        check_additions(check_folder(version_folder("tests/data/corpus", version)).front());
        std::printf(
            "physics %d keeps its hashes beside a new state field, tuning key and material property\n",
            version);
    }
    require(kartstep::physics_version_latest > 1, "there is a new version");
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
