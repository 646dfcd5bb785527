#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/host/replay_store.hpp"
#include "server/rooms/status.hpp"

namespace kartstep {

/// What is kept of a race that has ended.
struct PublishedResult {
    std::uint64_t sequence = 0;  ///< Counts the host's results from 1.
    std::string race_id;
    std::string room;
    SavedReplay replay;
    std::string json;  ///< One object on one line: `race`'s keys, and the server's.
};
using SharedResult = std::shared_ptr<const PublishedResult>;

/// The latest results. Any thread may call it.
class ResultShelf {
public:
    explicit ResultShelf(std::size_t kept_max) : kept_max_{kept_max} {}

    SharedResult add(const RaceRecord& record, const SavedReplay& replay);

    /// Oldest first. An empty `room` means any.
    [[nodiscard]] std::vector<SharedResult> after(std::uint64_t sequence, std::string_view room,
                                                  std::size_t count_max) const;
    /// The newest result's `sequence`; 0 if there has been none.
    [[nodiscard]] std::uint64_t last_sequence() const;
    /// Null if it is not kept.
    [[nodiscard]] SharedResult find(std::string_view race_id) const;

private:
    mutable std::mutex mutex_;
    std::deque<SharedResult> kept_;
    std::size_t kept_max_;
    std::uint64_t added_ = 0;
};

/// Over all of a race's seats.
[[nodiscard]] double late_input_ratio(const RaceRecord& record);

}  // namespace kartstep
