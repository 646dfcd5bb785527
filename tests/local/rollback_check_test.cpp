#include "local/rollback_check.hpp"

#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "local/race_plan.hpp"
#include "race/step.hpp"
#include "rules/rules_with.hpp"

namespace kartstep::test {
namespace {

enum class Flaw : std::uint8_t { none, range, hidden, counter, latch, making, event };

struct Tallies {
    std::uint8_t small = 0;  ///< Padding follows it.
    std::int64_t count = 0;
    std::int64_t hidden = 0;

    static void describe(auto& self, auto&& visit) {
        visit(field::integer("small", 0, 9), self.small);
        visit(field::integer("count", 0, 1'000'000), self.count);
    }

    friend bool operator==(const Tallies&, const Tallies&) = default;
};

/// Each flaw first acts in the row that leads to the state of tick 21.
class FlawedRules final : public RulesWith<Tallies> {
public:
    FlawedRules(Flaw flaw, std::int64_t serial) : flaw_{flaw}, serial_{serial} {}

    static Result<std::shared_ptr<const Rules>> make(const Race& race) {
        static std::int64_t made = 0;
        return {std::make_shared<const FlawedRules>(static_cast<Flaw>(race.setup().game.values[0]), ++made)};
    }

    void after_moving(RulesContext& context) const override {
        Tallies& own = state_of(context);
        const std::uint32_t tick = context.state().tick;
        ++own.count;
        // Only a rollback from 40 ticks later can tell.
        own.count += flaw_ == Flaw::latch && tick <= 20 ? outside_ : 0;
        switch (tick >= 20 ? flaw_ : Flaw::none) {
            case Flaw::none:
                break;
            case Flaw::range:
                own.small = 10;
                break;
            case Flaw::hidden:
                own.hidden = 1;
                break;
            case Flaw::counter:
                own.count += ++outside_;
                break;
            case Flaw::latch:
                outside_ |= tick == 60 ? 1 : 0;
                break;
            case Flaw::making:
                own.count += serial_;
                break;
            case Flaw::event:
                context.add_event(0, EventKind::game, static_cast<std::size_t>(++outside_));
                break;
        }
    }

private:
    Flaw flaw_;
    std::int64_t serial_;
    mutable std::int64_t outside_ = 0;
};

std::optional<RollbackFault> first_fault(Flaw flaw) {
    static const RacePlan plan = make_race({}, LoadedContent{});
    Setup setup = plan.race.setup();
    setup.karts.resize(1);
    setup.countdown_ticks = 0;
    setup.time_limit_ticks = 150;
    setup.game = {"flawed", "test.flawed", 1, {static_cast<std::int64_t>(flaw)}, FlawedRules::make};
    const Race race = *Race::create(setup, plan.race.shared_track());

    RollbackCheck check{race};
    Events events;
    for (RaceState state = initial_state(race); !state.over();) {
        step(race, state, {}, events);
        if (std::optional<RollbackFault> fault = check.add({}, state, events)) {
            return fault;
        }
    }
    return std::nullopt;
}

void check_found(Flaw flaw, RollbackFault::Kind kind, const std::string& start) {
    const RollbackFault fault = first_fault(flaw).value_or(RollbackFault{});
    BOOST_TEST((fault.kind == kind));
    BOOST_TEST(fault.tick == 21U);
    BOOST_TEST(fault.message.starts_with("tick 21: " + start), fault.message);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rollback_check)

BOOST_AUTO_TEST_CASE(sound_rules_pass) {
    BOOST_TEST(!first_fault(Flaw::none));
}

BOOST_AUTO_TEST_CASE(each_flaw_is_named_at_the_tick_in_which_it_first_acts) {
    using enum RollbackFault::Kind;
    check_found(Flaw::range, out_of_range, "rules.small");
    check_found(Flaw::hidden, not_described, "a member of the rules' state is left out of describe");
    check_found(Flaw::counter, not_deterministic, "rules.count is not deterministic: it was 22, and is 23");
    check_found(Flaw::making, not_restored, "rules.count is not restored");
    check_found(Flaw::event, not_deterministic, "the list of events is not deterministic");
}

BOOST_AUTO_TEST_CASE(what_is_kept_outside_the_state_is_found_though_it_changes_long_after_it_is_read) {
    const RollbackFault fault = first_fault(Flaw::latch).value_or(RollbackFault{});
    BOOST_TEST(fault.message.find("rules.count is not deterministic") != std::string::npos);
    BOOST_TEST(fault.tick <= 21U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
