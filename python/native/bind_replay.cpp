#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <stdexcept>

#include "codec/text.hpp"
#include "learning/demonstration.hpp"
#include "learning/observation.hpp"
#include "python/native/bindings.hpp"

namespace kartstep::python {
namespace {

std::vector<std::string> driver_names(const Demonstration& demonstration) {
    const ReplayHeader& header = demonstration.replay().header;
    std::vector<std::string> names(header.setup.karts.size());
    for (std::size_t kart = 0; kart < names.size(); ++kart) {
        names[kart] = printable(header.occasion.info.player(kart).name);
    }
    return names;
}

nb::tuple play_demonstration(Demonstration& demonstration, const std::vector<std::size_t>& karts) {
    const std::size_t kart_count = demonstration.replay().header.setup.karts.size();
    if (std::ranges::any_of(karts, [&](std::size_t kart) { return kart >= kart_count; })) {
        throw std::out_of_range{"the replay has no such kart"};
    }
    const std::size_t steps = demonstration.step_count();
    const auto observations =
        new_array<float>({steps, karts.size(), observation_size(demonstration.observation_version())});
    const auto actions = new_array<std::int32_t>({steps, karts.size(), raw_action_width});
    const auto active = new_array<bool>({steps, karts.size()});
    {
        const nb::gil_scoped_release released;
        demonstration.play(karts, span_of(observations), span_of(actions), span_of(active));
    }
    return nb::make_tuple(observations, actions, active);
}

}  // namespace

void bind_replay(nb::module_& module) {
    using namespace nb::literals;

    nb::class_<Demonstration>(module, "Demonstration")
        .def(
            "__init__",
            [](Demonstration* place, const std::filesystem::path& path, std::uint32_t ticks_per_step,
               bool countdown, std::optional<int> observation_version) {
                const nb::gil_scoped_release released;
                new (place) Demonstration{path, {ticks_per_step, countdown, observation_version}};
            },
            "path"_a, "ticks_per_step"_a, "countdown"_a, "observation_version"_a.none())
        .def_prop_ro("names", &driver_names)
        .def_prop_ro("is_whole", [](const Demonstration& self) { return self.replay().claim.has_value(); })
        .def("play", &play_demonstration);
}

}  // namespace kartstep::python
