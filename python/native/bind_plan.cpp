#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "import/file_content.hpp"
#include "local/race_plan.hpp"
#include "python/native/bindings.hpp"

namespace kartstep::python {

void bind_plan(nb::module_& module) {
    module.attr("KARTS_MAX") = karts_max;
    module.attr("TICKS_PER_SECOND") = ticks_per_second;
    std::vector<std::string> keys;
    std::ranges::transform(race_options(), std::back_inserter(keys), &RaceOption::key);
    module.attr("RACE_OPTIONS") = keys;

    nb::class_<RaceRules>(module, "RaceRules")
        .def(nb::init<>())
        .def(
            "set",
            [](RaceRules& rules, const std::string& key, const OptionValue& value) {
                race_option(key).set(rules, value);
            },
            nb::arg("key"), nb::arg("value").none())
        .def_ro("seed", &RaceRules::seed)
        .def_ro("settings", &RaceRules::settings);

    nb::class_<RacePlan>(module, "RacePlan")
        .def_ro("warnings", &RacePlan::warnings)
        .def_prop_ro("karts", [](const RacePlan& plan) { return plan.race.kart_count(); });

    // By value, so that no other thread can change the rules meanwhile.
    module.def("make_race", [](RaceRules rules) {  // NOLINT(performance-unnecessary-value-param)
        const nb::gil_scoped_release released;
        return make_race(rules, FileContent{});
    });
}

}  // namespace kartstep::python
