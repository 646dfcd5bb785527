#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <stdexcept>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "python/native/bindings.hpp"
#include "python/native/picture.hpp"
#include "python/native/race_set.hpp"

namespace kartstep::python {
namespace {

/// A race set that Python threads cannot use at once, although it works without the GIL.
class GuardedRaces {
public:
    GuardedRaces(const RacePlan& plan, RaceSet::Options options) : races_{plan, options} {}

    /// Returns `work(races)`, which must not touch Python.
    auto use(const auto& work) {
        if (busy_.test_and_set()) {
            throw std::runtime_error{"the environment is in use by another thread; give each thread its own"};
        }
        const std::unique_ptr<std::atomic_flag, decltype([](std::atomic_flag* flag) { flag->clear(); })> turn{
            &busy_};
        const nb::gil_scoped_release released;
        return work(races_);
    }

    /// Calls `fill(races, frame)` in that way, and returns the frame's arrays.
    nb::tuple frame(const auto& fill) {
        const std::size_t count = races_.learner_count();
        auto observations = new_array<float>({count, observation_size});
        auto quantities = new_array<double>({quantity_count, count});
        auto terminated = new_array<bool>({count});
        auto truncated = new_array<bool>({count});
        const Frame frame{{observations.data(), observations.size()},
                          {quantities.data(), quantities.size()},
                          {terminated.data(), count},
                          {truncated.data(), count}};
        use([&](RaceSet& races) { fill(races, frame); });
        return nb::make_tuple(observations, quantities, terminated, truncated);
    }

private:
    RaceSet races_;
    std::atomic_flag busy_;
};

ByteView view_of(const nb::bytes& bytes) {
    return bytes_of({bytes.c_str(), bytes.size()});
}

void bind_layout(nb::module_& module) {
    nb::list parts;
    for (const auto& [name, size, low, high] : observation_parts) {
        parts.append(nb::make_tuple(nb::str{name.data(), name.size()}, size, low, high));
    }
    module.attr("OBSERVATION_PARTS") = parts;
    module.attr("DISCRETE_ACTIONS") = discrete_action_count;
}

void bind_saved_race(nb::module_& module) {
    nb::class_<SavedRace>(module, "SavedRace").def("encode", [](const SavedRace& saved) {
        const Bytes bytes = encode_saved_race(saved);
        return nb::bytes{bytes.data(), bytes.size()};
    });
    module.def("check_saved_race",
               [](const nb::bytes& bytes) { std::ignore = decode_saved_race(view_of(bytes)); });
}

using Starts = std::vector<std::pair<std::size_t, std::optional<std::uint64_t>>>;

nb::tuple start_races(GuardedRaces& self, const Starts& starts) {
    return self.frame([&](RaceSet& races, const Frame& frame) {
        for (const auto& [race, seed] : starts) {
            races.start(race, seed);
        }
        races.report(frame);
    });
}

nb::tuple step_races(GuardedRaces& self, const ActionArray& actions) {
    const std::vector<Input> inputs = inputs_from(actions);
    return self.frame([&](RaceSet& races, const Frame& frame) { races.step(inputs, frame); });
}

nb::tuple restore_races(GuardedRaces& self, const SavedRace& saved, const std::vector<std::size_t>& indices) {
    return self.frame([&](RaceSet& races, const Frame& frame) {
        for (const std::size_t race : indices) {
            races.restore(race, saved);
        }
        races.report(frame);
    });
}

void save_race_replay(GuardedRaces& self, const std::filesystem::path& path, std::size_t race,
                      bool previous) {
    self.use([&](const RaceSet& races) {
        write_file(path, (previous ? races.previous_episode(race) : races.episode(race)).replay());
    });
}

Array<std::uint8_t> draw_race(GuardedRaces& self, std::size_t race) {
    auto pixels = new_array<std::uint8_t>({picture_side, picture_side, 3});
    const std::span bytes{pixels.data(), pixels.size()};
    self.use([&](const RaceSet& races) { draw_picture(races.episode(race), races.venue(), 0, bytes); });
    return pixels;
}

}  // namespace

void bind_races(nb::module_& module) {
    bind_layout(module);
    bind_saved_race(module);
    nb::class_<GuardedRaces>(module, "Races")
        .def(
            "__init__",
            [](GuardedRaces* self, const RacePlan& plan, std::size_t races, std::size_t learners,
               int ticks_per_step, std::size_t threads, bool shuffle_grid, bool countdown) {
                const nb::gil_scoped_release released;
                new (self)
                    GuardedRaces{plan, {races, learners, ticks_per_step, threads, shuffle_grid, countdown}};
            },
            nb::arg("plan"), nb::arg("races"), nb::arg("learners"), nb::arg("ticks_per_step"),
            nb::arg("threads"), nb::arg("shuffle_grid"), nb::arg("countdown"))
        .def("start", &start_races)
        .def("step", &step_races)
        .def("restore", &restore_races)
        .def("save_replay", &save_race_replay)
        .def("draw", &draw_race)
        .def("save",
             [](GuardedRaces& self, std::size_t race) {
                 return self.use([&](const RaceSet& races) { return races.save(race); });
             })
        .def("revive", [](GuardedRaces& self, const nb::bytes& bytes) {
            const ByteView view = view_of(bytes);
            return self.use([&](const RaceSet& races) { return races.revive(decode_saved_race(view)); });
        });
}

}  // namespace kartstep::python
