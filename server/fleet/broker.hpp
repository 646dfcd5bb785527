#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "server/fleet/broker_settings.hpp"
#include "server/host/thread.hpp"

// NATS and JetStream, as far as a fleet uses them. Subjects and streams are named without the namespace: the
// subject `status` is `kartstep.status` on the broker, and the stream `jobs` is `kartstep_jobs`.

namespace kartstep {

using Milliseconds = std::chrono::milliseconds;

/// Its message names the broker and the cause, and holds no secret.
class BrokerError : public std::runtime_error {
public:
    enum class Kind : std::uint8_t {
        away,     ///< No connection, or no answer in time. Try again.
        missing,  ///< No such stream or consumer. Make it, and try again.
        full,     ///< The stream is at its limit. Try again later.
        refused,  ///< Trying again will not help.
    };

    BrokerError(Kind what_kind, const std::string& message) : std::runtime_error{message}, kind{what_kind} {}

    Kind kind;
};

struct BrokerMessage {
    std::string subject;
    std::string reply;  ///< Where an answer goes; may be empty.
    Bytes data;
    std::uint64_t sequence = 0;    ///< In its stream, if it was read from one.
    std::uint64_t deliveries = 0;  ///< Counting this one, if it came from `Broker::consume`.
};

/// Messages in order of arrival, for one thread at a time. It must not outlive its broker.
class Subscription {
public:
    virtual ~Subscription() = default;
    /// Empty if nothing came in time, which is also what an outage looks like.
    [[nodiscard]] virtual std::optional<BrokerMessage> next(Milliseconds timeout) = 0;
    /// Ends one that `Broker::subscribe` made, and returns what was unread or on its way. Takes up to 2 s.
    [[nodiscard]] virtual std::vector<BrokerMessage> leave() = 0;
    /// Has the broker end one that `Broker::subscribe` made, after that many messages in all.
    virtual void limit(int messages_max) = 0;
};

/// A stream on disk. Once it holds `bytes_max`, it refuses new messages, unless it `drops_oldest`.
struct StreamSpec {
    std::string name;
    std::string subjects;            ///< Such as `job.>`.
    std::chrono::seconds age_max{};  ///< 0 for no limit.
    std::int64_t bytes_max = 0;
    bool drops_oldest = false;
    bool work_queue = false;       ///< A message goes when it is acknowledged.
    bool one_per_subject = false;  ///< A message replaces the last on its subject.
};

struct StreamState {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    std::int64_t bytes_max = 0;
    std::uint64_t first_sequence = 0;  ///< Of the oldest message; if it is empty, 0 or that of the next.
    std::map<std::string, std::uint64_t> subjects;  ///< Messages on each that matched; at most 100,000.
};

/// A durable pull consumer, which any number of subscriptions share.
struct ConsumerSpec {
    std::string stream;
    std::string name;
    std::string subjects;
    Milliseconds ack_wait{};  ///< A message that gets no word for this long is delivered again.
    Milliseconds idle_max{};  ///< If set, the broker deletes the consumer once nobody has read for this long.
};

struct ConsumerState {
    std::string name;
    std::string subjects;  ///< Empty for all.
    std::string note;
    bool expires = false;                     ///< It goes when nobody reads.
    std::uint64_t backlog = 0;                ///< Messages not yet acknowledged, delivered or not.
    std::uint64_t deliveries = 0;             ///< Repeats included.
    std::uint64_t delivered_sequence = 0;     ///< Its place in the stream.
    std::uint64_t acknowledged_sequence = 0;  ///< It has finished with all up to here.
};

enum class Acknowledgement : std::uint8_t { done, in_progress, deliver_again, give_up };

/// A connection that reconnects for ever, and renews its subscriptions. Any thread may call it. Calls throw
/// `BrokerError`: at once while there is no connection, and within 5 s if the broker is silent.
class Broker {
public:
    virtual ~Broker() = default;

    [[nodiscard]] virtual bool connected() const = 0;
    /// The URLs, without secrets.
    [[nodiscard]] virtual const std::string& address() const = 0;

