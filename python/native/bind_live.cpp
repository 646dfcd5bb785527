#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "learning/live_client.hpp"
#include "python/native/bindings.hpp"
#include "report/race_report.hpp"

namespace kartstep::python {
namespace {

/// Python notices Ctrl-C only between calls.
constexpr Duration signal_check_period = std::chrono::milliseconds{50};

void construct_client(LiveClient* place, const std::string& address, std::string token,
                      const std::optional<std::string>& server_key, std::string room, std::string name,
                      std::uint8_t seats, std::vector<std::string> vehicles, std::uint32_t ticks_per_step,
                      bool countdown, std::optional<int> observation_version) {
    ClientSettings settings{.token = std::move(token),
                            .room = std::move(room),
                            .seats = seats,
                            .name = std::move(name),
                            .vehicles = std::move(vehicles)};
    if (server_key) {
        settings.server_key = value_or_throw(parse_public_key(*server_key), "server_key");
    }
    const nb::gil_scoped_release released;
    new (place) LiveClient{address, std::move(settings), ticks_per_step, countdown, observation_version};
}

std::optional<std::string> take_result_json(LiveClient& client) {
    const std::shared_ptr<const RaceResult> result = client.take_result();
    if (!result) {
        return std::nullopt;
    }
    Json karts = Json::array();
    for (const std::uint8_t kart : result->karts) {
        karts.push(kart);
    }
    const ClientStatistics statistics = client.session().statistics();
    return race_json(result->race, result->state, result->times, result->info, result->seed_is_fixed)
        .set("room", client.session().membership()->room)
        .set("race_number", result->number)
        .set("own_karts", std::move(karts))
        .set("stop_reason", printable(result->stop_reason))
        .set("another_race", result->another_race)
        .set("inputs_due", statistics.inputs_due)
        .set("inputs_late", statistics.inputs_late)
        .set("desyncs", statistics.desyncs)
        .text();
}

}  // namespace

void bind_live(nb::module_& module) {
    using namespace nb::literals;
    module.attr("SEATS_MAX") = seats_max;

    nb::class_<LiveClient>(module, "LiveClient")
        .def("__init__", &construct_client, "address"_a, "token"_a, "server_key"_a.none(), "room"_a, "name"_a,
             "seats"_a, "vehicles"_a, "ticks_per_step"_a, "countdown"_a, "observation_version"_a.none())
        .def(
            "run", [](LiveClient& client) { return client.run(signal_check_period); },
            nb::call_guard<nb::gil_scoped_release>{})
        .def("observe",
             [](const LiveClient& client) {
                 const Array<float> values = new_array<float>(
                     {client.karts().size(), observation_size(client.observation_version())});
                 client.observe(span_of(values));
                 return values;
             })
        .def("decide",
             [](LiveClient& client, const ActionArray& actions) { client.decide(inputs_from(actions)); })
        .def("take_result", &take_result_json)
        .def("leave", &LiveClient::leave)
        .def_prop_ro("joined",
                     [](const LiveClient& client) { return client.session().membership().has_value(); })
        .def_prop_ro(
            "racing",
            [](const LiveClient& client) { return client.session().phase() == SessionPhase::racing; })
        .def_prop_ro("closed",
                     [](const LiveClient& client) -> std::optional<std::pair<std::string, std::string>> {
                         const std::optional<Close>& close = client.session().closed();
                         if (!close) {
                             return std::nullopt;
                         }
                         return std::pair{std::string{name_of(close->reason)}, printable(close->text)};
                     });
}

}  // namespace kartstep::python
