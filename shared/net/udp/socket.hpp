#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "net/datagram.hpp"
#include "net/time.hpp"

namespace kartstep {

/// The addresses of `HOST:PORT`, best first and at least one. Throws `InputError`.
[[nodiscard]] std::vector<Address> resolve(std::string_view host_and_port);

/// As `192.0.2.1:7777` or `[::1]:7777`.
[[nodiscard]] std::string to_text(const Address& address);

struct SocketStatistics {
    std::uint64_t datagrams_received = 0;
    std::uint64_t datagrams_sent = 0;
    std::uint64_t bytes_received = 0;  ///< Without IP and UDP headers.
    std::uint64_t bytes_sent = 0;
    std::uint64_t receive_errors = 0;
    std::uint64_t send_errors = 0;
};

enum class Steering : std::uint8_t { where_possible, none };

/// A UDP socket that blocks only in `wait_until`. It wraps Asio, so that only one file has to compile it.
/// It belongs to one thread, except for `wake`.
class UdpSocket {
public:
    /// Port 0 takes any free one, and `[::]` serves IPv4 too. Throws `InputError`.
    explicit UdpSocket(const Address& local);
    UdpSocket(UdpSocket&& other) noexcept;
    UdpSocket& operator=(UdpSocket&& other) noexcept;
    ~UdpSocket();

    /// `1 + shard_count` sockets on one port, which must be free. The first receives handshakes and junk,
    /// and socket `1 + n` the packets of shard `n`. Where the system cannot steer datagrams, the first
    /// receives everything, to be passed on by `shard_of`, and the rest only send. Throws `InputError`.
    [[nodiscard]] static std::vector<UdpSocket> open_group(const Address& local, std::size_t shard_count,
                                                           Steering steering = Steering::where_possible);

    [[nodiscard]] Address local_address() const;
    /// Returns the size that the system granted, or 0 if it refused outright.
    std::size_t request_receive_buffer(std::size_t bytes);

    /// A datagram that cannot be sent is counted and lost, as it might be anywhere along the way.
    void send(const Address& to, ByteView datagram);
    /// From its `local` address.
    void send(const Datagram& datagram);
    /// In as few system calls as the platform allows.
    void send(std::span<const Datagram> datagrams);
    /// Empty when nothing is waiting; errors are counted and passed over. An oversized datagram is cut to
    /// one byte over the limit.
    [[nodiscard]] std::optional<Datagram> receive();
    /// The same for as many as one system call gives, without allocating. They last until it next receives.
    [[nodiscard]] std::span<const Datagram> receive_batch();

    /// Returns early if there may be something to receive, or on `wake`.
    void wait_until(Instant deadline);
    /// Ends the current wait, or else the next. Safe from any thread, but not from a signal handler.
    void wake();

    [[nodiscard]] const SocketStatistics& statistics() const;
    /// The system's descriptor, for a loop that waits on many sockets. Datagrams are read ahead, so
    /// `receive` until it is empty before each wait.
    [[nodiscard]] std::intptr_t native_handle();

private:
    struct Implementation;
    explicit UdpSocket(std::shared_ptr<Implementation> implementation);

    std::shared_ptr<Implementation> implementation_;
};

}  // namespace kartstep
