#include "server/fleet/server_publisher.hpp"

#include "codec/files.hpp"
#include "replay/preparation.hpp"
#include "server/fleet/server_results.hpp"

namespace kartstep {
namespace {

constexpr std::size_t unsaved_results_max = 16'384;
constexpr Milliseconds outbox_check_period{50};
constexpr Milliseconds publish_retry_period{500};
/// A track is stored again this often, in case the stream has been emptied.
constexpr std::chrono::minutes track_renewal_period{10};

bool is_refusal(const std::exception& error) {
    const auto* const from_broker = dynamic_cast<const BrokerError*>(&error);
    return from_broker != nullptr && from_broker->kind == BrokerError::Kind::refused;
}

}  // namespace

ResultPublisher::ResultPublisher(Broker& broker, ResultOutbox& outbox, std::string pool, Log& log)
    : broker_{&broker},
      outbox_{&outbox},
      pool_{std::move(pool)},
      log_{&log},
      space_{broker},
      saver_{1, unsaved_results_max} {
    try {
        prepare_streams();
    } catch (const BrokerError& error) {
        if (error.kind != BrokerError::Kind::away) {
            throw;
        }
    }
    sender_ = Thread{{}, [this](const std::stop_token& stop) { run(stop); }};
}

void ResultPublisher::add(const PublishedResult& result) {
    if (!saver_.offer([this, result] { save(result); })) {
        outbox_->count_as_lost(result.race_id, "the disk fell too far behind");
    }
}

void ResultPublisher::save(const PublishedResult& result) {
    const bool is_draft = result.replay.path.empty();
    const std::filesystem::path replay =
        is_draft ? outbox_->drafts() / (result.race_id + ".ksr") : result.replay.path;
    // A path on this machine means nothing to a consumer.
    const bool has_replay = result.replay.error.empty();
    const bool saved = outbox_->add(result.race_id, with_result_keys(result.json, {{"replay", nullptr}}),
                                    has_replay ? replay : std::filesystem::path{});
    if (std::error_code ignored; is_draft && has_replay && saved) {
        std::filesystem::remove(replay, ignored);
    } else if (is_draft) {
        outbox_->keep_draft(replay);
    }
}

void ResultPublisher::finish(Duration time) {
    saver_.finish();
    for (const Instant deadline = real_time() + time;
         outbox_->statistics().results != 0 && !shut_out_ && real_time() < deadline;) {
        std::this_thread::sleep_for(outbox_check_period);
    }
    sender_.stop();
    outbox_->save_or_lose_unsaved();
    if (const std::uint64_t left = outbox_->statistics().results; left != 0) {
        log_->warning("outbox_left", {{"results", left},
                                      {"folder", outbox_->folder().native()},
                                      {"advice", "the next server with this outbox publishes them"}});
    }
}

void ResultPublisher::run(const std::stop_token& stop) {
    bool has_streams = streams_fit_;
    std::string trouble;
    while (!stop.stop_requested()) {
        try {
            // After an outage too, from which the broker may come back empty.
            if (!has_streams || !broker_->connected()) {
                prepare_streams();
                has_streams = true;
            }
            publish_oldest();
            refused_ = false;
            if (!std::exchange(trouble, {}).empty()) {
                log_->info("publishing_resumed", {{"results", outbox_->statistics().results}});
            }
        } catch (const std::exception& error) {
            if (is_refusal(error) && !broker_->connected()) {
                log_->error("nats_refused", {{"cause", error.what()}});
                shut_out_ = true;
                return;
            }
            refused_ = is_refusal(error);
            if (std::exchange(trouble, error.what()) != error.what()) {
                log_->warning("publishing_paused",
                              {{"cause", trouble}, {"results", outbox_->statistics().results}});
            }
            has_streams = false;
            std::this_thread::sleep_for(publish_retry_period);
        }
    }
}

void ResultPublisher::prepare_streams() {
    tracks_.clear();
    try {
        ensure_result_streams(*broker_);
        streams_fit_ = true;
    } catch (const BrokerError&) {
        streams_fit_ = false;
        throw;
    }
}

void ResultPublisher::publish_oldest() {
    const std::optional<ResultOutbox::Entry> entry = outbox_->oldest();
    if (!entry) {
        std::this_thread::sleep_for(outbox_check_period);
        return;
    }
    try {
        publish(*entry);
        outbox_->remove_published(*entry);
    } catch (const BrokerError& error) {
        if (error.kind != BrokerError::Kind::full || !space_.remove_read()) {
            throw;
        }
    }
}

void ResultPublisher::publish(const ResultOutbox::Entry& entry) {
    // The files go first, so that whoever reads the result finds them.
    const bool has_replay = !entry.replay.empty();
    ResultChanges changes{{"pool", pool_}};
    add_blob_keys(changes, "replay", has_replay ? std::optional{blob_id(entry.replay)} : std::nullopt);
    add_blob_keys(changes, "track", has_replay ? store_track(entry.track_hash) : std::nullopt);
    const std::string json = with_result_keys(entry.json, changes);
    space_.reserve(json.size(), entry.replay.size());
    store_blob(*broker_, replays_stream, entry.replay);
    broker_->store(races_stream + ('.' + pool_), bytes_of(json), entry.race_id);
}

std::optional<BlobId> ResultPublisher::store_track(const std::string& hash) {
    if (const auto known = tracks_.find(hash);
        known != tracks_.end() && real_time() < known->second.stored_at + track_renewal_period) {
        return known->second.blob;
    }
    const std::filesystem::path file = outbox_->folder() / track_file_name(hash);
    if (!std::filesystem::exists(file)) {
        return std::nullopt;
    }
    const Bytes track = read_file(file, published_file_bytes_max);
    space_.reserve(0, track.size());
    const BlobId blob = store_blob(*broker_, replays_stream, track);
    tracks_[hash] = {blob, real_time()};
    return blob;
}

}  // namespace kartstep
