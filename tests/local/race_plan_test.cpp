#include "local/race_plan.hpp"

#include <boost/test/unit_test.hpp>

#include "local/row_filler.hpp"
#include "race/step.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

using Texts = std::vector<std::string>;

RacePlan plan_of(const std::vector<std::pair<std::string, OptionValue>>& values) {
    RaceRules rules;
    for (const auto& [key, value] : values) {
        race_option(key).set(rules, value);
    }
    return make_race(rules, LoadedContent{});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(race_plan)

BOOST_AUTO_TEST_CASE(vehicles_and_bots_are_dealt_round_the_grid) {
    const RacePlan plan = plan_of({{"karts", std::uint64_t{5}},
                                   {"vehicles", Texts{"dkr/diddy", "dkr/velocity-101", "dkr/diddy"}},
                                   {"bots", Texts{"novice", "skilled"}}});
    BOOST_TEST(plan.race.setup().vehicles.size() == 2U);
    for (std::size_t kart = 0; kart < 5; ++kart) {
        BOOST_TEST(plan.race.vehicle(kart).name == (kart % 3 == 1 ? "dkr/velocity-101" : "dkr/diddy"));
        BOOST_TEST((plan.bots.at(kart) == (kart % 2 == 0 ? BotSkill::novice : BotSkill::skilled)));
    }
}

BOOST_AUTO_TEST_CASE(the_rules_of_a_setup_make_it_again) {
    const RacePlan plan = plan_of({{"track", std::string{"dunes"}},
                                   {"karts", std::uint64_t{3}},
                                   {"laps", std::uint64_t{2}},
                                   {"seed", std::uint64_t{9}},
                                   {"vehicles", Texts{"grip/tux", "dkr/heavy"}},
                                   {"settings", std::string{"weight=2"}},
                                   {"cheats", std::string{"vitaminb"}},
                                   {"contacts", false},
                                   {"pickups", Texts{"oil"}},
                                   {"time_limit_s", std::uint64_t{50}},
                                   {"finish_window_s", std::uint64_t{4}}});
    const Setup& setup = plan.race.setup();
    BOOST_TEST(setup.time_limit_ticks == 1500U);
    BOOST_TEST((setup.pickups == std::array{false, false, true}));
    BOOST_TEST(
        (make_race(rules_of(setup), LoadedContent{plan.track, vehicles_of(setup)}).race.setup() == setup));
}

BOOST_AUTO_TEST_CASE(every_option_refuses_a_value_of_no_type_under_its_own_key) {
    for (const RaceOption& option : race_options()) {
        RaceRules rules;
        BOOST_TEST(refuses([&] { option.set(rules, {}); }, option.key + ": must be "));
    }
}

BOOST_AUTO_TEST_CASE(loaded_content_never_takes_a_name_for_a_path) {
    const std::string track = source_path("examples/tracks/quarry.toml").string();
    const std::string vehicle = source_path("tests/data/stored-1/pod.toml").string();
    BOOST_TEST(refuses([&] { return plan_of({{"track", track}}); }, "neither built in nor loaded"));
    BOOST_TEST(refuses([&] { return plan_of({{"vehicles", vehicle}}); }, "neither built in nor loaded"));
    BOOST_TEST(refuses([&] { return plan_of({{"materials", track}}); }, "materials: no file is read here"));
}

BOOST_AUTO_TEST_CASE(a_row_has_each_persons_input_and_what_a_bot_alone_would_do) {
    const RacePlan plan = plan_of({{"karts", std::uint64_t{2}}});
    const RacingLine line{plan.race.track()};
    Driver alone{plan.race, 1, BotSkill::novice};
    RowFiller filler;
    RaceState state = initial_state(plan.race);
    for (Events events; state.tick < 200;) {
        const Input input{.x = static_cast<std::int8_t>(state.tick % 100)};
        const Row row = filler.fill(plan.race, state, [&](std::size_t kart) {
            return kart == 0 ? Control::person(input) : Control::bot(BotSkill::novice);
        });
        BOOST_TEST((row.inputs[0] == input && row.inputs[1] == alone.drive(plan.race, line, state)));
        BOOST_TEST((row.sources[0] == InputSource::player && row.sources[1] == InputSource::bot));
        step(plan.race, state, row, events);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
