#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

struct ssl_st;
struct ssl_ctx_st;

namespace kartstep {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// For TLS 1.2 and later, from PEM files. Throws `InputError`.
[[nodiscard]] TlsContext load_tls_context(const std::filesystem::path& certificate,
                                          const std::filesystem::path& key);

/// An accepted TCP connection, plain or TLS, that gets so many bytes and so much time in all. cpp-httplib
/// bounds only each single read, which a peer that trickles bytes or headers outlasts.
class BoundedConnection {
public:
    using Clock = std::chrono::steady_clock;

    struct Bounds {
        std::size_t read_bytes = 0;
        Clock::time_point read_until;
        Clock::time_point write_until;
        const std::atomic<bool>* abandon = nullptr;  ///< Once set, nothing more is waited for.
    };

    /// Takes over the socket. `tls` may be null.
    BoundedConnection(int socket, const TlsContext& tls, const Bounds& bounds);
    BoundedConnection(const BoundedConnection&) = delete;
    BoundedConnection& operator=(const BoundedConnection&) = delete;
    ~BoundedConnection();

    /// The bytes moved; 0 at the end of the stream, and -1 on failure or beyond a bound.
    [[nodiscard]] ssize_t read(std::span<char> buffer);
    [[nodiscard]] ssize_t write(std::span<const char> bytes);

    [[nodiscard]] int socket() const { return socket_; }

private:
    template <class Attempt>
    [[nodiscard]] ssize_t retry(short events, Clock::time_point deadline, const Attempt& attempt);
    [[nodiscard]] bool wait_for(short events, Clock::time_point deadline) const;

    int socket_;
    Bounds bounds_;
    bool wants_tls_;
    ssl_st* tls_ = nullptr;
};

}  // namespace kartstep
