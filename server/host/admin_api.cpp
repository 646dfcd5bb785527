#include "server/host/admin_api.hpp"

#include <fmt/format.h>

#include <array>

#include "codec/files.hpp"
#include "server/host/admin_json.hpp"

namespace kartstep {
namespace {

using Arguments = RouteArguments;
using ErrorCode = OperationError::Code;

constexpr std::uint64_t results_per_page_max = 1000;
constexpr std::uint64_t results_per_page_usual = 100;
constexpr std::size_t served_replay_bytes_max = std::size_t{64} << 20;
constexpr const char* binary_type = "application/octet-stream";

constexpr std::pair<std::string_view, std::string_view> openapi_file =
#include "openapi.inc"
    ;

Json json_list(const std::vector<std::string>& names) {
    Json list = Json::array();
    for (const std::string& name : names) {
        list.push(name);
    }
    return list;
}

ResultPollers::Poller poller_of(const HttpRequest& request, const std::string& room,
                                const std::string& race_id) {
    Address address = request.peer;
    address.port = 0;
    return {request.user_agent, room, race_id, address};
}

SharedResult kept_result(const AdminApi& api, const HttpRequest& request, const std::string& race_id) {
    const ResultPollers::Poller poller = poller_of(request, "", race_id);
    SharedResult result = api.host().results().find(race_id);
    if (!result) {
        api.pollers().note_poll(real_time(), poller, 0);
        throw OperationError{ErrorCode::not_found,
                             fmt::format("no race '{}' is among the latest to have ended", race_id)};
    }
    api.pollers().note_fetch(real_time(), poller);
    return result;
}

HttpResponse get_health(const AdminApi& api, const HttpRequest&, Arguments) {
    return api.host().is_healthy() ? json_response(Json{}.set("status", "ok"))
                                   : http_error(503, "unhealthy", "a thread has stalled or failed");
}

HttpResponse get_readiness(const AdminApi& api, const HttpRequest& request, Arguments arguments) {
    const Host& host = api.host();
    if (host.is_draining()) {
        return http_error(503, "draining", "the server is draining");
    }
    if (host.has_space() || !host.is_healthy()) {
        return get_health(api, request, arguments);
    }
    if (host.occupancy().is_overloaded) {
        return http_error(503, "overloaded", "no thread could keep time with another room");
    }
    return http_error(503, "server_full", "the server's limits allow no more rooms, races or clients");
}

HttpResponse get_metrics(const AdminApi& api, const HttpRequest&, Arguments) {
    return {.body = api.metrics(), .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

HttpResponse get_openapi(const AdminApi&, const HttpRequest&, Arguments) {
    return {.body = std::string{openapi_file.second}, .content_type = "application/yaml"};
}

HttpResponse get_server(const AdminApi& api, const HttpRequest&, Arguments) {
    const Host& host = api.host();
    return json_response(Json{}
                             .set("version", KARTSTEP_VERSION)
                             .set("run_id", host.run_id())
                             .set("listening", to_text(host.address()))
                             .set("port", host.address().port)
                             .set("server_key", to_text(host.public_key()))
                             .set("needs_tokens", host.needs_tokens())
                             .set("draining", host.is_draining())
                             .set("tracks", json_list(api.catalog().track_names()))
                             .set("vehicles", json_list(api.catalog().vehicle_names()))
                             .set("games", json_list(api.catalog().game_names())));
}

HttpResponse get_rooms(const AdminApi& api, const HttpRequest&, Arguments) {
    // Room by room, because a tree of them all would take many times the text's memory.
    std::string list;
    for (const RoomStatus& room : api.host().rooms()) {
        list += (list.empty() ? "" : ",") + room_json(room).text();
    }
    return {.body = fmt::format("{{\"rooms\":[{}]}}\n", list)};
}

HttpResponse post_room(const AdminApi& api, const HttpRequest& request, Arguments) {
    const RoomStatus room = api.host().create_room(read_room_request(request.body, api.catalog()));
    HttpResponse response = json_response(room_json(room), 201);
    response.headers["Location"] = "/v1/rooms/" + room.id;
    return response;
}

HttpResponse get_room(const AdminApi& api, const HttpRequest&, Arguments arguments) {
    return json_response(room_json(api.host().room(arguments[0])));
}

HttpResponse delete_room(const AdminApi& api, const HttpRequest&, Arguments arguments) {
    api.host().close_room(arguments[0]);
    return {.status = 204};
}

HttpResponse post_start(const AdminApi& api, const HttpRequest&, Arguments arguments) {
    return json_response(room_json(api.host().start_race(arguments[0])));
}

HttpResponse post_end(const AdminApi& api, const HttpRequest&, Arguments arguments) {
    return json_response(room_json(api.host().end_race(arguments[0])));
}

HttpResponse delete_member(const AdminApi& api, const HttpRequest&, Arguments arguments) {
    api.host().kick(arguments[0],
                    static_cast<MemberId>(number_in_url("member", arguments[1], 1, UINT32_MAX)));
    return {.status = 204};
}

HttpResponse post_token(const AdminApi& api, const HttpRequest& request, Arguments) {
    const Token token = read_token_request(request.body, real_wall_time());
    return json_response(Json{}
                             .set("token", api.host().issue_token(token))
                             .set("expires_at_s", std::int64_t{token.expires.time_since_epoch().count()}),
                         201);
}

HttpResponse get_results(const AdminApi& api, const HttpRequest& request, Arguments) {
    std::uint64_t after = 0;
    std::uint64_t limit = results_per_page_usual;
    std::string room;
    for (const auto& [name, value] : request.query) {
        if (name == "after") {
            after = number_in_url(name, value, 0, UINT64_MAX);
        } else if (name == "limit") {
            limit = number_in_url(name, value, 1, results_per_page_max);
        } else if (name == "room") {
            room = value;
        } else {
            throw OperationError{ErrorCode::bad_request,
                                 fmt::format("'{}' is none of after, limit, room", name)};
        }
    }
    // An empty page would hide this run's results from a reader that has outlived the run before.
    if (const std::uint64_t last = api.host().results().last_sequence(); after > last) {
        throw OperationError{
            ErrorCode::bad_request,
            fmt::format("'after' is beyond the last result, {}; if the server has restarted, start from 0",
                        last)};
    }
    std::string list;
    for (const SharedResult& result : api.host().results().after(after, room, limit)) {
        list += (list.empty() ? "" : ",") + result->json;
        after = result->sequence;
    }
    api.pollers().note_poll(real_time(), poller_of(request, room, ""), after);
    return {.body = fmt::format("{{\"results\":[{}],\"next_after\":{},\"run_id\":\"{}\"}}\n", list, after,
                                api.host().run_id())};
}

HttpResponse get_result(const AdminApi& api, const HttpRequest& request, Arguments arguments) {
    return {.body = kept_result(api, request, arguments[0])->json + '\n'};
}

HttpResponse get_replay(const AdminApi& api, const HttpRequest& request, Arguments arguments) {
    const SavedReplay replay = kept_result(api, request, arguments[0])->replay;
    if (replay.path.empty()) {
        throw OperationError{ErrorCode::not_found, "the server keeps no replays; start it with `replays`"};
    }
    if (!replay.error.empty()) {
        throw OperationError{ErrorCode::not_found, "the replay could not be saved: " + replay.error};
    }
    try {
        return {.body = std::string{text_of(read_file(replay.path, served_replay_bytes_max))},
                .content_type = binary_type};
    } catch (const InputError& error) {
        throw OperationError{ErrorCode::not_found, error.what()};
    }
}

HttpResponse get_track(const AdminApi& api, const HttpRequest&, Arguments arguments) {
    const std::shared_ptr<const Track> track = api.catalog().find_track(arguments[0]);
    if (!track) {
        throw OperationError{ErrorCode::not_found, "the server has no track with that hash"};
    }
    return {.body = std::string{text_of(encode_track(track->data()))}, .content_type = binary_type};
}

constexpr auto admin_routes = std::to_array<AdminApi::Route>({
    {"GET", "/healthz", get_health},
    {"GET", "/readyz", get_readiness},
    {"GET", "/metrics", get_metrics},
    {"GET", "/openapi.yaml", get_openapi},
    {"GET", "/v1/server", get_server},
    {"GET", "/v1/rooms", get_rooms},
    {"POST", "/v1/rooms", post_room},
    {"GET", "/v1/rooms/{room}", get_room},
    {"DELETE", "/v1/rooms/{room}", delete_room},
    {"POST", "/v1/rooms/{room}/start", post_start},
    {"POST", "/v1/rooms/{room}/end", post_end},
    {"DELETE", "/v1/rooms/{room}/members/{member}", delete_member},
    {"POST", "/v1/tokens", post_token},
    {"GET", "/v1/results", get_results},
    {"GET", "/v1/results/{race_id}", get_result},
    {"GET", "/v1/results/{race_id}/replay", get_replay},
    {"GET", "/v1/tracks/{track_hash}", get_track},
});

}  // namespace

std::span<const AdminApi::Route> AdminApi::routes() {
    return admin_routes;
}

bool AdminApi::has_waiting_poller() const {
    return pollers_->are_waiting(real_time(), host_->results());
}

bool AdminApi::has_unread_results() const {
    return pollers_->have_unread(real_time(), host_->results());
}

HttpResponse AdminApi::operator()(const HttpRequest& request) const try {
    return dispatch(routes(), *this, request);
} catch (const std::exception& error) {
    // Nothing else records the cause, and only an operator gets this far.
    return http_error(500, "internal", error.what());
}

}  // namespace kartstep
