#include "server/board/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "base/paths.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "import/text_file.hpp"
#include "net/messages.hpp"
#include "replay/chunks.hpp"
#include "replay/reader.hpp"
#include "server/fleet/server_results.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds pause_min{500};
constexpr std::chrono::seconds pause_max{10};
/// A server appends to a running race's replay every two seconds.
constexpr std::chrono::seconds growing_time_max{30};

/// A replay that a source will never have.
struct Unobtainable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A replay whose race is still running.
struct Growing : std::exception {};

Bytes read_unless_growing(const fs::path& path) {
    Bytes file = read_file(path, replay_bytes_max);
    std::error_code gone;
    if (abs(fs::file_time_type::clock::now() - fs::last_write_time(path, gone)) < growing_time_max) {
        if (const std::optional<Fault> fault = read_replay(file).fault;
            fault && fault->verdict == Verdict::incomplete) {
            throw Growing{};
        }
    }
    return file;
}

/// It changes when a category is added.
std::optional<std::int64_t> categories_mark(Database& database) {
    return database.integer("SELECT max(id) FROM categories");
}

/// One file that cannot be read holds up no other.
void collect_folder(const fs::path& folder, const Collector& collector, const std::stop_token& stop) {
    std::string trouble;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator{folder, fs::directory_options::skip_permission_denied}) {
        std::error_code gone;
        if (stop.stop_requested()) {
            return;
        }
        if (lower_case(path_text(entry.path().extension())) != ".ksr" || !entry.is_regular_file(gone)) {
            continue;
        }
        const std::string version = fmt::format("{} {}", entry.file_size(gone),
                                                entry.last_write_time(gone).time_since_epoch().count());
        try {
            collector.collect(path_text(entry.path()), version,
                              [&] { return read_unless_growing(entry.path()); });
        } catch (const Growing&) {
            continue;
        } catch (const InputError& error) {
            trouble = error.what();
        }
    }
    if (!trouble.empty()) {
        throw InputError{trouble};
    }
}

class ResultsPoller {
public:
    explicit ResultsPoller(HttpClient admin_api) : api_{std::move(admin_api)} {}

    void operator()(const Collector& collector, const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            const HttpResponse answer =
                api_.send("GET", fmt::format("/v1/results?after={}", after_), {}, stop);
            // A server that has restarted counts from 0 again.
            if (answer.status == 400 && std::exchange(after_, 0) != 0) {
                continue;
            }
            const nlohmann::json page = nlohmann::json::parse(body_of(answer));
            if (const std::string run_id = page.at("run_id");
                std::exchange(run_id_, run_id) != run_id && std::exchange(after_, 0) != 0) {
                continue;
            }
            for (const nlohmann::json& result : page.at("results")) {
                collect(result.at("race_id"), collector, stop);
            }
            if (const std::uint64_t next = page.at("next_after"); std::exchange(after_, next) == next) {
                return;
            }
        }
    }

private:
    [[nodiscard]] const std::string& body_of(const HttpResponse& answer) const {
        if (answer.status != 200) {
            throw InputError{api_.url(),
                             fmt::format("answered {}: {}", answer.status, answer.body.substr(0, 200))};
        }
        return answer.body;
    }

    void collect(const std::string& race_id, const Collector& collector, const std::stop_token& stop) {
        if (!is_room_id(race_id)) {
            throw InputError{api_.url(), "gave a result without a race's id"};
        }
        const std::string target = fmt::format("/v1/results/{}/replay", race_id);
        collector.collect(api_.url() + target, "", [&] {
            const HttpResponse answer = api_.send("GET", target, {}, stop);
            if (answer.status == 404) {
                throw Unobtainable{answer.body};
            }
            const ByteView replay = bytes_of(body_of(answer));
            return Bytes{replay.begin(), replay.end()};
        });
    }

    HttpClient api_;
    std::string run_id_;
    std::uint64_t after_ = 0;
};

