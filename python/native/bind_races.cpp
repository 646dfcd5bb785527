#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <stdexcept>
#include <utility>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "learning/picture.hpp"
#include "learning/race_set.hpp"
#include "python/native/bindings.hpp"
#include "replay/replay_file.hpp"

namespace kartstep::python {
namespace {

/// The memory of a contiguous NumPy array, for the length of a call. An `nb::ndarray` takes about as long to
/// cross into or out of Python as a kart takes to drive a tick, and a step has five.
template <class Value>
class Borrowed {
public:
    explicit Borrowed(nb::handle array) {
        if (PyObject_GetBuffer(array.ptr(), &view_, std::is_const_v<Value> ? PyBUF_SIMPLE : PyBUF_WRITABLE) !=
            0) {
            throw nb::python_error{};
        }
    }
    Borrowed(const Borrowed&) = delete;
    Borrowed& operator=(const Borrowed&) = delete;
    ~Borrowed() { PyBuffer_Release(&view_); }

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(view_.len) / sizeof(Value); }

    /// All its values, of which there must be `count`.
    [[nodiscard]] std::span<Value> values(std::size_t count) const {
        if (size() != count || std::cmp_not_equal(view_.itemsize, sizeof(Value))) {
            throw std::invalid_argument{"an array has the wrong size or type"};
        }
        return {static_cast<Value*>(view_.buf), count};
    }

private:
    Py_buffer view_{};
};

/// A race set that Python threads cannot use at once, although it works without the GIL.
class GuardedRaces {
public:
    GuardedRaces(const RacePlan& plan, RaceSet::Options options) : races_{plan, std::move(options)} {}

    [[nodiscard]] std::size_t learner_count() const { return races_.learner_count(); }

    [[nodiscard]] int observation_version() const { return races_.observation_version(); }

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

    /// Calls `fill(races, frame)` in that way, with a frame over the arrays, which are in its order.
    void fill_frame(const nb::tuple& arrays, const auto& fill) {
        const std::size_t count = learner_count();
        if (arrays.size() != 4) {
            throw std::invalid_argument{"a frame has four arrays"};
        }
        const Borrowed<float> observations{arrays[0]};
        const Borrowed<double> quantities{arrays[1]};
        const Borrowed<bool> terminated{arrays[2]};
        const Borrowed<bool> truncated{arrays[3]};
        const Frame frame{observations.values(count * observation_size(observation_version())),
                          quantities.values(quantity_count * count), terminated.values(count),
                          truncated.values(count)};
        use([&](RaceSet& races) { fill(races, frame); });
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
    for (const auto& [name, size, low, high, since] : observation_parts) {
        parts.append(nb::make_tuple(nb::str{name.data(), name.size()}, size, low, high, since));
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

void start_races(GuardedRaces& self, const Starts& starts, const nb::tuple& arrays) {
    self.fill_frame(arrays, [&](RaceSet& races, const Frame& frame) {
        for (const auto& [race, seed] : starts) {
            races.start(race, seed);
        }
        races.report(frame);
    });
}

void step_races(GuardedRaces& self, nb::handle action_array, const nb::tuple& arrays) {
    const Borrowed<const double> actions{action_array};
    const std::vector<Input> inputs =
        inputs_from_actions(actions.values(actions.size()), actions.size() / self.learner_count());
    self.fill_frame(arrays, [&](RaceSet& races, const Frame& frame) { races.step(inputs, frame); });
}

void restore_races(GuardedRaces& self, const SavedRace& saved, const std::vector<std::size_t>& indices,
                   const nb::tuple& arrays) {
    self.fill_frame(arrays, [&](RaceSet& races, const Frame& frame) {
        races.restore(indices, saved);
        races.report(frame);
    });
}

void save_race_replay(GuardedRaces& self, const std::filesystem::path& path, std::size_t race,
                      bool previous) {
    self.use([&](const RaceSet& races) {
        write_output(path, replay_file,
                     (previous ? races.previous_episode(race) : races.episode(race)).replay());
    });
}

Array<std::uint8_t> draw_race(GuardedRaces& self, std::size_t race) {
    auto pixels = new_array<std::uint8_t>({picture_side, picture_side, 3});
    const std::span bytes{pixels.data(), pixels.size()};
    self.use([&](const RaceSet& races) { draw_picture(races.episode(race), races.analysis(), 0, bytes); });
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
               int ticks_per_step, std::size_t threads, bool shuffle_grid, bool countdown,
               std::vector<std::string> settings, std::optional<int> observation_version) {
                const nb::gil_scoped_release released;
                new (self) GuardedRaces{plan,
                                        {races, learners, ticks_per_step, threads, shuffle_grid, countdown,
                                         std::move(settings), observation_version}};
            },
            nb::arg("plan"), nb::arg("races"), nb::arg("learners"), nb::arg("ticks_per_step"),
            nb::arg("threads"), nb::arg("shuffle_grid"), nb::arg("countdown"), nb::arg("settings"),
            nb::arg("observation_version").none())
        .def_prop_ro("observation_version", &GuardedRaces::observation_version)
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
