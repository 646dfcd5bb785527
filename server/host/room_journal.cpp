#include "server/host/room_journal.hpp"

namespace kartstep {

void RoomJournal::on_open(Room& room) {
    log_->info("room_opened", {{"room", room.id()}, {"seats", room.spec().seats}});
}

void RoomJournal::on_join(Room& room, const MemberInfo& member, bool returning) {
    log_->info(returning ? "rejoined" : "joined", {{"room", room.id()},
                                                   {"member", member.id},
                                                   {"name", member.player.name},
                                                   {"player_id", member.player.id},
                                                   {"seats", member.seats},
                                                   {"free_seats", room.free_seats()}});
}

void RoomJournal::on_leave(Room& room, const MemberInfo& member, const Close& close) {
    log_->info("left", {{"room", room.id()},
                        {"member", member.id},
                        {"name", member.player.name},
                        {"reason", name_of(close.reason)},
                        {"text", close.text}});
}

void RoomJournal::on_start(Room& room) {
    const std::string& race_id = room.occasion().info.race_id;
    log_->info("race_started", {{"room", room.id()}, {"race_id", race_id}});
    files_[&room] = store_->begin(race_id, room.match().race());
    Recorder::on_start(room);
}

void RoomJournal::on_close(Room& room, const Close& close) {
    log_->info("room_closed", {{"room", room.id()}, {"reason", name_of(close.reason)}, {"text", close.text}});
}

void RoomJournal::on_replay_bytes(const Room& room, Bytes bytes) {
    store_->append(files_.at(&room), std::move(bytes));
}

void RoomJournal::on_recorded(const Room& room, std::shared_ptr<const RaceRecord> record) {
    log_->info("race_ended", {{"room", room.id()},
                              {"race_id", record->occasion.info.race_id},
                              {"ticks", record->state.tick},
                              {"stop_reason", record->stop_reason}});
    store_->end(files_.extract(&room).mapped(),
                [on_saved = on_saved_, record](const SavedReplay& replay) { on_saved(*record, replay); });
}

}  // namespace kartstep
