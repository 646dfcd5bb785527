#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "codec/keys.hpp"
#include "net/admission.hpp"
#include "net/handshake.hpp"
#include "net/rate_limit.hpp"

namespace kartstep {

/// An address here is an IPv4 address or an IPv6 /64, and counts only once it is proven.
struct GateLimits {
    Rate handshakes{.per_second = 2000, .burst = 2000};
    Rate handshakes_per_address{.per_second = 10, .burst = 64};
    std::size_t connections_per_address_max = 128;
    /// Frees loopback from the limits per address, for load tests and local proxies.
    bool exempt_loopback = true;
    /// These are free of them too, whatever the port, since they keep such limits for their own clients.
    std::vector<Address> gateways{};
};

struct GateSettings {
    ServerKey key;
    std::optional<TokenKey> token_key{};  ///< Without one the server is open.
    /// Unless it is 0, even a client that has its room's physics version must have this one too.
    int physics_version = 0;
    GateLimits limits{};
    /// For tests: ids, sequence numbers and chunk indices start this far below their wrap.
    std::optional<std::uint16_t> counters_wrap_after{};
};

/// Each datagram adds to one of these.
struct GateStatistics {
    std::uint64_t hellos = 0;  ///< Answered with a cookie.
    std::uint64_t admitted = 0;
    std::uint64_t repeated = 0;  ///< Answered as before.
    std::uint64_t malformed = 0;
    std::uint64_t bad_cookie = 0;
    std::uint64_t forged = 0;  ///< A good cookie, but it did not decrypt.
    std::uint64_t rate_limited = 0;
    std::uint64_t version_mismatch = 0;
    std::uint64_t bad_token = 0;  ///< Missing, forged, expired or for another server.
    std::uint64_t not_placed = 0;
};

/// For a client whose versions leave out the one that is needed. `subject` is like "the room uses physics".
[[nodiscard]] Close version_refusal(CloseReason reason, std::string_view subject, int needed,
                                    VersionRange offered);

/// The shard, below `shards_max`, that is to have an applicant; or a refusal.
using Placement = std::function<std::variant<std::size_t, Close>(const Applicant&)>;

/// Whether an applicant whose token is good, but for having expired, may go on to be placed.
using ExpiryWaiver = std::function<bool(const Applicant&)>;

/// The server's side of every handshake on one port. It keeps nothing for an address, and sends it no more
/// than it sent, until the address has returned a cookie. The caller owns the socket and the clocks, and
/// drains both polls after each handle call.
class Gate {
public:
    static constexpr Duration cookie_lifetime = std::chrono::seconds{12};

    /// `placement` is called once for each applicant, from `handle_datagram`.
    Gate(const GateSettings& settings, Placement placement, SecretRandom random, ExpiryWaiver waiver = {});

    void handle_datagram(Instant now, WallTime date, const Datagram& datagram);
    /// Only frees memory.
    void handle_timeout(Instant now);

    /// Pass these on before sending the datagrams, so that the shard is ready for the client.
    [[nodiscard]] std::optional<Admission> poll_admission() { return take_front(admissions_); }
    [[nodiscard]] std::optional<Datagram> poll_datagram() { return take_front(outbox_); }
    [[nodiscard]] Instant next_deadline() const { return remembered() == 0 ? never : next_sweep_; }

    [[nodiscard]] const PublicKey& public_key() const { return settings_.key.public_key(); }
    [[nodiscard]] const GateStatistics& statistics() const { return statistics_; }
    /// How many answers and addresses it holds in memory.
    [[nodiscard]] std::size_t remembered() const { return answers_.size() + addresses_.size(); }

private:
    struct KeptAnswer {
        Bytes bytes;
        Instant until;
    };
    struct KnownAddress {
        RateLimit handshakes;
        std::shared_ptr<const void> lease;

        [[nodiscard]] std::size_t connections() const {
            return static_cast<std::size_t>(lease.use_count() - 1);
        }
    };

    void handle_hello(Instant now, const Datagram& datagram, const handshake::Hello& hello);
    void handle_connect(Instant now, WallTime date, const Datagram& datagram,
                        const handshake::ConnectHeader& header);
    void reply(const Datagram& to, Bytes bytes);
    [[nodiscard]] std::uint64_t cookie_time(Instant now) const;
    [[nodiscard]] handshake::Cookie cookie(std::uint64_t time, const Address& peer,
                                           const handshake::Nonce& nonce) const;
    /// From the limits for each address.
    [[nodiscard]] bool is_exempt(const Address& peer) const;
    [[nodiscard]] bool allow_handshake(Instant now, const Address& peer);
    /// Returns a refusal, or else fills in all of `admission` but the keys.
    [[nodiscard]] std::optional<Close> judge(WallTime date, const Credentials& credentials,
                                             Admission& admission);
    /// Returns a refusal, or else gives `applicant` its token.
    [[nodiscard]] std::optional<Close> check_token(WallTime date, ByteView bytes, Applicant& applicant) const;

    GateSettings settings_;
    Placement placement_;
    ExpiryWaiver waiver_;
    SecretRandom random_;
    ExchangeKey exchange_key_;
    KeyBytes cookie_key_;
    std::uint64_t cookie_epoch_;  ///< Keeps cookies from telling how long the machine has been up.
    std::uint64_t next_serial_;
    RateLimit handshakes_;
    std::map<KeyBytes, KeptAnswer> answers_;  ///< By the digest of the Connect.
    std::map<Address, KnownAddress> addresses_;
    GateStatistics statistics_;
    Instant next_sweep_;
    std::deque<Datagram> outbox_;
    std::deque<Admission> admissions_;
};

}  // namespace kartstep