    /// At most once.
    virtual void publish(const std::string& subject, ByteView data) = 0;
    /// Does nothing if the message wants no answer.
    virtual void reply(const BrokerMessage& to, ByteView data) = 0;
    /// Works without a connection too. Each message goes to one member of a queue group. Messages beyond
    /// 4,096, or 64 MiB, that wait to be read are dropped.
    [[nodiscard]] virtual std::unique_ptr<Subscription> subscribe(const std::string& subject,
                                                                  const std::string& queue_group = {}) = 0;
    /// The first answer; empty if nobody listens. If none comes in time, it throws `away`.
    [[nodiscard]] virtual std::optional<Bytes> request(const std::string& subject, ByteView data,
                                                       Milliseconds timeout) = 0;
    /// Every answer that comes in that time, up to `count_max` and 64 MiB.
    [[nodiscard]] virtual std::vector<Bytes> gather(const std::string& subject, ByteView data,
                                                    Milliseconds time, std::size_t count_max) = 0;

    /// Makes those that are missing, at down to a sixteenth of their sizes if the broker has no room for
    /// more. One that exists keeps its size, and is updated if it has too few replicas or drops what its spec
    /// keeps.
    virtual void ensure_streams(std::vector<StreamSpec> specs) = 0;
    /// Empty if there is no such stream. `subjects` is a filter, or empty to count none.
    [[nodiscard]] virtual std::optional<StreamState> stream_state(const std::string& stream,
                                                                  const std::string& subjects = {}) = 0;
    /// Returns once a stream has the message. It drops a repeat of `message_id` within two minutes.
    virtual void store(const std::string& subject, ByteView data, const std::string& message_id = {}) = 0;
    [[nodiscard]] virtual std::optional<BrokerMessage> last_stored(const std::string& stream,
                                                                   const std::string& subject) = 0;
    [[nodiscard]] virtual std::optional<BrokerMessage> stored(const std::string& stream,
                                                              std::uint64_t sequence) = 0;
    /// Removes the stream's messages on those subjects.
    virtual void purge(const std::string& stream, const std::string& subjects) = 0;
    /// Removes one message, if it is still there.
    virtual void remove(const std::string& stream, std::uint64_t sequence) = 0;

    /// Makes the consumer if there is none. Each `next` then asks for one message.
    [[nodiscard]] virtual std::unique_ptr<Subscription> consume(const ConsumerSpec& spec) = 0;
    [[nodiscard]] virtual ConsumerState consumer_state(const ConsumerSpec& spec) = 0;
    [[nodiscard]] virtual std::vector<ConsumerState> durable_consumers(const std::string& stream) = 0;
    /// Keeps a line of text with the consumer, as its description.
    virtual void set_note(const ConsumerSpec& spec, const std::string& note) = 0;
    /// Returns once the broker has confirmed it, except for `in_progress`.
    virtual void acknowledge(const BrokerMessage& message, Acknowledgement word) = 0;
};

enum class IfAway : std::uint8_t { fail, keep_trying };

/// `client_name` is what the broker's monitoring shows. Throws `InputError` for bad settings and in a build
/// without NATS, and `BrokerError` if the broker refuses the credentials or, unless told to keep trying, is
/// away.
[[nodiscard]] std::unique_ptr<Broker> connect_broker(const BrokerSettings& settings,
                                                     const std::string& client_name,
                                                     IfAway if_away = IfAway::fail);

/// Answers requests on a thread of its own while it lives. It must not outlive its broker.
class Responder {
public:
    /// Returns the answer, or nothing to give none. If it throws, there is none either.
    using Answer = std::function<std::optional<std::string>(const BrokerMessage&)>;

    Responder(Broker& broker, const std::string& subject, Answer answer, const std::string& queue_group = {});

private:
    Thread thread_;
};

/// Workers and servers each answer it with one JSON object, whose `kind` is "worker" or "server".
inline constexpr const char* status_subject = "status";

}  // namespace kartstep
