#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "learning/picture.hpp"
#include "learning/race_set.hpp"
#include "python/native/bindings.hpp"
#include "race/rules.hpp"
#include "race/step.hpp"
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
    explicit GuardedRaces(const RaceSet& races) : races_{races} {}

    // These never change, so any thread may ask.
    [[nodiscard]] const EpisodeMaker& maker() const { return races_.maker(); }
    [[nodiscard]] std::size_t race_count() const { return races_.race_count(); }
    [[nodiscard]] std::size_t learner_count() const { return races_.learner_count(); }
    [[nodiscard]] std::size_t row_size() const { return observation_size(maker().observation_version()); }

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
        const Frame frame{observations.values(count * row_size()), quantities.values(quantity_count * count),
                          terminated.values(count), truncated.values(count)};
        use([&](RaceSet& races) { fill(races, frame); });
    }

private:
    RaceSet races_;
    std::atomic_flag busy_;
};

ByteView view_of(const nb::bytes& bytes) {
    return bytes_of({bytes.c_str(), bytes.size()});
}

nb::bytes encoded(const SavedRace& saved) {
    const Bytes bytes = encode_saved_race(saved);
    return nb::bytes{bytes.data(), bytes.size()};
}

void bind_layout(nb::module_& module) {
    nb::list parts;
    for (const auto& [name, size, low, high, since] : observation_parts) {
        parts.append(nb::make_tuple(nb::str{name.data(), name.size()}, size, low, high, since));
    }
    module.attr("OBSERVATION_PARTS") = parts;
    module.attr("DISCRETE_ACTIONS") = discrete_action_count;
    module.attr("LAP_PARTS") = lap_parts;
}

void bind_saved_race(nb::module_& module) {
    nb::class_<SavedRace>(module, "SavedRace").def("encode", &encoded);
    module.def("check_saved_race",
               [](const nb::bytes& bytes) { std::ignore = decode_saved_race(view_of(bytes)); });
}

void construct_races(GuardedRaces* place, RaceRules rules, Choices choices, std::size_t races,
                     std::size_t learners, std::size_t opponents, int ticks_per_step, std::size_t threads,
                     bool shuffle_grid, bool countdown, std::optional<int> observation_version) {
    const nb::gil_scoped_release released;
    const EpisodeMaker::Options options{learners, opponents, shuffle_grid, countdown, observation_version};
    new (place) GuardedRaces{
        RaceSet{std::make_shared<const EpisodeMaker>(std::move(rules), std::move(choices), options),
                {races, ticks_per_step, threads}}};
}

using Starts = std::vector<std::pair<std::size_t, std::optional<std::uint64_t>>>;

