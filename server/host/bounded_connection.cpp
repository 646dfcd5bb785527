#include "server/host/bounded_connection.hpp"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#include "codec/error.hpp"

namespace kartstep {
namespace {

constexpr int abandon_check_ms = 50;
constexpr std::chrono::milliseconds linger_time_max{250};
constexpr std::size_t write_bytes_max = std::size_t{1} << 20;

[[noreturn]] void refuse_pem(const std::filesystem::path& path, const std::string& what) {
    const unsigned long code = ERR_get_error();
    const char* const reason = ERR_reason_error_string(code);
    const std::string cause = ERR_GET_LIB(code) == ERR_LIB_SYS
                                  ? std::generic_category().message(ERR_GET_REASON(code))
                                  : std::string{reason != nullptr ? reason : "unknown cause"};
    ERR_clear_error();
    throw InputError{path.string(), "cannot be used as " + what + ": " + cause};
}

}  // namespace

TlsContext load_tls_context(const std::filesystem::path& certificate, const std::filesystem::path& key) {
    TlsContext context{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
    if (!context || SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str()) != 1) {
        refuse_pem(certificate, "a PEM certificate");
    }
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
    // A server has nobody to ask for a passphrase.
    SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
    if (SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context.get()) != 1) {
        refuse_pem(key, "the certificate's unencrypted PEM key");
    }
    return context;
}

BoundedConnection::BoundedConnection(int socket, const TlsContext& tls, const Bounds& bounds)
    : socket_{socket}, bounds_{bounds}, wants_tls_{tls != nullptr}, tls_{tls ? SSL_new(tls.get()) : nullptr} {
    ::fcntl(socket_, F_SETFL, ::fcntl(socket_, F_GETFL) | O_NONBLOCK);
    if (tls_ != nullptr) {
        SSL_set_fd(tls_, socket_);
        SSL_set_accept_state(tls_);
    }
}

BoundedConnection::~BoundedConnection() {
    if (tls_ != nullptr) {
        SSL_shutdown(tls_);
        SSL_free(tls_);
    }
    // Closing on unread bytes would reset the connection, and the peer might not learn why it was refused.
    ::shutdown(socket_, SHUT_WR);
    const Clock::time_point deadline = Clock::now() + linger_time_max;
    std::array<char, 4096> unread{};
    while (wait_for(POLLIN, deadline) && ::recv(socket_, unread.data(), unread.size(), 0) > 0) {
    }
    ::close(socket_);
}

template <class Attempt>
ssize_t BoundedConnection::retry(short events, Clock::time_point deadline, const Attempt& attempt) {
    if (wants_tls_ && tls_ == nullptr) {
        return -1;
    }
    do {
        ERR_clear_error();
        const ssize_t moved = attempt();
        if (moved > 0) {
            return moved;
        }
        if (tls_ != nullptr) {
            const int error = SSL_get_error(tls_, static_cast<int>(moved));
            if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) {
                return error == SSL_ERROR_ZERO_RETURN ? 0 : -1;
            }
            events = error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
            return moved;
        }
    } while (wait_for(events, deadline));
    return -1;
}

ssize_t BoundedConnection::read(std::span<char> buffer) {
    const std::size_t size = std::min(buffer.size(), bounds_.read_bytes);
    if (size == 0) {
        return -1;
    }
    const ssize_t moved = retry(POLLIN, bounds_.read_until, [&]() -> ssize_t {
        return tls_ != nullptr ? SSL_read(tls_, buffer.data(), static_cast<int>(size))
                               : ::recv(socket_, buffer.data(), size, 0);
    });
    bounds_.read_bytes -= static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
    return moved;
}

ssize_t BoundedConnection::write(std::span<const char> bytes) {
    for (std::span<const char> rest = bytes; !rest.empty();) {
        const std::size_t size = std::min(rest.size(), write_bytes_max);
        const ssize_t moved = retry(POLLOUT, bounds_.write_until, [&]() -> ssize_t {
            return tls_ != nullptr ? SSL_write(tls_, rest.data(), static_cast<int>(size))
                                   : ::send(socket_, rest.data(), size, 0);
        });
        if (moved <= 0) {
            return -1;
        }
        rest = rest.subspan(static_cast<std::size_t>(moved));
    }
    return static_cast<ssize_t>(bytes.size());
}

bool BoundedConnection::wait_for(short events, Clock::time_point deadline) const {
    while (Clock::now() < deadline && !*bounds_.abandon) {
        pollfd wanted{.fd = socket_, .events = events};
        if (::poll(&wanted, 1, abandon_check_ms) > 0) {
            return true;
        }
    }
    return false;
}

}  // namespace kartstep
