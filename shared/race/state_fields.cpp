#include "race/state_fields.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include "handling/tuning_fields.hpp"
#include "math/inlining.hpp"
#include "race/progress.hpp"
#include "race/rules.hpp"
#include "race/step.hpp"
#include "race/xxh3.hpp"

namespace kartstep {
namespace {

constexpr Fixed position_max = world_extent + 100_fx;
/// Metres: above what pushes and slopes can add to `travel_max` in a tick.
constexpr Fixed move_max = 16_fx;
constexpr Microseconds time_max = std::int64_t{ticks_max} * 1'000'000;
constexpr std::int64_t timer_max = std::int64_t{2} * ticks_max;

/// What a field belongs to, such as `kart[2]`; empty for the race's own.
struct Owner {
    std::string_view list;
    std::size_t index = 0;
    std::string_view part;  ///< Tells an exact model's heading, pitch and roll from its body's.
};

void describe_position(auto& position, auto&& visit) {
    visit(field::fixed("position.x", -position_max, position_max), position.x);
    visit(field::fixed("position.y", -position_max, position_max), position.y);
    visit(field::fixed("position.z", -position_max, position_max), position.z);
}

void describe_body(auto& body, auto&& visit) {
    describe_position(body.position, visit);
    visit(field::angle("heading"), body.heading);
    visit(field::fixed("travel.x", -move_max, move_max), body.travel.x);
    visit(field::fixed("travel.z", -move_max, move_max), body.travel.z);
    visit(field::fixed("rise", -move_max, move_max), body.rise);
    visit(field::fixed("climb", -move_max, move_max), body.climb);
    visit(field::fixed("shove.x", -move_max, move_max), body.shove.x);
    visit(field::fixed("shove.z", -move_max, move_max), body.shove.z);
    visit(field::fixed("pitch", -1_fx, 1_fx), body.pitch);
    visit(field::fixed("roll", -1_fx, 1_fx), body.roll);
    for (std::size_t wheel = 0; wheel < body.wheels.size(); ++wheel) {
        visit(field::integer("wheel", 0, Body::in_air).at(wheel), body.wheels[wheel]);
    }
    visit(field::boolean("touching_wall"), body.touching_wall);
    visit(field::boolean("touching_kart"), body.touching_kart);
}

void describe_progress(const Race& race, auto& progress, auto&& visit) {
    constexpr Fixed distance_max = lap_length_max * (lap_count_max + 2);
    const auto last_segment = std::max<std::int64_t>(std::ssize(race.track().driveline().segments()) - 1, 0);
    visit(field::integer("segment", 0, last_segment), progress.place.segment);
    visit(field::integer("lap", -lap_count_max, lap_count_max), progress.place.lap);
    visit(field::integer("last_footing.segment", 0, last_segment), progress.last_footing.segment);
    visit(field::integer("last_footing.lap", -lap_count_max, lap_count_max), progress.last_footing.lap);
    visit(field::fixed("distance", -distance_max, distance_max), progress.distance);
    visit(field::integer("laps_done", 0, race.setup().laps), progress.laps_done);
    visit(field::integer("lap_start", 0, time_max), progress.lap_start);
    visit(field::integer("last_lap", 0, time_max), progress.last_lap);
    visit(field::integer("best_lap", 0, time_max), progress.best_lap);
    visit(field::boolean("finished"), progress.finished);
    visit(field::integer("lost_ticks", 0, race.physics().lost_ticks_max), progress.lost_ticks);
    visit(field::integer("air_ticks", 0, race.physics().air_ticks_max), progress.air_ticks);
    visit(field::integer("recovery_ticks", 0, race.physics().recovery_ticks), progress.recovery_ticks);
    visit(field::integer("respawns", 0, ticks_max), progress.respawns);
    visit(field::integer("wrong_way_ticks", 0, wrong_way_ticks_max).added_in(2), progress.wrong_way_ticks);
    visit(field::fixed("rejoin_reach", {}, rejoin_reach_max).added_in(2), progress.rejoin_reach);
    visit(field::fixed("setback", -distance_max, distance_max).added_in(2), progress.setback);
    visit(field::integer("setback_tick", 0, ticks_max).added_in(2), progress.setback_tick);
}

void describe_effects(auto& effects, auto&& visit) {
    const auto add = [&](const Field& field, auto& value) { visit(field.added_in(2), value); };
    const auto timer = [](std::string_view name) { return field::integer(name, 0, Effects::ticks_max); };
    const auto push = [](std::string_view name) {
        return field::fixed(name, -Effects::push_max, Effects::push_max);
    };
    add(timer("effect.boost_ticks"), effects.boost_ticks);
    add(timer("effect.slow_ticks"), effects.slow_ticks);
    add(timer("effect.spin_ticks"), effects.spin_ticks);
    add(timer("effect.stun_ticks"), effects.stun_ticks);
    add(timer("effect.push_ticks"), effects.push_ticks);
    add(timer("effect.shield_ticks"), effects.shield_ticks);
    add(timer("effect.grace_ticks"), effects.grace_ticks);
    add(field::integer("effect.boost_level", 0, boost_level_max), effects.boost_level);
    add(field::integer("effect.shield_hits", 0, 255), effects.shield_hits);
    add(field::boolean("effect.just_hit"), effects.just_hit);
    add(field::fixed("effect.slowing", {}, Effects::slowing_max), effects.slowing);
    add(field::fixed("effect.pace", 0.05_fx, 1.6_fx), effects.pace);
    add(field::fixed("effect.handicap", -Effects::handicap_max, Effects::handicap_max), effects.handicap);
    add(push("effect.push.x"), effects.push.x);
    add(push("effect.push.y"), effects.push.y);
    add(push("effect.push.z"), effects.push.z);
}

void describe_kart(const Race& race, std::size_t index, auto& kart, auto&& within) {
    const auto visit = within({"kart", index});
    describe_body(kart.body, visit);
    with_model(race.vehicle(index).tuning, kart.model, [&]<class M>(M, const auto&, auto& own) {
        M::State::describe(own, within({"kart", index, ExactModel<M> ? "exact." : ""}));
    });
    describe_progress(race, kart.progress, visit);
    visit(field::integer("input.x", -128, 127), kart.previous_input.x);
    visit(field::integer("input.y", -128, 127), kart.previous_input.y);
    visit(field::integer("input.buttons", 0, 0xffff), kart.previous_input.buttons);
    visit(field::integer("bananas", 0, bananas_max), kart.bananas);
    visit(field::choice("item", item_names), kart.item);
    visit(field::boolean("on_oil"), kart.on_oil);
    describe_effects(kart.effects, visit);
    visit(field::integer("score", -Tally::score_max, Tally::score_max).added_in(2), kart.tally.score);
    visit(field::integer("eliminated_tick", 0, ticks_max).added_in(2), kart.tally.eliminated_tick);
    visit(field::integer("items_used", 0, 0xffff).added_in(2), kart.tally.items_used);
    visit(field::integer("hits_taken", 0, 0xffff).added_in(2), kart.tally.hits_taken);
}

/// Calls `visit(owner, field, value)` for each field that the race's physics version has. Those of
/// its rules, if they are not the classic ones, come after.
void describe_state(const Race& race, auto& state, auto&& visit) {
    // A copy, so that the compiler need not read the version again after each field is written.
    const Physics physics = race.physics();
    const auto within = [&](Owner owner) {
        return [&, owner](const Field& field, auto& value) {
            if (physics.has(field.since)) {
                visit(owner, field, value);
            }
        };
    };
    within({})(field::integer("tick", 0, ticks_max), state.tick);
    within({})(field::choice("end", race_end_names), state.end);
    for (std::size_t i = 0; i < race.kart_count(); ++i) {
        describe_kart(race, i, state.karts[i], within);
    }
    within({})(field::boolean("wants_secret").added_in(2), state.wants_secret);
    if (!race.setup().game.is_classic()) {
        return;
    }
    for (std::size_t i = 0; i < race.track().data().pickups.size(); ++i) {
        within({"pickup", i})(field::integer("return_tick", 0, timer_max), state.pickup_return_ticks[i]);
    }
    for (std::size_t i = 0; i < state.slicks.size(); ++i) {
        describe_position(state.slicks[i].ground, within({"slick", i}));
        within({"slick", i})(field::integer("dry_tick", 0, timer_max), state.slicks[i].dry_tick);
    }
}

std::string prefix_of(Owner owner) {
    return owner.list.empty()
               ? std::string{owner.part}
               : std::string{owner.list} + '[' + std::to_string(owner.index) + "]." + std::string{owner.part};
}

std::vector<std::int64_t> rules_values(const Race& race, const RaceState& state) {
    std::array<std::int64_t, Rules::fields_max>
        values;  // NOLINT(*-member-init): only what is written is read.
    const auto count = static_cast<std::ptrdiff_t>(race.rules().flatten(state.rules, values));
    return {values.begin(), values.begin() + count};
}

struct OwnedValue {
    Owner owner;
    Field field;
    std::int64_t raw;
};

std::vector<OwnedValue> owned_values(const Race& race, const RaceState& state) {
    std::vector<OwnedValue> values;
    describe_state(race, state, [&](Owner owner, const Field& field, const auto& value) {
        values.push_back({owner, field, to_raw(value)});
    });
    const std::vector<Field> fields = race.rules().fields();
    const std::vector<std::int64_t> own = rules_values(race, state);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        values.push_back({{.part = "rules."}, fields[i], own[i]});
    }
    return values;
}

constexpr std::int64_t with_bytes_swapped(std::int64_t value) {
    std::uint64_t swapped = 0;
    for (int byte = 0; byte < 8; ++byte) {
        swapped = swapped << 8 | (static_cast<std::uint64_t>(value) >> (8 * byte) & 0xff);
    }
    return static_cast<std::int64_t>(swapped);
}
static_assert(with_bytes_swapped(0x0102) == 0x0201'0000'0000'0000);

}  // namespace

KARTSTEP_FLATTEN std::uint64_t hash_state(const Race& race, const RaceState& state) {
    // Fields average well over two bytes; the assertion below guards that.
    constexpr std::size_t own_fields_max = (sizeof(RaceState) - sizeof(RulesState)) / 2;
    std::array<std::int64_t, own_fields_max + Rules::fields_max> words;
    std::size_t count = 0;
    describe_state(race, state, [&](Owner, const Field&, const auto& value) {
        assert(count < own_fields_max);
        words[count++] = to_raw(value);
    });
    count += race.rules().flatten(state.rules, std::span{words}.subspan(count).first<Rules::fields_max>());
    if constexpr (std::endian::native != std::endian::little) {
        std::ranges::transform(std::span{words}.first(count), words.begin(), with_bytes_swapped);
    }
    return xxh3(std::as_bytes(std::span{words}.first(count)));
}

std::vector<std::int64_t> flatten_state(const Race& race, const RaceState& state) {
    std::vector<std::int64_t> values;
    describe_state(race, state,
                   [&](Owner, const Field&, const auto& value) { values.push_back(to_raw(value)); });
    std::ranges::copy(rules_values(race, state), std::back_inserter(values));
    return values;
}

std::vector<Field> state_fields(const Race& race) {
    std::vector<Field> fields;
    for (const OwnedValue& value : owned_values(race, initial_state(race))) {
        fields.push_back(value.field);
    }
    return fields;
}

Result<RaceState> restore_state(const Race& race, std::span<const std::int64_t> values) {
    RaceState state = initial_state(race);
    const std::vector<OwnedValue> expected = owned_values(race, state);
    if (values.size() != expected.size()) {
        return Problem{"the state has " + std::to_string(values.size()) + " values instead of " +
                       std::to_string(expected.size())};
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (const std::optional<Problem> problem = check_field(expected[i].field, values[i])) {
            return Problem{prefix_of(expected[i].owner) + problem->message};
        }
    }
    std::size_t next = 0;
    describe_state(race, state, [&]<class Value>(Owner, const Field&, Value& value) {
        value = from_raw<Value>(values[next++]);
    });
    race.rules().restore(state.rules, values.subspan(next));
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        for (const std::uint16_t material : state.karts[kart].body.wheels) {
            if (material != Body::in_air && material >= race.track().data().materials.size()) {
                return Problem{prefix_of({"kart", kart}) + "wheel names a material that does not exist"};
            }
        }
    }
    return state;
}

std::optional<StateDifference> first_difference(const Race& race, const RaceState& first,
                                                const RaceState& second) {
    const std::vector<OwnedValue> ours = owned_values(race, first);
    const std::vector<OwnedValue> theirs = owned_values(race, second);
    for (std::size_t i = 0; i < ours.size(); ++i) {
        const auto& [owner, field, raw] = ours[i];
        if (raw != theirs[i].raw) {
            return StateDifference{prefix_of(owner) + field_key(field), field_text(field, raw),
                                   field_text(field, theirs[i].raw)};
        }
    }
    return std::nullopt;
}

}  // namespace kartstep
