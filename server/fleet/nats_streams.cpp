#include "server/fleet/nats_streams.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/fleet/blobs.hpp"

namespace kartstep {
namespace {

constexpr int cluster_replicas = 3;
/// New streams get at least this fraction of their sizes.
constexpr std::int64_t size_divisor_max = 16;
/// A chunk, and its headers.
constexpr auto payload_bytes_min = static_cast<std::int64_t>(blob_chunk_bytes) + 4096;

/// A cluster gives the same answers for too little store and for too few nodes.
bool lacks_store(jsErrCode code) {
    return code == JSStorageResourcesExceededErr || code == JSStreamMaxStreamBytesExceededErr ||
           code == JSAccountResourcesExceededErr || code == JSInsufficientResourcesErr ||
           code == JSClusterNoPeersErr;
}

class StreamMaker {
public:
    StreamMaker(const NatsConnection& connection, jsCtx* jet_stream, int replicas)
        : connection_{&connection},
          jet_stream_{jet_stream},
          replicas_given_{replicas != 0},
          replicas_{replicas != 0 ? replicas : cluster_replicas} {}

    /// Updates the stream if it would keep its messages less well than asked. False if there is none.
    bool mend(const StreamSpec& spec) const {
        NatsStreamInfo info;
        if (!read_nats_stream(*connection_, jet_stream_, spec.name, nullptr, info)) {
            return false;
        }
        jsStreamConfig config = *info->Config;
        const bool clustered = info->Cluster != nullptr && info->Cluster->Name != nullptr &&
                               !std::string_view{info->Cluster->Name}.empty();
        std::string change;
        if ((!spec.drops_oldest && config.Discard == js_DiscardOld) ||
            (spec.age_max.count() == 0 && config.MaxAge != 0)) {
            config.Discard = spec.drops_oldest ? js_DiscardOld : js_DiscardNew;
            config.MaxAge = in_nanoseconds(spec.age_max);
            change = "to keep unread messages";
        }
        if (config.Replicas < replicas_ && (clustered || replicas_given_)) {
            if (!clustered) {
                throw BrokerError{BrokerError::Kind::refused,
                                  fmt::format("{}: the stream {} cannot have {} replicas: the broker is not "
                                              "a cluster",
                                              connection_->address(), spec.name, replicas_)};
            }
            config.Replicas = replicas_;
            change += fmt::format("{}to {} replicas", change.empty() ? "" : ", and ", replicas_);
        }
        if (!change.empty()) {
            jsErrCode code = no_stream_error;
            const natsStatus status = js_UpdateStream(nullptr, jet_stream_, &config, nullptr, &code);
            connection_->check(status, fmt::format("cannot update the stream {} {}", spec.name, change),
                               code);
        }
        return true;
    }

    /// Halves all their sizes until the broker has room, so that the first does not starve the last.
    void make(const std::vector<StreamSpec>& specs) {
        for (std::int64_t divisor = 1;; divisor *= 2) {
            if (std::ranges::all_of(specs, [&](const StreamSpec& spec) { return make_one(spec, divisor); })) {
                return;
            }
        }
    }

private:
    /// False if a smaller size should be tried.
    bool make_one(const StreamSpec& spec, std::int64_t divisor) {
        const char* subjects = spec.subjects.c_str();
        jsStreamConfig config;
        jsStreamConfig_Init(&config);
        config.Name = spec.name.c_str();
        config.Subjects = &subjects;
        config.SubjectsLen = 1;
        config.Retention = spec.work_queue ? js_WorkQueuePolicy : js_LimitsPolicy;
        config.MaxAge = in_nanoseconds(spec.age_max);
        config.MaxBytes = spec.bytes_max / divisor;
        config.MaxMsgsPerSubject = spec.one_per_subject ? 1 : 0;
        config.Discard = spec.drops_oldest ? js_DiscardOld : js_DiscardNew;
        config.Storage = js_FileStorage;
        config.Replicas = replicas_;
        const auto submit = std::ranges::count(made_, spec.name) != 0 ? js_UpdateStream : js_AddStream;
        jsErrCode code = no_stream_error;
        natsStatus status = submit(nullptr, jet_stream_, &config, nullptr, &code);
        if (code == JSStreamReplicasNotSupportedErr && !replicas_given_) {
            config.Replicas = replicas_ = 1;
            code = no_stream_error;
            status = submit(nullptr, jet_stream_, &config, nullptr, &code);
        }
        if (lacks_store(code) && divisor < size_divisor_max) {
            return false;
        }
        // Another client may have made it meanwhile.
        if (code == JSStreamNameExistErr && mend(spec)) {
            return true;
        }
        std::string doing = "cannot make the stream " + spec.name;
        if (lacks_store(code)) {
            doing += fmt::format(", which needs {} MiB of store on each of its replicas (`nats_replicas`)",
                                 config.MaxBytes >> 20);
        }
        connection_->check(status, doing, code);
        made_.push_back(spec.name);
        return true;
    }

    const NatsConnection* connection_;
    jsCtx* jet_stream_;
    bool replicas_given_;
    int replicas_;
    std::vector<std::string> made_;
};

}  // namespace

bool read_nats_stream(const NatsConnection& connection, jsCtx* jet_stream, const std::string& name,
                      jsOptions* options, NatsStreamInfo& info) {
    jsErrCode code = no_stream_error;
    const natsStatus status = js_GetStreamInfo(info.out(), jet_stream, name.c_str(), options, &code);
    if (code == JSStreamNotFoundErr || status == NATS_NOT_FOUND) {
        return false;
    }
    if (status == NATS_NO_RESPONDERS) {
        throw BrokerError{BrokerError::Kind::away,
                          connection.address() + ": JetStream is off: start nats-server with -js"};
    }
    connection.check(status == NATS_OK && info->Config == nullptr ? NATS_PROTOCOL_ERROR : status,
                     "cannot read the stream " + name, code);
    return true;
}

void ensure_nats_streams(const NatsConnection& connection, jsCtx* jet_stream,
                         const std::vector<StreamSpec>& specs, int replicas) {
    // It is 0 during a reconnection.
    if (const std::int64_t payload = natsConnection_GetMaxPayload(connection.get());
        payload > 0 && payload < payload_bytes_min) {
        throw BrokerError{BrokerError::Kind::refused,
                          fmt::format("{}: the broker's max_payload is {} bytes, and must be at least {}",
                                      connection.address(), payload, payload_bytes_min)};
    }
    StreamMaker maker{connection, jet_stream, replicas};
    std::vector<StreamSpec> missing;
    for (const StreamSpec& spec : specs) {
        if (!maker.mend(spec)) {
            missing.push_back(spec);
        }
    }
    // The largest first, so that a broker that is far too small is left with none.
    std::ranges::sort(missing, std::ranges::greater{}, &StreamSpec::bytes_max);
    maker.make(missing);
}

}  // namespace kartstep
