#include "server/fleet/job_tracks.hpp"

#include <algorithm>

#include "codec/error.hpp"

namespace kartstep {

const RacingLine& JobTracks::Entry::line() {
    const std::scoped_lock lock{mutex_};
    return line_ ? *line_ : line_.emplace(*loaded_.track);
}

std::shared_ptr<JobTracks::Entry> JobTracks::find(const BlobId& id) {
    std::shared_ptr<Entry> entry = place_for(id);
    // Only those who need this track wait for it.
    const std::scoped_lock lock{entry->mutex_};
    if (!entry->loaded_.track) {
        entry->loaded_ = value_or_throw(decode_track(store_.blob(id)), "the track");
    }
    return entry;
}

std::shared_ptr<JobTracks::Entry> JobTracks::place_for(const BlobId& id) {
    constexpr std::size_t count_max = 16;
    constexpr std::uint64_t bytes_max = 2 * baked_track_bytes_max;
    const std::scoped_lock lock{mutex_};
    const auto known = std::ranges::find_if(recent_, [&](const auto& entry) { return entry.first == id; });
    if (known != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, known);
    } else {
        recent_.emplace_front(id, std::make_shared<Entry>());
    }
    std::shared_ptr<Entry> place = recent_.front().second;
    std::size_t count = 0;
    std::uint64_t bytes = 0;
    recent_.remove_if([&](const auto& entry) {
        bytes += entry.first.size;
        return ++count > count_max || bytes > bytes_max;
    });
    return place;
}

}  // namespace kartstep
