#include "server/host/result_pollers.hpp"

#include <algorithm>

namespace kartstep {

void ResultPollers::note_poll(Instant now, const Poller& poller, std::uint64_t sequence) {
    const std::scoped_lock lock{mutex_};
    Progress& progress = pollers_[poller];
    if (sequence > progress.sequence) {
        follow_up_until_ = now + follow_up_time;
    }
    progress = {now, sequence};
    if (pollers_.size() > pollers_max) {
        pollers_.erase(
            std::ranges::min_element(pollers_, {}, [](const auto& entry) { return entry.second.last_poll; }));
    }
}

void ResultPollers::note_fetch(Instant now, const Poller& poller) {
    const std::scoped_lock lock{mutex_};
    pollers_.erase(poller);
    follow_up_until_ = now + follow_up_time;
}

bool ResultPollers::have_unread(Instant now, const ResultShelf& results) const {
    const auto is_waiting = [&](const auto& entry) {
        const auto& [poller, progress] = entry;
        return now - progress.last_poll < silence_max &&
               (poller.race_id.empty() ? !results.after(progress.sequence, poller.room, 1).empty()
                                       : results.find(poller.race_id) != nullptr);
    };
    const std::scoped_lock lock{mutex_};
    return std::ranges::any_of(pollers_, is_waiting);
}

bool ResultPollers::are_waiting(Instant now, const ResultShelf& results) const {
    // In this order, since a poll in between ends the one and begins the other.
    if (have_unread(now, results)) {
        return true;
    }
    const std::scoped_lock lock{mutex_};
    return now < follow_up_until_;
}

}  // namespace kartstep
