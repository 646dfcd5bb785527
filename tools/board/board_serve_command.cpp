#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <system_error>
#include <thread>

#include "base/paths.hpp"
#include "codec/text.hpp"
#include "net/messages.hpp"
#include "server/board/pages.hpp"
#include "tools/board/board_commands.hpp"
#include "tools/cli/fleet_options.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/replay/verify_inputs.hpp"
#include "tools/serve/bearer_token.hpp"

namespace kartstep {
namespace {

constexpr int verifiers_max = 64;
constexpr int upload_kib_max = 64 << 10;

struct BoardServeRequest {
    std::string folder;
    BoardFront front;
    std::vector<std::string> trust;
    int budget = 1;
    int jobs = std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / 2, 1, verifiers_max);
    int upload_kib = static_cast<int>(BoardSettings{}.upload_bytes_max >> 10);
    int uploads_per_minute = static_cast<int>(BoardSettings{}.uploads_per_minute);
    std::string tls_cert;
    std::string tls_key;
    bool no_tls = false;
    std::vector<std::string> hosts;
    std::vector<std::string> watched;
    std::vector<std::string> servers;
    std::vector<std::string> server_token_files;
    std::string server_ca;
    bool server_no_tls = false;
    BrokerSettings broker;
    std::string durable = "board";
};

/// Beside a program that runs from its build folder, if the web package has been built there.
std::filesystem::path viewer_of_checkout() {
    std::error_code unknown;
    const std::filesystem::path folder =
        std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path() / "../../client/web/dist";
    return !unknown && has_viewer(folder) ? folder : std::filesystem::path{};
}

void add_server_sources(const BoardServeRequest& request, std::vector<ReplaySource>& sources) {
    const std::vector<std::string>& tokens = request.server_token_files;
    if (tokens.size() != request.servers.size() && (tokens.size() != 1 || request.servers.empty())) {
        throw InputError{"--server", "goes with one --server-token-file, or with one for each server"};
    }
    for (std::size_t i = 0; i < request.servers.size(); ++i) {
        HttpClient api{request.servers[i], read_bearer_token(tokens[i % tokens.size()]),
                       to_path(request.server_ca)};
        if (!request.server_no_tls && !api.is_private()) {
            throw InputError{
                api.url(),
                "off loopback the token needs https, or --server-no-tls if the network is private"};
        }
        sources.push_back(server_source(std::move(api)));
    }
}

std::vector<ReplaySource> sources_of(const BoardServeRequest& request) {
    if (request.trust.empty() &&
        (!request.watched.empty() || !request.servers.empty() || request.broker.url)) {
        throw InputError{"--trust",
                         "must name the servers whose replays are fetched, or all would be refused"};
    }
    if (!is_room_id(request.durable)) {
        throw InputError{"--durable", fmt::format("must be 1 to {} of A-Z a-z 0-9 _ -", room_id_bytes_max)};
    }
    std::vector<ReplaySource> sources;
    sources.reserve(request.watched.size() + request.servers.size() + 1);
    for (const std::string& folder : request.watched) {
        sources.push_back(folder_source(to_path(folder)));
    }
    add_server_sources(request, sources);
    if (request.broker.url) {
        sources.push_back(fleet_source(request.broker, request.durable));
    }
    return sources;
}

ExitStatus serve_board(const BoardServeRequest& request) {
    const StopSignals signals;
    BoardSettings settings = request.front.settings(to_path(request.folder));
    const Expectations expected = read_expectations(request.trust, {}, request.budget);
    settings.intake = {expected.trusted, expected.budget, static_cast<std::size_t>(request.jobs)};
    settings.upload_bytes_max = static_cast<std::size_t>(request.upload_kib) << 10;
    settings.uploads_per_minute = static_cast<std::uint32_t>(request.uploads_per_minute);
    settings.http.tls_certificate = to_path(request.tls_cert);
    settings.http.tls_key = to_path(request.tls_key);
    settings.http.tls_waived = request.no_tls;
    settings.http.host_names = request.hosts;
    settings.sources = sources_of(request);
    Log log{{.format = request.front.json ? LogFormat::json : LogFormat::text}};
    const Board board{std::move(settings), log};
    if (request.front.json) {
        Json{}.set("url", board.url()).print();
    } else {
        fmt::print("The board is at {}\n", board.url());
        std::fflush(stdout);
    }
    while (signals.wait() == 0) {
    }
    return ExitStatus::success;
}

}  // namespace

void BoardFront::declare(const Options& command) {
    command.text("--listen", listen, "HOST:PORT for the pages and the API");
    command.text("--viewer", viewer, "The web package's dist folder, so that runs play in the pages");
    command.flag("--json", json, "Print the address and the log as JSON");
}

BoardSettings BoardFront::settings(const std::filesystem::path& folder) const {
    if (viewer && !has_viewer(to_path(*viewer))) {
        throw InputError{"--viewer",
                         fmt::format("'{}' is not the dist folder of the npm package", printable(*viewer))};
    }
    return {.folder = folder,
            .http = {.listen = listen},
            .viewer = viewer ? to_path(*viewer) : viewer_of_checkout()};
}

void add_board_serve_command(const Options& board) {
    const auto request = std::make_shared<BoardServeRequest>();
    const Options options = board.subcommand("serve", "Serve the pages and the API, and take replays in");
    options.text("folder", request->folder, "The board's folder");
    request->front.declare(options);
    options.texts("--trust", request->trust, "A server whose races rank: its public key, or a file of keys");
    options.texts("--watch", request->watched, "A folder in which servers save replays");
    options.texts("--server", request->servers,
                  "A server's admin API, as http://HOST:PORT or https://HOST:PORT");
    options.texts("--server-token-file", request->server_token_files, "A file with that API's bearer token");
    options.text("--server-ca", request->server_ca,
                 "Trust the certificates in this PEM file for those servers");
    options.flag("--server-no-tls", request->server_no_tls, "Allow plain HTTP to them, on a private network");
    add_broker_options(options, request->broker, "Read the results of this fleet");
    options.text("--durable", request->durable, "The name under which the broker keeps this board's place");
    options.integer("--max-upload", request->upload_kib, 1, upload_kib_max, "KiB that an upload may have");
    options.integer("--uploads-per-minute", request->uploads_per_minute, 1, 1'000'000, "For each player");
    declare_budget_option(options, request->budget);
    options.integer("--jobs", request->jobs, 1, verifiers_max, "Replays to verify at once");
    options.text("--tls-cert", request->tls_cert, "A PEM certificate chain, to serve over TLS");
    options.text("--tls-key", request->tls_key, "Its PEM key");
    options.flag("--no-tls", request->no_tls, "Allow plain HTTP off loopback, behind a proxy that has TLS");
    options.texts("--host", request->hosts, "A DNS name by which the board may be called");
    options.on_run([request] { return serve_board(*request); });
}

}  // namespace kartstep
