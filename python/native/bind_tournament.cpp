#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "learning/tournament.hpp"
#include "python/native/bindings.hpp"

namespace kartstep::python {
namespace {

void construct_tournament(Tournament* place, const RaceRules& options, std::vector<std::string> policies,
                          std::uint64_t races, std::size_t races_at_once, std::uint32_t ticks_per_step,
                          bool countdown, std::optional<std::filesystem::path> replays,
                          std::optional<int> observation_version) {
    const nb::gil_scoped_release released;
    new (place) Tournament{options,
                           {.policies = std::move(policies),
                            .races = races,
                            .races_at_once = races_at_once,
                            .ticks_per_step = ticks_per_step,
                            .countdown = countdown,
                            .replays = std::move(replays),
                            .observation_version = observation_version}};
}

Array<float> observe_policy(const Tournament& tournament, std::size_t policy) {
    Array<float> values =
        new_array<float>({tournament.kart_count(policy), observation_size(tournament.observation_version())});
    {
        const nb::gil_scoped_release released;
        tournament.observe(policy, span_of(values));
    }
    return values;
}

}  // namespace

void bind_tournament(nb::module_& module) {
    using namespace nb::literals;
    using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

    nb::class_<Tournament>(module, "Tournament")
        .def("__init__", &construct_tournament, "options"_a, "policies"_a, "races"_a, "races_at_once"_a,
             "ticks_per_step"_a, "countdown"_a, "replays"_a.none(), "observation_version"_a.none())
        .def_prop_ro("warnings", &Tournament::warnings)
        .def("observe", &observe_policy)
        .def("decide", [](Tournament& tournament, std::size_t policy,
                          const ActionArray& actions) { tournament.decide(policy, inputs_from(actions)); })
        .def("step", &Tournament::step, WithoutGil{})
        .def("take_result", &Tournament::take_result, WithoutGil{})
        .def_prop_ro("done", &Tournament::done)
        .def("summary", [](const Tournament& tournament) {
            const Summary summary = tournament.summary();
            return nb::make_tuple(summary_table(summary), summary_csv(summary), summary_json(summary).text());
        });
}

}  // namespace kartstep::python
