#include "server/fleet/nats_connection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/descriptors.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

using NatsOptions = NatsHandle<natsOptions, natsOptions_Destroy>;

/// What the library says of this thread's last error, without its place in the library's source.
std::string nats_cause(natsStatus status) {
    natsStatus last = NATS_OK;
    const char* const text = nats_GetLastError(&last);
    std::string_view cause = text != nullptr && last == status ? text : natsStatus_GetText(status);
    if (const std::size_t end = cause.find("): "); cause.starts_with('(') && end != std::string_view::npos) {
        cause.remove_prefix(end + 3);
    }
    return printable(cause.empty() ? natsStatus_GetText(status) : cause);
}

void check_option(natsStatus status, std::string_view place = "`nats`") {
    if (status != NATS_OK) {
        throw InputError{place, nats_cause(status)};
    }
}

void set_security(natsOptions* options, const BrokerSettings& settings, const BrokerAddress& address) {
    for (const std::string& file :
         {settings.credentials_file, settings.ca_file, settings.certificate_file, settings.key_file}) {
        if (!file.empty()) {
            // For a clear error now: the library reads credentials only when a broker asks for them.
            (void)read_file(file, std::size_t{1} << 22);
        }
    }
    if (!address.user.empty()) {
        check_option(natsOptions_SetUserInfo(options, address.user.c_str(), address.password.c_str()));
    } else if (!address.token.empty()) {
        check_option(natsOptions_SetToken(options, address.token.c_str()));
    }
    if (!settings.credentials_file.empty()) {
        check_option(
            natsOptions_SetUserCredentialsFromFiles(options, settings.credentials_file.c_str(), nullptr),
            settings.credentials_file);
    }
    if (address.tls) {
        check_option(natsOptions_SetSecure(options, true));
    }
    if (!settings.ca_file.empty()) {
        check_option(natsOptions_LoadCATrustedCertificates(options, settings.ca_file.c_str()), "`nats_ca`");
    }
    if (!settings.certificate_file.empty()) {
        check_option(natsOptions_LoadCertificatesChain(options, settings.certificate_file.c_str(),
                                                       settings.key_file.c_str()),
                     "`nats_cert`");
    }
}

void set_liveness(natsOptions* options) {
    check_option(natsOptions_SetTimeout(options, 5000));
    check_option(natsOptions_SetMaxReconnect(options, -1));
    check_option(natsOptions_SetReconnectWait(options, 250));
    // A broker that vanishes without closing the connection is noticed within 15 s.
    check_option(natsOptions_SetPingInterval(options, 5000));
    check_option(natsOptions_SetMaxPingsOut(options, 2));
    check_option(natsOptions_SetWriteDeadline(options, 5000));
    check_option(natsOptions_SetFailRequestsOnDisconnect(options, true));
    check_option(natsOptions_SetSendAsap(options, true));
    // The default prints to stderr. `check` reports what matters.
    check_option(natsOptions_SetErrorHandler(
        options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr));
}

bool means_away(natsStatus status) {
    return status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_IO_ERROR ||
           status == NATS_SYS_ERROR || status == NATS_CONNECTION_DISCONNECTED ||
           status == NATS_STALE_CONNECTION || status == NATS_CONNECTION_CLOSED ||
           status == NATS_INSUFFICIENT_BUFFER || status == NATS_NOT_YET_CONNECTED;
}

BrokerError::Kind kind_of(natsStatus status, jsErrCode code, std::string_view cause) {
    using enum BrokerError::Kind;
    switch (code) {
        case JSStreamNotFoundErr:
        case JSConsumerNotFoundErr:
            return missing;
        case JSStreamStoreFailedErr:
            return cause.find("maximum") != std::string_view::npos ? full : away;
        case JSAccountResourcesExceededErr:
        case JSInsufficientResourcesErr:
        case JSClusterNoPeersErr:
            return full;
        case JSClusterIncompleteErr:
        case JSClusterNotActiveErr:
        case JSClusterNotAssignedErr:
        case JSClusterNotAvailErr:
        case JSClusterNotLeaderErr:
        case JSStreamOfflineErr:
        case JSConsumerOfflineErr:
            return away;
        default:
            return status == NATS_NO_RESPONDERS ? missing : means_away(status) ? away : refused;
    }
}

}  // namespace

NatsConnection::NatsConnection(const BrokerSettings& settings, const std::string& client_name,
                               IfAway if_away) {
    reserve_standard_descriptors();
    const BrokerAddress address = broker_address(settings);
    address_ = address.shown;
    std::vector<const char*> servers(address.servers.size());
    std::ranges::transform(address.servers, servers.begin(), &std::string::c_str);

    NatsOptions options;
    check_option(natsOptions_Create(options.out()));
    check_option(natsOptions_SetServers(options.get(), servers.data(), static_cast<int>(servers.size())));
    check_option(natsOptions_SetName(options.get(), client_name.c_str()));
    set_security(options.get(), settings, address);
    set_liveness(options.get());

    // The first try is in the foreground, so that a wrong password is an error rather than a wait.
    natsStatus status = natsConnection_Connect(connection_.out(), options.get());
    if (means_away(status) && if_away == IfAway::keep_trying) {
        check_option(
            natsOptions_SetRetryOnFailedConnect(options.get(), true, [](natsConnection*, void*) {}, nullptr));
        status = natsConnection_Connect(connection_.out(), options.get());
    }
    if (status != NATS_OK && status != NATS_NOT_YET_CONNECTED) {
        std::string cause = nats_cause(status);
        // TLS 1.3 refuses a client only after the handshake, and the library sees no more than a closed door.
        if (address.tls && status == NATS_PROTOCOL_ERROR) {
            cause += "; the broker may want a certificate that it trusts, by `nats_cert`";
        }
        throw BrokerError{means_away(status) ? BrokerError::Kind::away : BrokerError::Kind::refused,
                          fmt::format("{}: cannot connect: {}", address_, cause)};
    }
}

bool NatsConnection::connected() const {
    return natsConnection_Status(get()) == NATS_CONN_STATUS_CONNECTED;
}

void NatsConnection::require_connected() const {
    if (!connected()) {
        check(NATS_CONNECTION_DISCONNECTED, "no connection");
    }
}

void NatsConnection::check(natsStatus status, std::string_view doing, jsErrCode code) const {
    if (status == NATS_OK) {
        return;
    }
    const std::string cause = nats_cause(status);
    const char* last = nullptr;
    const natsStatus last_status = natsConnection_GetLastError(get(), &last);
    // The library gives up once a broker has refused the same credentials twice. What a user may not do
    // is never answered, so it shows as a timeout.
    if (natsConnection_IsClosed(get()) || (status == NATS_TIMEOUT && last_status == NATS_NOT_PERMITTED)) {
        throw BrokerError{BrokerError::Kind::refused, fmt::format("{}: {}: {}", address_, doing,
                                                                  printable(last != nullptr ? last : cause))};
    }
    throw BrokerError{kind_of(status, code, cause), fmt::format("{}: {}: {}", address_, doing, cause)};
}

}  // namespace kartstep
