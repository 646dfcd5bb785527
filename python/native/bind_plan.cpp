#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/native/bindings.hpp"
#include "server/batch/race_plan.hpp"

namespace kartstep::python {

void bind_plan(nb::module_& module) {
    module.attr("KARTS_MAX") = karts_max;
    module.attr("LAPS_MAX") = laps_max;
    module.attr("TICKS_PER_SECOND") = ticks_per_second;
    module.attr("SECONDS_MAX") = time_limit_ticks_max / ticks_per_second;

    nb::class_<RaceOptions>(module, "RaceOptions")
        .def(nb::init<>())
        .def_rw("track", &RaceOptions::track)
        .def_rw("scale", &RaceOptions::scale)
        .def_rw("karts", &RaceOptions::karts)
        .def_rw("laps", &RaceOptions::laps)
        .def_rw("seed", &RaceOptions::seed)
        .def_rw("vehicles", &RaceOptions::vehicles)
        .def_rw("materials", &RaceOptions::materials)
        .def_rw("bots", &RaceOptions::bots)
        .def_rw("settings", &RaceOptions::settings)
        .def_rw("cheats", &RaceOptions::cheats)
        .def_rw("no_contacts", &RaceOptions::no_contacts)
        .def_rw("pickups", &RaceOptions::pickups)
        .def_rw("time_limit_s", &RaceOptions::time_limit_s)
        .def_rw("finish_window_s", &RaceOptions::finish_window_s);

    nb::class_<RacePlan>(module, "RacePlan")
        .def_ro("warnings", &RacePlan::warnings)
        .def_prop_ro("karts", [](const RacePlan& plan) { return plan.race.kart_count(); });

    // By value, so that no other thread can change the options meanwhile.
    module.def("plan_race", [](RaceOptions options) {  // NOLINT(performance-unnecessary-value-param)
        const nb::gil_scoped_release released;
        return plan_race(options);
    });
}

}  // namespace kartstep::python
