#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <utility>
#include "codec/text.hpp"
#include "codec/to_double.hpp"
#include "import/file_content.hpp"
#include "local/race_plan.hpp"
#include "python/native/bindings.hpp"
#include "report/json.hpp"

namespace kartstep::python {
namespace {

Json pose_json(Point point, Angle heading, Angle pitch = {}, Angle roll = {}) {
    Json position = Json::array();
    for (const std::int32_t steps : {point.x, point.y, point.z}) {
        position.push(to_double(Point::metres(steps)));
    }
    Json json;
    json.set("position", std::move(position))
        .set("heading_deg", to_double(heading.degrees()))
        .set("pitch_deg", to_double(pitch.degrees()))
        .set("roll_deg", to_double(roll.degrees()));
    return json;
}

/// The fields of `kartstep.TrackInfo`.
std::string track_facts(const RacePlan& plan) {
    const Track& track = plan.race.track();
    Json checkpoints = Json::array();
    for (const Fixed distance : track.driveline().checkpoints()) {
        checkpoints.push(to_double(distance));
    }
    Json grid = Json::array();
    for (const GridSlot& slot : track.data().grid) {
        grid.push(pose_json(slot.ground, slot.heading));
    }
    Json markers = Json::array();
    for (const Marker& marker : track.data().markers) {
        Json json = pose_json(marker.position, marker.heading, marker.pitch, marker.roll);
        json.set("name", marker.name);
        markers.push(std::move(json));
    }
    return Json{}
        .set("name", track.data().name)
        .set("hash", to_hex(plan.track.hash))
        .set("layout", layout_names[static_cast<std::size_t>(track.data().layout)])
        .set("length_m", to_double(track.driveline().lap_length()))
        .set("checkpoints_m", std::move(checkpoints))
        .set("grid", std::move(grid))
        .set("markers", std::move(markers))
        .text();
}

}  // namespace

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
        .def_ro("seed", &RaceRules::seed);

    nb::class_<RacePlan>(module, "RacePlan")
        .def_ro("warnings", &RacePlan::warnings)
        .def_prop_ro("track_facts", &track_facts);

    // By value, so that no other thread can change the rules meanwhile.
    module.def("make_race", [](RaceRules rules) {  // NOLINT(performance-unnecessary-value-param)
        const nb::gil_scoped_release released;
        return make_race(rules, FileContent{});
    });
}

}  // namespace kartstep::python
