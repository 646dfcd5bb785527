#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "net/address.hpp"
#include "net/time.hpp"
#include "server/host/results.hpp"

namespace kartstep {

/// Who asks for results and how far each has read, so that a server can stay until they have the last ones.
/// Any thread may call it.
class ResultPollers {
public:
    /// What a poller has after each new result or replay, to take it in and ask for another replay.
    static constexpr std::chrono::seconds follow_up_time{3};
    /// One that is silent for this long has gone.
    static constexpr std::chrono::minutes silence_max{10};
    /// Beyond it, the one that has been silent longest is forgotten.
    static constexpr std::size_t pollers_max = 4096;

    struct Poller {
        std::string user_agent;
        std::string room{};     ///< If it asks only for that room's results.
        std::string race_id{};  ///< If it asks only for that race's.
        Address address{};      ///< Without the port, which each request has its own of.

        friend std::strong_ordering operator<=>(const Poller&, const Poller&) = default;
    };

    /// It has had its results up to `sequence`.
    void note_poll(Instant now, const Poller& poller, std::uint64_t sequence);
    /// It has had the one race that it asks for, or that race's replay.
    void note_fetch(Instant now, const Poller& poller);

    /// Whether a poller has yet to get one of these results.
    [[nodiscard]] bool have_unread(Instant now, const ResultShelf& results) const;
    /// That, or one has just got something.
    [[nodiscard]] bool are_waiting(Instant now, const ResultShelf& results) const;

private:
    struct Progress {
        Instant last_poll;
        std::uint64_t sequence = 0;
    };

    mutable std::mutex mutex_;
    std::map<Poller, Progress> pollers_;
    Instant follow_up_until_ = Instant::min();
};

}  // namespace kartstep
