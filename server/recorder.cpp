#include "server/recorder.hpp"

namespace kartstep {

void Recorder::on_start(const Room& room) {
    writers_.try_emplace(room.number(), room.match().race(),
                         Occasion{.info = room.info(), .started_at = wall_time_ms(), .room = RoomKind::open});
}

void Recorder::on_row(const Room& room) {
    writers_.at(room.number()).add(room.match().rows().last(), room.match().state());
}

void Recorder::on_finish(const Room& room) {
    const auto entry = writers_.extract(room.number());
    entry.mapped().finish(room.match().state(), "the server shut down");
    on_recorded(room, entry.mapped().take());
}

}  // namespace kartstep
