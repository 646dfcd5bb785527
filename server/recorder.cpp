#include "server/recorder.hpp"

#include <utility>

namespace kartstep {
namespace {

void add_new_takeovers(const Match& match, ReplayWriter& writer) {
    while (writer.takeover_count() < match.takeovers().size()) {
        writer.add_takeover(match.takeovers()[writer.takeover_count()]);
    }
}

}  // namespace

void Recorder::hand_out(const Room& room, ReplayWriter& writer) {
    if (Bytes bytes = writer.take(); !bytes.empty()) {
        on_replay_bytes(room, std::move(bytes));
    }
}

const Bytes& Recorder::packed_track(const Race& race) {
    if (const auto known = packed_tracks_.find(race.shared_track()); known != packed_tracks_.end()) {
        return known->second;
    }
    std::erase_if(packed_tracks_, [](const auto& entry) { return entry.first.use_count() == 1; });
    return packed_tracks_.emplace(race.shared_track(), pack_track(race.track().data())).first->second;
}

void Recorder::on_start(Room& room) {
    const Race& race = room.match().race();
    ReplayWriter& writer = writers_.try_emplace(&room, race, room.occasion()).first->second;
    if (recording_.tracks == TrackStorage::embedded) {
        writer.embed_packed_track(packed_track(race));
    }
    hand_out(room, writer);
}

void Recorder::on_row(Room& room) {
    ReplayWriter& writer = writers_.at(&room);
    add_new_takeovers(room.match(), writer);
    writer.add(room.match().rows().last(), room.match().state());
    hand_out(room, writer);
}

void Recorder::on_finish(Room& room, const std::shared_ptr<const RaceRecord>& record) {
    const auto entry = writers_.extract(&room);
    std::vector<Microseconds> time_lost(record->race.kart_count());
    for (std::size_t kart = 0; kart < time_lost.size(); ++kart) {
        time_lost[kart] = record->time_lost[kart].count();
    }
    add_new_takeovers(room.match(), entry.mapped());
    entry.mapped().finish(record->state, record->stop_reason, recording_.witness, time_lost);
    hand_out(room, entry.mapped());
    on_recorded(room, record);
}

void RaceCollector::on_replay_bytes(const Room& room, Bytes bytes) {
    Bytes& replay = replays_[&room];
    replay.insert(replay.end(), bytes.begin(), bytes.end());
}

void RaceCollector::on_recorded(const Room& room, std::shared_ptr<const RaceRecord> record) {
    races_.push_back({std::move(record), std::move(replays_.extract(&room).mapped())});
}

}  // namespace kartstep
