#include "server/fleet/job_store.hpp"

#include <fmt/format.h>

#include "batch/edition.hpp"
#include "codec/digest.hpp"
#include "codec/text.hpp"
#include "server/fleet/job_codec.hpp"

namespace kartstep {
namespace {

constexpr std::size_t job_id_digits = 32;
constexpr std::size_t remark_bytes_max = 1000;
constexpr std::chrono::hours one_day{24};

/// Only jobs are refused when there is no room: a submitter can replace a blob or an outcome that is dropped.
std::vector<StreamSpec> job_streams() {
    const auto cache = [](const char* name, const char* subjects, std::chrono::hours age,
                          std::int64_t bytes) {
        return StreamSpec{.name = name,
                          .subjects = subjects,
                          .age_max = age,
                          .bytes_max = bytes,
                          .drops_oldest = true,
                          .one_per_subject = true};
    };
    return {
        {.name = "jobs", .subjects = "job.>", .age_max = one_day, .bytes_max = 256 << 20, .work_queue = true},
        cache("blobs", "blob.>", one_day, 1 << 30),
        cache("outcomes", "outcome.>", one_day, 1 << 30),
        cache("aside", "aside.>", 7 * one_day, 16 << 20)};
}

std::string job_subject(const JobName& job) {
    return "job." + job.queue + '.' + job.id;
}

/// Each edition has its own, so those that nobody runs any more must go.
ConsumerSpec job_consumer(const std::string& queue) {
    return {.stream = "jobs",
            .name = queue,
            .subjects = job_subject({queue, "*"}),
            .ack_wait = std::chrono::seconds{10},
            .idle_max = one_day};
}

std::string remark(const flatbuffers::String* text) {
    return field_string(text).substr(0, remark_bytes_max);
}

Bytes wrap_parcel(Broker& broker, const std::string& shelf, const std::string& about, ByteView content) {
    flatbuffers::FlatBufferBuilder builder;
    const auto words = builder.CreateString(about.substr(0, remark_bytes_max));
    return finish_table(builder,
                        content.size() <= blob_chunk_bytes
                            ? fleet::CreateParcel(builder, words, add_bytes(builder, content))
                            : fleet::CreateParcel(builder, words, 0,
                                                  add_blob_id(builder, store_blob(broker, shelf, content))));
}

std::optional<Bytes> unwrap_parcel(Broker& broker, const std::string& stream, const std::string& shelf,
                                   const Bytes& message) {
    const auto& parcel = fleet_table<fleet::Parcel>(message, "the message");
    if (parcel.blob() != nullptr) {
        return fetch_blob(broker, stream, shelf, read_blob_id(*parcel.blob(), job_bytes_max));
    }
    const ByteView content = field_bytes(parcel.content());
    return Bytes{content.begin(), content.end()};
}

}  // namespace

std::string job_queue(std::string_view kind, int physics_version) {
    return fmt::format("{}-p{}-{}", kind, physics_version, build_edition());
}

std::string job_id(const std::string& queue, ByteView content) {
    Hasher hasher{"kartstep job"};
    hasher.add_bytes(bytes_of(queue));
    hasher.add_bytes(content);
    return to_hex(hasher.digest()).substr(0, job_id_digits);
}

bool is_job_id(std::string_view text) {
    return text.size() == job_id_digits &&
           text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void JobStore::ensure_streams() const {
    broker_->ensure_streams(job_streams());
}

void JobStore::enqueue(const JobName& job, const std::string& about, ByteView content) const {
    // No message id: the broker would take a job that has to be sent again for a repeat.
    broker_->store(job_subject(job), wrap_parcel(*broker_, "blob", about, content));
}

bool JobStore::is_queued(const JobName& job) const {
    return broker_->last_stored("jobs", job_subject(job)).has_value();
}

std::unique_ptr<Subscription> JobStore::consume(const std::string& queue) const {
    return broker_->consume(job_consumer(queue));
}

void JobStore::sweep(const std::string& queue) const {
    const ConsumerSpec consumer = job_consumer(queue);
    if (broker_->consumer_state(consumer).backlog != 0) {
        return;
    }
    const StreamState state = broker_->stream_state("jobs", consumer.subjects).value_or(StreamState{});
    for (const auto& subject : state.subjects) {
        const std::optional<BrokerMessage> job = broker_->last_stored("jobs", subject.first);
        // Asked after the job is read, because it may be new.
        if (job && broker_->consumer_state(consumer).backlog == 0) {
            broker_->remove("jobs", job->sequence);
        }
    }
}

std::string JobStore::id_of(const BrokerMessage& message) {
    return message.subject.substr(message.subject.rfind('.') + 1);
}

std::string JobStore::about(const BrokerMessage& message) {
    const auto* const parcel = verified_table<fleet::Parcel>(message.data);
    return parcel != nullptr ? remark(parcel->about()) : "";
}

Bytes JobStore::content_of(const JobName& job, const BrokerMessage& message) const {
    std::optional<Bytes> content = unwrap_parcel(*broker_, "blobs", "blob", message.data);
    if (!content) {
        throw BlobGone{};
    }
    if (job_id(job.queue, *content) != job.id) {
        throw InputError{"the job does not match its id"};
    }
    return *std::move(content);
}

void JobStore::put_blob(ByteView content) const {
    store_blob(*broker_, "blob", content);
}

Bytes JobStore::blob(const BlobId& id) const {
    std::optional<Bytes> content = fetch_blob(*broker_, "blobs", "blob", id);
    if (!content) {
        throw BlobGone{};
    }
    return *std::move(content);
}

void JobStore::put_outcome(const std::string& id, ByteView outcome) const {
    broker_->store("outcome." + id, wrap_parcel(*broker_, "outcome.blob", {}, outcome));
}

std::optional<Bytes> JobStore::outcome(const std::string& id) const {
    const std::optional<BrokerMessage> message = broker_->last_stored("outcomes", "outcome." + id);
    return message ? unwrap_parcel(*broker_, "outcomes", "outcome.blob", message->data) : std::nullopt;
}

std::unique_ptr<Subscription> JobStore::watch_outcome(const std::string& id) const {
    return broker_->subscribe("outcome." + id);
}

std::uint32_t JobStore::retries(const std::string& id, std::uint64_t sequence) const {
    const std::optional<BrokerMessage> message = broker_->last_stored("outcomes", "outcome.retries." + id);
    const auto* const table = message ? verified_table<fleet::Retries>(message->data) : nullptr;
    return table != nullptr && table->sequence() == sequence ? table->count() : 0;
}

void JobStore::put_retries(const std::string& id, std::uint64_t sequence, std::uint32_t count) const {
    flatbuffers::FlatBufferBuilder builder;
    broker_->store("outcome.retries." + id,
                   finish_table(builder, fleet::CreateRetries(builder, sequence, count)));
}

void JobStore::put_aside(const SetAside& entry) const {
    flatbuffers::FlatBufferBuilder builder;
    const auto table = fleet::CreateSetAsideDirect(builder, entry.job.queue.c_str(), entry.about.c_str(),
                                                   entry.reason.substr(0, remark_bytes_max).c_str(),
                                                   entry.worker.c_str(), entry.time_ms);
    broker_->store("aside." + entry.job.id, finish_table(builder, table));
}

std::optional<SetAside> JobStore::aside(const std::string& id) const {
    const std::optional<BrokerMessage> message = broker_->last_stored("aside", "aside." + id);
    if (!message) {
        return std::nullopt;
    }
    const auto* const table = verified_table<fleet::SetAside>(message->data);
    if (table == nullptr) {
        return SetAside{.job = {.id = id}, .reason = "its record is malformed"};
    }
    return SetAside{.job = {remark(table->queue()), id},
                    .about = remark(table->about()),
                    .reason = remark(table->reason()),
                    .worker = remark(table->worker()),
                    .time_ms = table->time()};
}

bool JobStore::forget(const std::string& id) const {
    const bool known = aside(id) || broker_->last_stored("outcomes", "outcome." + id);
    broker_->purge("outcomes", "outcome." + id);
    broker_->purge("aside", "aside." + id);
    return known;
}

Backlog JobStore::backlog() const {
    Backlog backlog;
    for (const StreamSpec& stream : job_streams()) {
        const bool listed = stream.name == "jobs" || stream.name == "aside";
        std::optional<StreamState> state = broker_->stream_state(stream.name, listed ? stream.subjects : "");
        if (!state) {
            continue;
        }
        for (const auto& [subject, count] : std::exchange(state->subjects, {})) {
            const std::string rest = subject.substr(subject.find('.') + 1);
            if (stream.work_queue) {
                backlog.jobs[rest.substr(0, rest.find('.'))] += count;
            } else if (is_job_id(rest)) {
                backlog.set_aside.push_back(rest);
            }
        }
        backlog.streams.emplace(stream.name, *state);
    }
    return backlog;
}

}  // namespace kartstep
