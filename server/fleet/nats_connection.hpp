#pragma once

#include <nats/nats.h>

#include "server/fleet/broker.hpp"

// For nats_*.cpp only.

namespace kartstep {

/// What the library leaves in a `jsErrCode` when JetStream has reported nothing.
inline constexpr auto no_stream_error = static_cast<jsErrCode>(0);

template <class Object, void (*destroy)(Object*)>
class NatsHandle {
public:
    NatsHandle() = default;
    NatsHandle(const NatsHandle&) = delete;
    NatsHandle& operator=(const NatsHandle&) = delete;
    ~NatsHandle() {
        if (object_ != nullptr) {
            destroy(object_);
        }
    }

    [[nodiscard]] Object* get() const { return object_; }
    Object* operator->() const { return object_; }
    /// For the call that makes the object.
    [[nodiscard]] Object** out() { return &object_; }

private:
    Object* object_ = nullptr;
};

using NatsStreamInfo = NatsHandle<jsStreamInfo, jsStreamInfo_Destroy>;

[[nodiscard]] inline std::int64_t in_nanoseconds(std::chrono::nanoseconds time) {
    return time.count();
}

/// The connection itself, and the meaning of the library's errors.
class NatsConnection {
public:
    NatsConnection(const BrokerSettings& settings, const std::string& client_name, IfAway if_away);

    [[nodiscard]] natsConnection* get() const { return connection_.get(); }
    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] bool connected() const;

    /// Otherwise the library would keep what is sent, and send it when it no longer means anything.
    void require_connected() const;
    /// Throws the `BrokerError` for a call that has just failed on this thread.
    void check(natsStatus status, std::string_view doing, jsErrCode code = no_stream_error) const;

private:
    std::string address_;
    NatsHandle<natsConnection, natsConnection_Destroy> connection_;
};

}  // namespace kartstep
