#include <algorithm>
#include <array>
#include <span>

#include "server/fleet/nats_connection.hpp"
#include "server/fleet/nats_streams.hpp"

namespace kartstep {
namespace {

using NatsMessage = NatsHandle<natsMsg, natsMsg_Destroy>;
using NatsConsumerInfo = NatsHandle<jsConsumerInfo, jsConsumerInfo_Destroy>;

constexpr int unread_messages_max = 4096;
constexpr int unread_bytes_max = 64 << 20;
constexpr Milliseconds confirmation_time_max{5000};

int size_of(ByteView data) {
    return static_cast<int>(data.size());
}

std::string without(const std::string& prefix, const char* subject) {
    const std::string_view whole = subject != nullptr ? subject : "";
    return std::string{whole.substr(whole.starts_with(prefix) ? prefix.size() : 0)};
}

BrokerMessage copy_of(natsMsg* message, const std::string& prefix) {
    const auto* const data = reinterpret_cast<const std::uint8_t*>(natsMsg_GetData(message));
    return {.subject = without(prefix, natsMsg_GetSubject(message)),
            .reply = without("", natsMsg_GetReply(message)),
            .data = {data, data + natsMsg_GetDataLength(message)},
            .sequence = natsMsg_GetSequence(message)};
}

ConsumerState state_of(const jsConsumerInfo& info, const std::string& prefix) {
    return {.name = without("", info.Name),
            .subjects = without(prefix, info.Config->FilterSubject),
            .note = without("", info.Config->Description),
            .expires = info.Config->InactiveThreshold != 0,
            .backlog = info.NumPending + static_cast<std::uint64_t>(info.NumAckPending),
            .deliveries = info.Delivered.Consumer,
            .delivered_sequence = info.Delivered.Stream,
            .acknowledged_sequence = info.AckFloor.Stream};
}

class NatsSubscription final : public Subscription {
public:
    NatsSubscription(const NatsConnection& connection, std::string prefix, bool pulls)
        : connection_{&connection}, prefix_{std::move(prefix)}, pulls_{pulls} {}

    std::optional<BrokerMessage> next(Milliseconds timeout) override {
        return pulls_ ? pull(timeout) : receive(timeout);
    }

    void limit(int messages_max) override {
        connection_->check(natsSubscription_AutoUnsubscribe(handle.get(), messages_max),
                           "cannot limit a subscription");
    }

    std::vector<BrokerMessage> leave() override {
        constexpr Milliseconds time_max{2000};
        std::vector<BrokerMessage> unread;
        if (!connection_->connected() ||
            natsSubscription_DrainTimeout(handle.get(), time_max.count()) != NATS_OK) {
            return unread;
        }
        // It stays valid until the broker has confirmed and the last message is taken.
        const auto end = std::chrono::steady_clock::now() + time_max;
        while (natsSubscription_IsValid(handle.get()) && std::chrono::steady_clock::now() < end) {
            if (NatsMessage message; natsSubscription_NextMsg(message.out(), handle.get(), 10) == NATS_OK) {
                unread.push_back(copy_of(message.get(), prefix_));
            }
        }
        return unread;
    }

    NatsHandle<natsSubscription, natsSubscription_Destroy> handle;

private:
    std::optional<BrokerMessage> receive(Milliseconds timeout) {
        NatsMessage message;
        const natsStatus status = natsSubscription_NextMsg(message.out(), handle.get(), timeout.count());
        if (status == NATS_TIMEOUT || status == NATS_SLOW_CONSUMER || status == NATS_NO_RESPONDERS) {
            return std::nullopt;
        }
        connection_->check(status, "cannot receive");
        return copy_of(message.get(), prefix_);
    }

    std::optional<BrokerMessage> pull(Milliseconds timeout) {
        connection_->require_connected();
        natsMsgList list{};
        jsErrCode code = no_stream_error;
        const natsStatus status = natsSubscription_Fetch(&list, handle.get(), 1, timeout.count(), &code);
        const std::unique_ptr<natsMsgList, void (*)(natsMsgList*)> owner{&list, natsMsgList_Destroy};
        if (status == NATS_TIMEOUT || status == NATS_NOT_FOUND || (status == NATS_OK && list.Count == 0)) {
            return std::nullopt;
        }
        // The broker is stopping, or the consumer has been deleted or has a new leader. Later versions of
        // libnats say so with a status that 3.4 lacks.
        const bool is_interrupted = status == NATS_ERR || status > NATS_MISSED_HEARTBEAT;
        connection_->check(is_interrupted ? NATS_NO_RESPONDERS : status, "cannot take a message", code);
        BrokerMessage message = copy_of(list.Msgs[0], prefix_);
        NatsHandle<jsMsgMetaData, jsMsgMetaData_Destroy> about;
        if (natsMsg_GetMetaData(about.out(), list.Msgs[0]) != NATS_OK) {
            return std::nullopt;
        }
        message.sequence = about->Sequence.Stream;
        message.deliveries = about->NumDelivered;
        return message;
    }