/// Acknowledges a result only once its race is stored or refused.
void collect_results(Broker& broker, const ConsumerSpec& reader, const Collector& collector,
                     const std::stop_token& stop) {
    ensure_result_streams(broker);
    const std::unique_ptr<Subscription> results = broker.consume(reader);
    while (!stop.stop_requested()) {
        const std::optional<BrokerMessage> message = results->next(Milliseconds{1000});
        if (!message) {
            // It throws if the broker is away, or has come back without the reader.
            static_cast<void>(broker.consumer_state(reader));
            continue;
        }
        if (const std::optional<ResultKeys> keys = read_result_keys(text_of(message->data))) {
            collector.collect("the fleet's race " + keys->race_id, "", [&] {
                std::optional<Bytes> replay =
                    keys->replay ? fetch_blob(broker, replays_stream, replays_stream, *keys->replay)
                                 : std::nullopt;
                return replay ? *std::move(replay) : throw Unobtainable{"the broker has no replay of it"};
            });
        }
        broker.acknowledge(*message, Acknowledgement::done);
    }
}

}  // namespace

void Collector::collect(const std::string& place, const std::string& version,
                        const std::function<Bytes()>& fetch) const {
    const auto [is_known, categories] = store_->read([&](Database& database) {
        return std::pair{
            database.has("SELECT 1 FROM fetched WHERE place = ? AND version = ?", place, version),
            categories_mark(database)};
    });
    if (is_known) {
        return;
    }
    bool is_kept = false;
    try {
        const Bytes replay = fetch();
        const Receipt receipt = intake_->take(replay, place);
        is_kept = receipt.outcome != Receipt::Outcome::refused;
        if (receipt.code == "not-witnessed" && version.empty()) {
            store_->set_aside(replay);
        }
    } catch (const Unobtainable& error) {
        log_->warning("replay_missing", {{"source", place}, {"cause", error.what()}});
    }
    store_->write([&, before = categories](Database& database) {
        // A category that was added meanwhile may take it.
        if (is_kept || categories_mark(database) == before) {
            database.run("REPLACE INTO fetched VALUES (?, ?, ?)", place, version, is_kept);
        }
    });
}

void Collector::forget_refusals() const {
    store_->write([](Database& database) { database.run("DELETE FROM fetched WHERE NOT kept"); });
}

ReplaySource folder_source(const fs::path& folder) {
    if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
        throw OptionError{"watch", fmt::format("'{}' is not a folder", printable(path_text(folder)))};
    }
    return {path_text(folder),
            [root = fs::canonical(folder)](const Collector& collector, const std::stop_token& stop) {
                collect_folder(root, collector, stop);
            }};
}

ReplaySource server_source(HttpClient admin_api) {
    std::string name = admin_api.url();
    return {std::move(name), ResultsPoller{std::move(admin_api)}};
}

ReplaySource fleet_source(const BrokerSettings& settings, const std::string& reader) {
    const std::shared_ptr<Broker> broker = connect_broker(settings, "kartstep board", IfAway::keep_trying);
    const ConsumerSpec consumer{.stream = races_stream,
                                .name = reader,
                                .subjects = std::string{races_stream} + ".*",
                                .ack_wait = std::chrono::seconds{30}};
    return {broker->address(), [broker, consumer](const Collector& collector, const std::stop_token& stop) {
                collect_results(*broker, consumer, collector, stop);
            }};
}

SourceThread::SourceThread(ReplaySource source, Collector collector, Log& log)
    : source_{std::move(source)},
      collector_{collector},
      log_{&log},
      thread_{{.name = "source"}, [this](const std::stop_token& stop) { run(stop); }} {}

void SourceThread::run(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::string trouble;
    while (!stop.stop_requested()) {
        const Instant start = real_time();
        try {
            source_.look(collector_, stop);
            trouble.clear();
        } catch (const std::exception& error) {
            if (!stop.stop_requested() && std::exchange(trouble, error.what()) != error.what()) {
                log_->warning("source_failed", {{"source", source_.name}, {"cause", trouble}});
            }
        }
        is_failing_ = !trouble.empty();
        // So that searching a large folder does not take a whole core.
        const Duration pause = std::clamp<Duration>(real_time() - start, pause_min, pause_max);
        std::condition_variable_any{}.wait_for(lock, stop, pause, [] { return false; });
    }
}

}  // namespace kartstep
