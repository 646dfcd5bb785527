#include "server/fleet/result_space.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "server/fleet/server_results.hpp"

namespace kartstep {
namespace {

constexpr Milliseconds space_measure_period{500};
constexpr std::uint64_t results_removed_at_once = 16;
constexpr int results_examined_at_once = 256;

/// The last tenth stays free. nats-server 2.9 admits a message by its payload but stores it with a header,
/// and if that does not fit it drops the oldest, even from a stream that should refuse. The tenth also takes
/// what other servers store between two measurements.
std::uint64_t room_in(const StreamState& state) {
    if (state.bytes_max <= 0 || state.messages == 0) {
        return state.bytes_max <= 0 ? std::numeric_limits<std::uint64_t>::max()
                                    : static_cast<std::uint64_t>(state.bytes_max);
    }
    const auto usable = static_cast<std::uint64_t>(state.bytes_max - state.bytes_max / 10);
    return usable - std::min(usable, state.bytes);
}

/// What one server may store before it measures again: 64 servers then stay within the free tenth.
std::uint64_t share_of(const StreamState& state) {
    return state.bytes_max <= 0
               ? room_in(state)
               : std::min(room_in(state), static_cast<std::uint64_t>(state.bytes_max / 10 / 64));
}

bool all_have_read(const std::vector<ConsumerState>& readers, const std::string& subject,
                   std::uint64_t sequence) {
    bool read = false;
    for (const ConsumerState& reader : readers) {
        // A reader takes one pool, or all.
        const bool all_pools =
            reader.subjects.empty() || reader.subjects.find_first_of("*>") != std::string::npos;
        if (all_pools || reader.subjects == subject) {
            if (reader.acknowledged_sequence < sequence) {
                return false;
            }
            read = true;
        }
    }
    return read;
}

}  // namespace

void ResultSpace::reserve(std::uint64_t result_bytes, std::uint64_t replay_bytes) {
    if (real_time() >= measure_at_ || result_bytes > results_share_ || replay_bytes > replays_share_) {
        // Storing in a stream that has gone reports it.
        const StreamState results = broker_->stream_state(races_stream).value_or(StreamState{});
        const StreamState replays = broker_->stream_state(replays_stream).value_or(StreamState{});
        if (result_bytes > room_in(results) || replay_bytes > room_in(replays)) {
            throw BrokerError{BrokerError::Kind::full,
                              broker_->address() + ": the stream of " +
                                  (result_bytes > room_in(results) ? "results" : "replays") +
                                  " is full, and waits for every durable reader (fleet results --durable)"};
        }
        results_share_ = share_of(results);
        replays_share_ = share_of(replays);
        measure_at_ = real_time() + space_measure_period;
    }
    results_share_ -= std::min(results_share_, result_bytes);
    replays_share_ -= std::min(replays_share_, replay_bytes);
}

bool ResultSpace::remove_read() {
    const std::vector<ConsumerState> readers = durable_result_readers(*broker_);
    if (readers.empty()) {
        return false;
    }
    const std::uint64_t last_read =
        std::ranges::max(readers, {}, &ConsumerState::acknowledged_sequence).acknowledged_sequence;
    // A pool may hold any number of unread results, so they are passed again only once one has been read.
    const auto is_read = [&](const auto& unread) {
        return all_have_read(readers, unread.first, unread.second);
    };
    if (oldest_unread_.empty() || next_sequence_ > last_read + 1 ||
        std::ranges::any_of(oldest_unread_, is_read)) {
        oldest_unread_.clear();
        next_sequence_ = 0;
    }
    // Other servers remove them too.
    const StreamState state = broker_->stream_state(races_stream).value_or(StreamState{});
    next_sequence_ = std::max(next_sequence_, state.first_sequence);
    int examined = 0;
    for (std::uint64_t removed = 0; state.messages != 0 && next_sequence_ <= last_read &&
                                    removed < results_removed_at_once && examined < results_examined_at_once;
         ++next_sequence_, ++examined) {
        const std::optional<BrokerMessage> result = broker_->stored(races_stream, next_sequence_);
        if (!result) {
            continue;
        }
        if (!all_have_read(readers, result->subject, result->sequence)) {
            oldest_unread_.emplace(result->subject, result->sequence);
            continue;
        }
        // The replay first, since only the result leads to it. A track stays, for its other replays.
        if (const auto keys = read_result_keys(text_of(result->data)); keys && keys->replay) {
            remove_blob(*broker_, replays_stream, replays_stream, *keys->replay);
        }
        broker_->remove(races_stream, result->sequence);
        ++removed;
    }
    return examined != 0;
}

}  // namespace kartstep