    const NatsConnection* connection_;
    std::string prefix_;
    bool pulls_;
};

class NatsBroker final : public Broker {
public:
    NatsBroker(const BrokerSettings& settings, const std::string& client_name, IfAway if_away)
        : connection_{settings, client_name, if_away},
          prefix_{settings.name_space + '.'},
          stream_prefix_{settings.name_space + '_'},
          replicas_{settings.replicas} {
        connection_.check(natsConnection_JetStream(jet_stream_.out(), connection_.get(), nullptr),
                          "cannot use JetStream");
    }

    bool connected() const override { return connection_.connected(); }
    const std::string& address() const override { return connection_.address(); }

    void publish(const std::string& subject, ByteView data) override { send(prefix_ + subject, data); }

    void reply(const BrokerMessage& to, ByteView data) override {
        if (!to.reply.empty()) {
            send(to.reply, data);
        }
    }

    std::unique_ptr<Subscription> subscribe(const std::string& subject,
                                            const std::string& queue_group) override {
        return listen(prefix_ + subject, queue_group);
    }

    std::optional<Bytes> request(const std::string& subject, ByteView data, Milliseconds timeout) override {
        NatsMessage answer;
        const natsStatus status = natsConnection_Request(answer.out(), live(), (prefix_ + subject).c_str(),
                                                         data.data(), size_of(data), timeout.count());
        if (status == NATS_NO_RESPONDERS) {
            return std::nullopt;
        }
        connection_.check(status, "no answer on " + prefix_ + subject);
        return copy_of(answer.get(), prefix_).data;
    }

    std::vector<Bytes> gather(const std::string& subject, ByteView data, Milliseconds time,
                              std::size_t count_max) override {
        NatsHandle<natsInbox, natsInbox_Destroy> inbox;
        connection_.check(natsInbox_Create(inbox.out()), "cannot make an inbox");
        const std::unique_ptr<Subscription> replies = listen(inbox.get(), {});
        connection_.check(natsConnection_PublishRequest(live(), (prefix_ + subject).c_str(), inbox.get(),
                                                        data.data(), size_of(data)),
                          "cannot ask " + prefix_ + subject);
        std::vector<Bytes> answers;
        const auto end = std::chrono::steady_clock::now() + time;
        for (int bytes = 0; answers.size() < count_max && bytes < unread_bytes_max;) {
            const auto left = std::chrono::ceil<Milliseconds>(end - std::chrono::steady_clock::now());
            std::optional<BrokerMessage> answer = replies->next(std::max(left, Milliseconds{0}));
            if (!answer) {
                break;
            }
            bytes += size_of(answer->data);
            answers.push_back(std::move(answer->data));
        }
        return answers;
    }

    void ensure_streams(std::vector<StreamSpec> specs) override {
        for (StreamSpec& spec : specs) {
            spec.name.insert(0, stream_prefix_);
            spec.subjects.insert(0, prefix_);
        }
        ensure_nats_streams(connection_, live_streams(), specs, replicas_);
    }

    std::optional<StreamState> stream_state(const std::string& stream, const std::string& subjects) override {
        const std::string name = stream_prefix_ + stream;
        const std::string filter = prefix_ + subjects;
        jsOptions options;
        jsOptions_Init(&options);
        options.Stream.Info.SubjectsFilter = subjects.empty() ? nullptr : filter.c_str();
        NatsStreamInfo info;
        if (!read_nats_stream(connection_, live_streams(), name, &options, info)) {
            return std::nullopt;
        }
        StreamState state{.messages = info->State.Msgs,
                          .bytes = info->State.Bytes,
                          .bytes_max = info->Config->MaxBytes,
                          .first_sequence = info->State.FirstSeq};
        if (const jsStreamStateSubjects* const counts = info->State.Subjects) {
            for (const jsStreamStateSubject& one :
                 std::span{counts->List, static_cast<std::size_t>(counts->Count)}) {
                state.subjects.emplace(without(prefix_, one.Subject), one.Msgs);
            }
        }
        return state;
    }

