#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "net/time.hpp"
#include "server/fleet/broker.hpp"

namespace kartstep {

/// Keeps room in the streams of results and replays, which drop nothing by themselves. Only results that
/// every durable reader has acknowledged make way, with their replays; with no such reader, none do.
class ResultSpace {
public:
    explicit ResultSpace(Broker& broker) : broker_{&broker} {}

    /// Call it before storing that much. Throws a `BrokerError` of the kind `full` if there is no room.
    void reserve(std::uint64_t result_bytes, std::uint64_t replay_bytes);
    /// Removes a few of the oldest results that have been read. False if there is nothing more to look at.
    bool remove_read();

private:
    Broker* broker_;
    Instant measure_at_{};
    std::uint64_t results_share_ = 0;  ///< Bytes that may be stored without measuring.
    std::uint64_t replays_share_ = 0;
    std::uint64_t next_sequence_ = 0;  ///< Results before it are gone or were found unread.
    std::map<std::string, std::uint64_t> oldest_unread_;  ///< The sequence of the first such, by subject.
};

}  // namespace kartstep
