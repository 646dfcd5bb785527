#include "server/host/results.hpp"

#include <algorithm>

#include "report/race_report.hpp"
#include "report/takeover_report.hpp"
#include "server/host/cup_report.hpp"

namespace kartstep {
namespace {

Json text_or_null(const std::string& text) {
    return text.empty() ? Json{} : Json{text};
}

Json result_json(const RaceRecord& record, const SavedReplay& replay) {
    std::uint64_t takeovers = 0;
    for (const SeatStatistics& seat : record.seats) {
        takeovers += seat.takeovers;
    }
    Json json = race_json(record.race, record.state, record.times, record.occasion.info,
                          record.occasion.seed_is_fixed);
    json.set("room", record.room)
        .set("race_number", record.number)
        .set("started_at_ms", record.occasion.started_at)
        .set("strict", record.occasion.strict)
        .set("stop_reason", text_or_null(record.stop_reason))
        .set("late_input_ratio", late_input_ratio(record))
        .set("bot_takeovers", takeovers)
        .set("takeovers", takeovers_json(record.takeovers))
        .set("cup", cup_json(record.cup))
        .set("replay", text_or_null(replay.error.empty() ? replay.path.string() : ""))
        .set("replay_error", text_or_null(replay.error));
    return json;
}

}  // namespace

SharedResult ResultShelf::add(const RaceRecord& record, const SavedReplay& replay) {
    Json json = result_json(record, replay);
    const std::scoped_lock lock{mutex_};
    ++added_;
    auto result = std::make_shared<const PublishedResult>(PublishedResult{
        added_, record.occasion.info.race_id, record.room, replay, json.set("sequence", added_).text()});
    kept_.push_back(result);
    if (kept_.size() > kept_max_) {
        kept_.pop_front();
    }
    return result;
}

std::vector<SharedResult> ResultShelf::after(std::uint64_t sequence, std::string_view room,
                                             std::size_t count_max) const {
    std::vector<SharedResult> found;
    const std::scoped_lock lock{mutex_};
    for (const SharedResult& result : kept_) {
        if (found.size() < count_max && result->sequence > sequence &&
            (room.empty() || result->room == room)) {
            found.push_back(result);
        }
    }
    return found;
}

std::uint64_t ResultShelf::last_sequence() const {
    const std::scoped_lock lock{mutex_};
    return added_;
}

SharedResult ResultShelf::find(std::string_view race_id) const {
    const std::scoped_lock lock{mutex_};
    const auto found = std::ranges::find(kept_, race_id, &PublishedResult::race_id);
    return found != kept_.end() ? *found : nullptr;
}

double late_input_ratio(const RaceRecord& record) {
    std::uint64_t late = 0;
    std::uint64_t due = 0;
    for (const SeatStatistics& seat : record.seats) {
        late += seat.late_ticks;
        due += seat.due_ticks;
    }
    return static_cast<double>(late) / static_cast<double>(std::max<std::uint64_t>(due, 1));
}

}  // namespace kartstep
