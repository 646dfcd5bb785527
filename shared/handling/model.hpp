#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "handling/body.hpp"
#include "handling/dkr/model.hpp"
#include "handling/dkr_exact/car.hpp"
#include "handling/dkr_exact/plane.hpp"
#include "handling/grip/model.hpp"
#include "handling/kart/model.hpp"
#include "handling/momentum/model.hpp"
#include "handling/pod/model.hpp"

namespace kartstep {

/// What every model has, whichever chassis carries it.
template <class M>
concept HandlingModel = requires(const typename M::Tuning& tuning, typename M::State& state) {
    { M::name } -> std::convertible_to<std::string_view>;
    // The physics version that added it.
    { M::since } -> std::convertible_to<int>;
    M::boost(tuning, state, boost_level_max);
    // Makes it boost in the coming tick.
    M::hold_boost(tuning, state);
    M::suffer(tuning, state, Mishap::oil, Input{});
    // For the bench, in the model's own unit and clamped to what it can do.
    M::set_speed(tuning, state, Fixed{});
    { M::readout(tuning, state) } -> std::same_as<Readout>;
    { M::is_spinning(state) } -> std::same_as<bool>;
};

/// Turns input and ground contact into motion, which the sphere chassis carries out.
template <class M>
concept SphereModel =
    HandlingModel<M> && requires(const typename M::Tuning& tuning, typename M::State& state,
                                 const Situation& situation, const Obstruction& obstruction) {
        { tuning.weight } -> std::convertible_to<Fixed>;
        { tuning.gravity } -> std::convertible_to<Fixed>;
        // Each tick on the grid, with the ticks left to the start: the last is 1.
        M::count_down(tuning, state, situation, 1);
        // Each tick of the race, and then `react` if a wall or a kart was in the way.
        { M::drive(tuning, state, situation) } -> std::same_as<Motion>;
        { M::react(tuning, state, Angle{}, obstruction) } -> std::same_as<Reaction>;
        // The kart has been put back on the road, at rest.
        M::recover(tuning, state);
    };

/// Brings Diddy Kong Racing's own chassis, and moves itself. Both calls are made in each tick, the
/// countdown's included.
template <class M>
concept ExactModel = HandlingModel<M> && requires(const typename M::Tuning& tuning, typename M::State& state,
                                                  const dkr::Terrain& terrain, Work& work) {
    { state.chassis } -> std::same_as<dkr::Chassis&>;
    { M::flies } -> std::convertible_to<bool>;
    { M::drive(tuning, state, dkr::Tick{}) } -> std::same_as<Float3>;
    { M::move(tuning, state, dkr::Tick{}, Float3{}, terrain, work) } -> std::same_as<dkr::Touch>;
};

template <HandlingModel... Members>
struct ModelList {
    using Tuning = std::variant<typename Members::Tuning...>;
    using State = std::variant<typename Members::State...>;
    template <std::size_t index>
    using At = std::tuple_element_t<index, std::tuple<Members...>>;

    static constexpr std::array<std::string_view, sizeof...(Members)> names{Members::name...};
    static constexpr std::array<int, sizeof...(Members)> since{Members::since...};
    static constexpr std::array<bool, sizeof...(Members)> is_exact{ExactModel<Members>...};
};

/// Files store a model's position in this list, so a new one goes last.
using Models =
    ModelList<dkr::Model, pod::Model, grip::Model, momentum::Model, dkr::Car, dkr::Plane, kart::Model>;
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

/// Whether it may stay off the ground for as long as it likes.
[[nodiscard]] constexpr bool flies(const Tuning& tuning) {
    return with_model(tuning, []<class M>(M, const auto&) { return requires { requires M::flies; }; });
}

[[nodiscard]] inline Readout readout(const Tuning& tuning, const ModelState& state) {
    return with_model(tuning, state,
                      [](auto model, const auto& own, const auto& now) { return model.readout(own, now); });
}

}  // namespace kartstep
