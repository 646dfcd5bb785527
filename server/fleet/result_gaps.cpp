#include "server/fleet/result_gaps.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "server/fleet/server_results.hpp"

namespace kartstep {
namespace {

constexpr std::string_view skipped_note = "results skipped less results repeated: ";

std::optional<std::int64_t> noted_skips(const std::string& note) {
    std::int64_t count = 0;
    if (!note.starts_with(skipped_note) ||
        std::from_chars(note.data() + skipped_note.size(), note.data() + note.size(), count).ec !=
            std::errc{}) {
        return std::nullopt;
    }
    return count;
}

}  // namespace

// The broker moves a consumer past lost messages without a word, but does not count them as deliveries. So
// its place in the stream gains on its deliveries by one for each, however many readers share it.
std::uint64_t take_result_gap(Broker& broker, const ConsumerSpec& reader) {
    // The stream first: what is read and removed between the two calls is then no gap.
    const std::uint64_t first = broker.stream_state(races_stream).value_or(StreamState{}).first_sequence;
    const ConsumerState state = broker.consumer_state(reader);
    const auto skips_at = [&](std::uint64_t sequence) {
        return static_cast<std::int64_t>(sequence - state.deliveries);
    };
    const std::int64_t skips = skips_at(std::max(state.delivered_sequence, first == 0 ? 0 : first - 1));
    std::optional<std::int64_t> known = noted_skips(state.note);
    if (known == skips) {
        return 0;
    }
    if (!known && state.deliveries != 0) {
        known = skips_at(state.delivered_sequence);
    } else if (!known) {
        // A new reader starts at what the stream holds. If it is the first durable one, nobody had the rest.
        const bool is_first = reader.idle_max.count() == 0 && durable_result_readers(broker).size() == 1;
        known = is_first ? 0 : skips;
    }
    broker.set_note(reader, std::string{skipped_note} + std::to_string(skips));
    return static_cast<std::uint64_t>(std::max<std::int64_t>(skips - *known, 0));
}

}  // namespace kartstep
