#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "handling/body.hpp"
#include "handling/dkr/model.hpp"
#include "handling/grip/model.hpp"
#include "handling/momentum/model.hpp"
#include "handling/pod/model.hpp"

namespace kartstep {

/// Turns input and ground contact into motion. The chassis does the rest, the same for every model.
template <class M>
concept HandlingModel = requires(const typename M::Tuning& tuning, typename M::State& state,
                                 const Situation& situation, const Obstruction& obstruction) {
    { M::name } -> std::convertible_to<std::string_view>;
    { tuning.weight } -> std::convertible_to<Fixed>;
    { tuning.gravity } -> std::convertible_to<Fixed>;
    // Each tick on the grid, with the ticks left to the start: the last is 1.
    M::count_down(tuning, state, situation, 1);
    // Each tick of the race, and then `react` if a wall or a kart was in the way.
    { M::drive(tuning, state, situation) } -> std::same_as<Motion>;
    { M::react(tuning, state, Angle{}, obstruction) } -> std::same_as<Reaction>;
    M::boost(tuning, state, boost_level_max);
    M::suffer(tuning, state, Mishap::oil, Input{});
    // The kart has been put back on the road, at rest.
    M::recover(tuning, state);
    // For the bench, in the model's own unit and clamped to what it can do.
    M::set_speed(tuning, state, Fixed{});
    { M::readout(tuning, state) } -> std::same_as<Readout>;
    { M::is_spinning(state) } -> std::same_as<bool>;
};

template <HandlingModel... Members>
struct ModelList {
    using Tuning = std::variant<typename Members::Tuning...>;
    using State = std::variant<typename Members::State...>;
    template <std::size_t index>
    using At = std::tuple_element_t<index, std::tuple<Members...>>;

    static constexpr std::array<std::string_view, sizeof...(Members)> names{Members::name...};
};

/// Files store a model's position in this list, so a new one goes last.
using Models = ModelList<dkr::Model, pod::Model, grip::Model, momentum::Model>;
using Tuning = Models::Tuning;
using ModelState = Models::State;

/// Calls `action(Model{}, tuning)` with the model that `tuning` belongs to.
template <std::size_t index = 0, class AnyTuning>
    requires std::same_as<std::remove_const_t<AnyTuning>, Tuning>
constexpr decltype(auto) with_model(AnyTuning& tuning, auto&& action) {
    if constexpr (index + 1 < Models::names.size()) {
        if (tuning.index() != index) {
            return with_model<index + 1>(tuning, action);
        }
    }
    return action(Models::At<index>{}, std::get<index>(tuning));
}

/// Calls `action(Model{}, tuning, state)`. The state must belong to the same model.
constexpr decltype(auto) with_model(const Tuning& tuning, auto& state, auto&& action) {
    return with_model(tuning, [&]<class M>(M model, const auto& own_tuning) -> decltype(auto) {
        return action(model, own_tuning, std::get<typename M::State>(state));
    });
}

[[nodiscard]] constexpr ModelState initial_model_state(const Tuning& tuning) {
    return with_model(tuning, []<class M>(M, const auto&) { return ModelState{typename M::State{}}; });
}

/// Whatever a model wants worked out once for each material, if it has a `rate_ground`; otherwise 0.
[[nodiscard]] inline Fixed rate_ground(const Tuning& tuning, const Material& material) {
    return with_model(tuning, [&](auto model, const auto& own) {
        if constexpr (requires { model.rate_ground(own, material); }) {
            return model.rate_ground(own, material);
        } else {
            return Fixed{};
        }
    });
}

[[nodiscard]] inline Readout readout(const Tuning& tuning, const ModelState& state) {
    return with_model(tuning, state,
                      [](auto model, const auto& own, const auto& now) { return model.readout(own, now); });
}

}  // namespace kartstep