    void store(const std::string& subject, ByteView data, const std::string& message_id) override {
        jsPubOptions options;
        jsPubOptions_Init(&options);
        options.MsgId = message_id.empty() ? nullptr : message_id.c_str();
        jsErrCode code = no_stream_error;
        const natsStatus status = js_Publish(nullptr, live_streams(), (prefix_ + subject).c_str(),
                                             data.data(), size_of(data), &options, &code);
        connection_.check(status, "cannot store " + prefix_ + subject, code);
    }

    std::optional<BrokerMessage> last_stored(const std::string& stream, const std::string& subject) override {
        NatsMessage message;
        jsErrCode code = no_stream_error;
        const natsStatus status =
            js_GetLastMsg(message.out(), live_streams(), (stream_prefix_ + stream).c_str(),
                          (prefix_ + subject).c_str(), nullptr, &code);
        if (status == NATS_NOT_FOUND && code != JSStreamNotFoundErr) {
            return std::nullopt;
        }
        connection_.check(status, "cannot read " + prefix_ + subject, code);
        return copy_of(message.get(), prefix_);
    }

    std::optional<BrokerMessage> stored(const std::string& stream, std::uint64_t sequence) override {
        const std::string name = stream_prefix_ + stream;
        NatsMessage message;
        jsErrCode code = no_stream_error;
        const natsStatus status =
            js_GetMsg(message.out(), live_streams(), name.c_str(), sequence, nullptr, &code);
        if (status == NATS_NOT_FOUND && code != JSStreamNotFoundErr) {
            return std::nullopt;
        }
        connection_.check(status, "cannot read a message of " + name, code);
        return copy_of(message.get(), prefix_);
    }

    void purge(const std::string& stream, const std::string& subjects) override {
        const std::string filter = prefix_ + subjects;
        jsOptions options;
        jsOptions_Init(&options);
        options.Stream.Purge.Subject = filter.c_str();
        jsErrCode code = no_stream_error;
        const natsStatus status =
            js_PurgeStream(live_streams(), (stream_prefix_ + stream).c_str(), &options, &code);
        connection_.check(status, "cannot remove " + filter, code);
    }

    void remove(const std::string& stream, std::uint64_t sequence) override {
        const std::string name = stream_prefix_ + stream;
        jsErrCode code = no_stream_error;
        const natsStatus status = js_DeleteMsg(live_streams(), name.c_str(), sequence, nullptr, &code);
        if (code != JSStreamMsgDeleteFailed && code != JSSequenceNotFoundErr) {
            connection_.check(status, "cannot remove a message of " + name, code);
        }
    }

    std::unique_ptr<Subscription> consume(const ConsumerSpec& spec) override {
        const std::string stream = stream_prefix_ + spec.stream;
        ensure_consumer(stream, spec);
        // Bound to a consumer that exists, the subscription does not delete it on leaving.
        jsSubOptions options;
        jsSubOptions_Init(&options);
        options.Stream = stream.c_str();
        options.Consumer = spec.name.c_str();
        auto subscription = std::make_unique<NatsSubscription>(connection_, prefix_, true);
        jsErrCode code = no_stream_error;
        const natsStatus status =
            js_PullSubscribe(subscription->handle.out(), live_streams(), (prefix_ + spec.subjects).c_str(),
                             spec.name.c_str(), nullptr, &options, &code);
        connection_.check(status, "cannot join the consumer " + spec.name, code);
        return subscription;
    }

    ConsumerState consumer_state(const ConsumerSpec& spec) override {
        NatsConsumerInfo info;
        read_consumer(spec, info);
        return state_of(*info.get(), prefix_);
    }

    std::vector<ConsumerState> durable_consumers(const std::string& stream) override {
        const std::string name = stream_prefix_ + stream;
        NatsHandle<jsConsumerInfoList, jsConsumerInfoList_Destroy> list;
        jsErrCode code = no_stream_error;
        const natsStatus status = js_Consumers(list.out(), live_streams(), name.c_str(), nullptr, &code);
        if (status == NATS_NOT_FOUND && code == no_stream_error) {
            return {};
        }
        connection_.check(status, "cannot list the consumers of " + name, code);
        // A cluster leaves out a consumer whose leader does not answer, and whose place is therefore unknown.
        if (NatsStreamInfo info; !read_nats_stream(connection_, live_streams(), name, nullptr, info) ||
                                 info->State.Consumers > list->Count) {
            throw BrokerError{BrokerError::Kind::away,
                              address() + ": a consumer of " + name + " does not answer"};
        }
        std::vector<ConsumerState> consumers;
        for (const jsConsumerInfo* info : std::span{list->List, static_cast<std::size_t>(list->Count)}) {
            if (!without("", info->Config->Durable).empty()) {
                consumers.push_back(state_of(*info, prefix_));
            }
        }
        return consumers;
    }

