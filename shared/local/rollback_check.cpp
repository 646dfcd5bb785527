#include "local/rollback_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "codec/error.hpp"
#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "rules/rules_with.hpp"

namespace kartstep {
namespace {

constexpr std::size_t rollback_depth_max = 8;
constexpr std::size_t old_ticks_max = 61;

RollbackFault rollback_fault(RollbackFault::Kind kind, std::uint32_t tick, std::string_view what) {
    return {kind, tick, fmt::format("tick {}: {}", tick, what)};
}

}  // namespace

RollbackCheck::RollbackCheck(const Race& race)
    : race_{&race},
      newcomer_{value_or_throw(Race::create(race.setup(), race.shared_track()), "the race, made again")},
      state_{initial_state(race)} {}

std::optional<RollbackFault> RollbackCheck::add(const Row& row, const RaceState& after,
                                                const Events& events) {
    using enum RollbackFault::Kind;
    std::optional<RollbackFault> fault = recent_.empty() ? take_snapshot(state_) : std::nullopt;
    if (recent_.size() == rollback_depth_max) {
        recent_.pop_front();
    }
    recent_.push_back({state_, restored_, row, after, {events.begin(), events.end()}});

    // Copies go before snapshots, so that a snapshot is blamed only for what a copy gets right.
    const std::size_t depth = 1 + std::size_t{after.tick} * 5 % recent_.size();
    fault = fault ? fault : take_snapshot(after);
    fault = fault ? fault : roll_back(1, not_deterministic);
    fault = fault ? fault : roll_back(depth, not_deterministic);
    fault = fault ? fault : roll_back(depth, not_restored);

    // What is kept outside the state may change seldom, so one tick from long ago is run as well.
    if (old_.size() < old_ticks_max) {
        old_.push_back(recent_.back());
    } else if (events.size() != 0 || after.tick % 16 == 0) {
        old_[after.tick % old_ticks_max] = recent_.back();
    }
    const Tick& old = old_[std::size_t{after.tick} * 7 % old_.size()];
    RaceState state = old.before;
    return fault ? fault : run_again(old, state, not_deterministic);
}

std::optional<RollbackFault> RollbackCheck::take_snapshot(const RaceState& state) {
    const Result<RaceState> restored = restore_state(newcomer_, flatten_state(*race_, state));
    if (!restored) {
        return rollback_fault(RollbackFault::Kind::out_of_range, state.tick,
                              restored.problem().message + ", and is outside that range");
    }
    const auto* const rules = dynamic_cast<const StatefulRules*>(&race_->rules());
    if (rules != nullptr && !rules->are_same(state.rules, restored->rules)) {
        const auto& bytes = state.rules.bytes;
        return rollback_fault(
            RollbackFault::Kind::not_described, state.tick,
            fmt::format("a member of the rules' state is left out of describe: a snapshot loses byte {}",
                        std::ranges::mismatch(bytes, restored->rules.bytes).in1 - bytes.begin()));
    }
    state_ = state;
    restored_ = *restored;
    return std::nullopt;
}

std::optional<RollbackFault> RollbackCheck::roll_back(std::size_t depth, RollbackFault::Kind kind) const {
    const std::size_t first = recent_.size() - depth;
    RaceState state =
        kind == RollbackFault::Kind::not_restored ? recent_[first].restored : recent_[first].before;
    for (std::size_t index = first; index < recent_.size(); ++index) {
        if (std::optional<RollbackFault> fault = run_again(recent_[index], state, kind)) {
            return fault;
        }
    }
    return std::nullopt;
}

std::optional<RollbackFault> RollbackCheck::run_again(const Tick& tick, RaceState& state,
                                                      RollbackFault::Kind kind) const {
    const bool restored = kind == RollbackFault::Kind::not_restored;
    Events events;
    step(restored ? newcomer_ : *race_, state, tick.row, events);

    std::string what = "the list of events";
    std::string how = "it differs";
    if (hash_state(*race_, state) != hash_state(*race_, tick.after)) {
        if (const std::optional<StateDifference> difference = first_difference(*race_, tick.after, state)) {
            what = difference->field;
            how = fmt::format("it was {}, and is {}", difference->first, difference->second);
        }
    } else if (std::ranges::equal(events, tick.events)) {
        return std::nullopt;
    }
    return rollback_fault(
        kind, tick.after.tick,
        restored ? fmt::format("{} is not restored: {} when run from a snapshot. Look for a member that "
                               "describe leaves out, or for rules that differ each time they are made",
                               what, how)
                 : fmt::format("{} is not deterministic: {} when run again. Look for a static, a mutable "
                               "member, a clock or a value that is never set",
                               what, how));
}

}  // namespace kartstep
