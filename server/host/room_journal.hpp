#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "server/host/log.hpp"
#include "server/host/replay_store.hpp"
#include "server/recorder.hpp"

namespace kartstep {

/// Logs what happens in one shard's rooms, and sends their replays to the disk.
class RoomJournal final : public Recorder {
public:
    /// Called as `ReplayStore::end` says.
    using OnSaved = std::function<void(const RaceRecord&, const SavedReplay&)>;

    RoomJournal(const RecorderSettings& recording, Log& log, ReplayStore& store, OnSaved on_saved)
        : Recorder{recording}, log_{&log}, store_{&store}, on_saved_{std::move(on_saved)} {}

    void on_open(Room& room) override;
    void on_join(Room& room, const MemberInfo& member, bool returning) override;
    void on_leave(Room& room, const MemberInfo& member, const Close& close) override;
    void on_start(Room& room) override;
    void on_close(Room& room, const Close& close) override;

private:
    void on_replay_bytes(const Room& room, Bytes bytes) override;
    void on_recorded(const Room& room, std::shared_ptr<const RaceRecord> record) override;

    Log* log_;
    ReplayStore* store_;
    OnSaved on_saved_;
    std::unordered_map<const Room*, ReplayStore::Handle> files_;
};

}  // namespace kartstep
