#include "inspect/speed_run.hpp"

#include <algorithm>
#include <cmath>

#include "handling/bench.hpp"

namespace kartstep {
namespace {

constexpr double measured_seconds = 600;
constexpr int zipper_sixtieths = 45;
/// Metres after which the exact car is put back, well before the edge of the bench's floor.
constexpr double floor_metres = 0.75 * dkr::Terrain::extent / dkr::units_per_metre;

/// m/s at a speed of 1 in the model's own unit.
double speed_unit(const Tuning& tuning) {
    if (const auto* const pod = std::get_if<pod::Tuning>(&tuning)) {
        return to_double(pod->metres_per_unit);
    }
    return std::holds_alternative<dkr::Tuning>(tuning) || Models::is_exact[tuning.index()] ? 2.5 : 1;
}

long nearest_tick(double seconds) {
    return std::lround(seconds * ticks_per_second);
}

}  // namespace

std::vector<double> run_speeds(const Tuning& tuning, const Material& ground, const RunPlan& plan) {
    const double unit = speed_unit(tuning);
    const Fixed start =
        Fixed::from_raw(std::llround(plan.start_speed / unit / to_double(Fixed::from_raw(1))));
    ModelState first = initial_model_state(tuning);
    with_model(tuning, first,
               [&](auto model, const auto& own, auto& state) { model.set_speed(own, state, start); });
    std::vector<double> speeds{to_double(readout(tuning, first).speed) * unit};

    Bench bench{tuning};
    double metres = 0;
    for (long tick = 0; tick < nearest_tick(plan.seconds); ++tick) {
        BenchTick now{.start_speed = tick == 0 ? std::optional{start} : std::nullopt};
        if (metres > floor_metres && std::holds_alternative<dkr::CarTuning>(tuning) &&
            !bench.readout().boosting) {
            now.start_speed = bench.readout().speed;
            bench = Bench{tuning};
            metres = 0;
        }
        now.wheels.fill(&ground);
        const bool coasting = plan.coast_at && tick >= nearest_tick(*plan.coast_at);
        now.input.set(button::a, !coasting);
        if (plan.boost_at && std::holds_alternative<pod::Tuning>(tuning)) {
            now.input.set(button::r, tick >= nearest_tick(*plan.boost_at));
        } else if (plan.boost_at && tick == nearest_tick(*plan.boost_at)) {
            now.boost = zipper_sixtieths;
        }
        bench.step(now);
        speeds.push_back(to_double(bench.readout().speed) * unit);
        metres += std::abs(speeds.back()) / ticks_per_second;
    }
    return speeds;
}

Performance measure_performance(const Tuning& tuning, const Material& ground) {
    const std::vector<double> speeds = run_speeds(tuning, ground, {.seconds = measured_seconds});
    Performance result{.top_speed = std::ranges::max(speeds)};
    if (const auto* const pod = std::get_if<pod::Tuning>(&tuning)) {
        // A pod never reaches its limit from rest, so it starts there and settles to the ground.
        const double limit = to_double(upgraded(*pod, pod::Part::speed)) * speed_unit(tuning);
        result.top_speed = run_speeds(tuning, ground, {.start_speed = limit}).back();
    }
    for (std::size_t i = 0; i < result.seconds.size(); ++i) {
        const double wanted = result.top_speed * Performance::percentages[i] / 100;
        const auto reached = std::ranges::find_if(speeds, [&](double speed) { return speed >= wanted; });
        if (reached != speeds.end()) {
            result.seconds[i] = static_cast<double>(reached - speeds.begin()) / ticks_per_second;
        }
    }
    return result;
}

}  // namespace kartstep
