#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "net/packets.hpp"
#include "net/rate_limit.hpp"
#include "net/time.hpp"

namespace kartstep {

/// Shared, so that a track bound for many clients is in memory once.
using SharedBytes = std::shared_ptr<const Bytes>;

/// Messages of any size, delivered once and in order, as chunks that are repeated until acknowledged.
class ReliableChannel {
public:
    /// Chunks in flight, which is also how many are kept that arrive early.
    static constexpr std::uint32_t window = 64;
    static constexpr std::size_t queued_messages_max = 64;
    /// Each new chunk allows two repeats more. Without a limit, a peer that talks but never acknowledges
    /// would draw a whole window for every round trip, which it can make as short as it likes.
    static constexpr Rate repeats{.per_second = 30, .burst = 4 * window};

    /// Both ends must start from the same `first_index`.
    explicit ReliableChannel(std::size_t incoming_bytes_max, std::uint32_t first_index = 0);

    /// False if too many messages are waiting already. The message must not be empty.
    [[nodiscard]] bool send(SharedBytes message);
    /// False if the peer's message has grown beyond the limit.
    [[nodiscard]] bool handle(const StreamPacket& packet);

    /// A chunk that is new or, within `repeats`, was last sent `resend_after` ago; failing that, an
    /// acknowledgement if one is owed. Its data lasts until the next `handle`.
    [[nodiscard]] std::optional<StreamPacket> poll_packet(Instant now, Duration resend_after);
    [[nodiscard]] StreamPacket acknowledgement() const;
    [[nodiscard]] std::optional<Bytes> poll_message();

    /// Everything sent has been acknowledged.
    [[nodiscard]] bool idle() const { return queued_.empty() && in_flight_.empty(); }
    /// If not, `poll_packet` has nothing.
    [[nodiscard]] bool has_work() const { return owes_acknowledgement_ || !idle(); }

private:
    struct OutgoingChunk {
        SharedBytes message;
        ByteView data;
        bool ends_message = false;
        bool acknowledged = false;
        std::optional<Instant> sent_at;
    };
    struct IncomingChunk {
        Bytes data;
        bool ends_message = false;
    };

    void fill_window();
    void handle_acknowledgement(const StreamPacket& packet);

    // The queues are short and nearly always empty, and an empty `std::deque` takes 650 bytes.
    std::size_t incoming_bytes_max_;
    std::uint32_t next_incoming_;
    std::map<std::uint32_t, IncomingChunk> early_;
    Bytes partial_;
    std::vector<Bytes> delivered_;

    RateLimit repeat_limit_{{}, repeats};
    std::size_t queued_offset_ = 0;  ///< Bytes of the first queued message that are already chunks.
    std::vector<SharedBytes> queued_;
    std::vector<OutgoingChunk> in_flight_;
    std::uint32_t first_in_flight_;
    bool owes_acknowledgement_ = false;
};

}  // namespace kartstep