    void set_note(const ConsumerSpec& spec, const std::string& note) override {
        NatsConsumerInfo info;
        read_consumer(spec, info);
        jsConsumerConfig config = *info->Config;
        config.Description = note.c_str();
        jsErrCode code = no_stream_error;
        const natsStatus status =
            js_UpdateConsumer(nullptr, live_streams(), info->Stream, &config, nullptr, &code);
        connection_.check(status, "cannot update the consumer " + spec.name, code);
    }

    void acknowledge(const BrokerMessage& message, Acknowledgement word) override {
        constexpr std::array<const char*, 4> words{"+ACK", "+WPI", "-NAK", "+TERM"};
        const char* const text = words.at(static_cast<std::size_t>(word));
        if (word == Acknowledgement::in_progress) {
            reply(message, bytes_of(text));
            return;
        }
        NatsMessage confirmation;
        connection_.check(natsConnection_RequestString(confirmation.out(), live(), message.reply.c_str(),
                                                       text, confirmation_time_max.count()),
                          "cannot acknowledge a message");
    }

private:
    void read_consumer(const ConsumerSpec& spec, NatsConsumerInfo& info) const {
        jsErrCode code = no_stream_error;
        const natsStatus status =
            js_GetConsumerInfo(info.out(), live_streams(), (stream_prefix_ + spec.stream).c_str(),
                               spec.name.c_str(), nullptr, &code);
        connection_.check(status, "cannot read the consumer " + spec.name, code);
    }

    [[nodiscard]] natsConnection* live() const {
        connection_.require_connected();
        return connection_.get();
    }

    [[nodiscard]] jsCtx* live_streams() const {
        connection_.require_connected();
        return jet_stream_.get();
    }

    void send(const std::string& whole_subject, ByteView data) const {
        connection_.check(natsConnection_Publish(live(), whole_subject.c_str(), data.data(), size_of(data)),
                          "cannot publish");
    }

    [[nodiscard]] std::unique_ptr<Subscription> listen(const std::string& whole_subject,
                                                       const std::string& queue_group) const {
        auto subscription = std::make_unique<NatsSubscription>(connection_, prefix_, false);
        natsSubscription** const out = subscription->handle.out();
        connection_.check(queue_group.empty()
                              ? natsConnection_SubscribeSync(out, connection_.get(), whole_subject.c_str())
                              : natsConnection_QueueSubscribeSync(out, connection_.get(),
                                                                  whole_subject.c_str(), queue_group.c_str()),
                          "cannot subscribe to " + whole_subject);
        natsSubscription_SetPendingLimits(*out, unread_messages_max, unread_bytes_max);
        return subscription;
    }

    void ensure_consumer(const std::string& stream, const ConsumerSpec& spec) const {
        NatsConsumerInfo info;
        jsErrCode code = no_stream_error;
        natsStatus status =
            js_GetConsumerInfo(info.out(), live_streams(), stream.c_str(), spec.name.c_str(), nullptr, &code);
        if (status == NATS_NOT_FOUND) {
            const std::string filter = prefix_ + spec.subjects;
            jsConsumerConfig config;
            jsConsumerConfig_Init(&config);
            config.Durable = spec.name.c_str();
            config.FilterSubject = filter.c_str();
            config.AckPolicy = js_AckExplicit;
            config.AckWait = in_nanoseconds(spec.ack_wait);
            config.InactiveThreshold = in_nanoseconds(spec.idle_max);
            // The defaults would idle a fleet of more than 512 threads.
            config.MaxWaiting = 1 << 16;
            // A broker may allow fewer, and says how many only in words.
            for (config.MaxAckPending = 1 << 16;; config.MaxAckPending /= 2) {
                code = no_stream_error;
                status = js_AddConsumer(nullptr, live_streams(), stream.c_str(), &config, nullptr, &code);
                if (code != JSConsumerMaxPendingAckExcessErr || config.MaxAckPending == 1) {
                    break;
                }
            }
        }
        // Another client may have made it meanwhile.
        if (code != JSConsumerNameExistErr && code != JSConsumerWQConsumerNotUniqueErr) {
            connection_.check(status, "cannot make the consumer " + spec.name, code);
        }
    }

    NatsConnection connection_;
    NatsHandle<jsCtx, jsCtx_Destroy> jet_stream_;
    std::string prefix_;
    std::string stream_prefix_;
    int replicas_;
};

}  // namespace

std::unique_ptr<Broker> connect_broker(const BrokerSettings& settings, const std::string& client_name,
                                       IfAway if_away) {
    return std::make_unique<NatsBroker>(settings, client_name, if_away);
}

}  // namespace kartstep