void start_races(GuardedRaces& self, const Choices& asked, const Starts& pairs, const nb::tuple& arrays) {
    std::vector<RaceSet::Start> starts(pairs.size());
    std::ranges::transform(pairs, starts.begin(),
                           [](const auto& pair) { return RaceSet::Start{pair.first, pair.second}; });
    self.fill_frame(arrays, [&](RaceSet& races, const Frame& frame) {
        races.start(starts, asked);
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

Array<std::uint8_t> draw_learner(GuardedRaces& self, std::size_t learner, std::size_t side) {
    auto pixels = new_array<std::uint8_t>({side, side, 3});
    const std::size_t learners = self.maker().options().learners;
    self.use([&](const RaceSet& races) {
        draw_picture(races.episode(learner / learners), learner % learners, side, span_of(pixels));
    });
    return pixels;
}

Array<float> observe_opponents(GuardedRaces& self, const std::vector<std::size_t>& opponents) {
    auto values = new_array<float>({self.race_count() * opponents.size(), self.row_size()});
    self.use([&](const RaceSet& races) { races.observe_opponents(opponents, span_of(values)); });
    return values;
}

void decide_for_opponents(GuardedRaces& self, const std::vector<std::size_t>& opponents,
                          const ActionArray& actions) {
    const std::vector<Input> inputs = inputs_from(actions);
    self.use([&](RaceSet& races) { races.decide(opponents, inputs); });
}

Array<std::int32_t> bot_actions(GuardedRaces& self, const std::string& bot) {
    const BotSkill skill = parse_bot_skill(bot);
    auto actions = new_array<std::int32_t>({self.learner_count(), raw_action_width});
    std::int32_t* next = actions.data();
    for (const Input input : self.use([&](RaceSet& races) { return races.advise(skill); })) {
        next = std::ranges::copy(raw_action(input), next).out;
    }
    return actions;
}

/// The fields of a `RaceSet::Slot`, for a pickle.
using Packed = std::tuple<std::optional<nb::bytes>, std::optional<nb::bytes>, std::uint64_t>;

Packed pack_race(GuardedRaces& self, std::size_t race) {
    const RaceSet::Slot slot = self.use([&](RaceSet& races) { return races.slot(race); });
    const auto save = [&](const std::optional<Episode>& episode) {
        return episode ? std::optional{encoded(self.maker().save(*episode))} : std::nullopt;
    };
    return {save(slot.current), save(slot.previous), slot.next_seed};
}

/// Whoever loads a pickle trusts it with far more than to name a track's file.
void unpack_race(GuardedRaces& self, std::size_t race, const Packed& packed) {
    const auto revive = [&](const std::optional<nb::bytes>& bytes) {
        return bytes ? std::optional{self.maker().revive(decode_saved_race(view_of(*bytes)), true).episode}
                     : std::nullopt;
    };
    const RaceSet::Slot slot{revive(std::get<0>(packed)), revive(std::get<1>(packed)), std::get<2>(packed)};
    self.use([&](RaceSet& races) { races.slot(race) = slot; });
}

}  // namespace

void bind_races(nb::module_& module) {
    using namespace nb::literals;
    bind_layout(module);
    bind_saved_race(module);

    nb::class_<Choices>(module, "Choices")
        .def(nb::init<std::vector<std::string>, std::vector<std::vector<std::string>>,
                      std::vector<std::uint16_t>>(),
             "tracks"_a, "settings"_a, "starts"_a);

    nb::class_<GuardedRaces>(module, "Races")
        .def("__init__", &construct_races, "rules"_a, "choices"_a, "races"_a, "learners"_a, "opponents"_a,
             "ticks_per_step"_a, "threads"_a, "shuffle_grid"_a, "countdown"_a, "observation_version"_a.none())
        .def_prop_ro("observation_version",
                     [](const GuardedRaces& self) { return self.maker().observation_version(); })
        .def_prop_ro("warnings", [](const GuardedRaces& self) { return self.maker().warnings(); })
        .def_prop_ro("ranks_by_score",
                     [](const GuardedRaces& self) {
                         const Race& race = self.maker().first_plan().race;
                         return race.rules().view(race, initial_state(race)).ranks_by_score;
                     })
        .def("start", &start_races)
        .def("step", &step_races)
        .def("restore", &restore_races)
        .def("observe", &observe_opponents)
        .def("decide", &decide_for_opponents)
        .def("bot_actions", &bot_actions)
        .def("save_replay", &save_race_replay)
        .def("picture", &draw_learner)
        .def("pack", &pack_race)
        .def("unpack", &unpack_race)
        .def("copy",
             [](GuardedRaces& self) {
                 return self.use([](const RaceSet& races) { return std::make_unique<GuardedRaces>(races); });
             })
        .def("drawn",
             [](GuardedRaces& self, std::size_t race) {
                 const Draw draw = self.use([&](const RaceSet& races) { return races.episode(race).draw(); });
                 return std::tuple{draw.track, draw.settings, draw.start};
             })
        .def("save",
             [](GuardedRaces& self, std::size_t race) {
                 return self.use(
                     [&](const RaceSet& races) { return races.maker().save(races.episode(race)); });
             })
        .def("revive", [](const GuardedRaces& self, const nb::bytes& bytes) {
            const ByteView view = view_of(bytes);
            const nb::gil_scoped_release released;
            return self.maker().revive(decode_saved_race(view), false);
        });
}

}  // namespace kartstep::python
