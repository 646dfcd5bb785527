#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include "race/rules.hpp"

namespace kartstep {

/// What a `RollbackCheck` asks of any `RulesWith`.
class StatefulRules : public Rules {
public:
    /// False if some member differs, described or not.
    [[nodiscard]] virtual bool are_same(const RulesState& first, const RulesState& second) const = 0;
};

/// Rules with a state of their own, which lies in the `RaceState`. `State` lists its fields in a static
/// `describe(self, visit)`, as a handling model's does, and any values within their ranges must be safe to
/// step. A field that it leaves out is neither hashed nor restored: a defaulted `operator==` lets a
/// `RollbackCheck` find such a one at once.
template <class State>
class RulesWith : public StatefulRules {
    static_assert(std::is_trivially_copyable_v<State> && std::is_trivially_destructible_v<State>);
    static_assert(sizeof(State) <= sizeof(RulesState) && alignof(State) <= alignof(RulesState));

public:
    [[nodiscard]] static const State& state_of(const RaceState& state) { return within(state.rules); }
    [[nodiscard]] static State& state_of(RulesContext& context) { return within(context.rules_state()); }

    void reset(RulesState& state) const final { ::new (static_cast<void*>(state.bytes.data())) State{}; }

    [[nodiscard]] std::vector<Field> fields() const final {
        std::vector<Field> fields;
        const State state{};
        State::describe(state, [&](const Field& field, const auto&) { fields.push_back(field); });
        return fields;
    }

    std::size_t flatten(const RulesState& state, std::span<std::int64_t, fields_max> values) const final {
        std::size_t count = 0;
        State::describe(within(state),
                        [&](const Field&, const auto& value) { values[count++] = to_raw(value); });
        return count;
    }

    void restore(RulesState& state, std::span<const std::int64_t> values) const final {
        reset(state);
        std::size_t next = 0;
        State::describe(within(state), [&]<class Value>(const Field&, Value& value) {
            value = from_raw<Value>(values[next++]);
        });
    }

    [[nodiscard]] bool are_same(const RulesState& first, const RulesState& second) const final {
        if constexpr (std::equality_comparable<State>) {
            return within(first) == within(second);
        } else {
            // Padding may hold anything, so the bytes tell only if there is none.
            return !std::has_unique_object_representations_v<State> || first == second;
        }
    }

private:
    [[nodiscard]] static State& within(RulesState& state) {
        return *std::launder(reinterpret_cast<State*>(state.bytes.data()));
    }
    [[nodiscard]] static const State& within(const RulesState& state) {
        return *std::launder(reinterpret_cast<const State*>(state.bytes.data()));
    }
};

}  // namespace kartstep
