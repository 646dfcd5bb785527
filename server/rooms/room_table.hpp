#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/id_map.hpp"
#include "server/rooms/hosted_room.hpp"

namespace kartstep {

/// A shard's rooms, found by id, by deadline and by free seats without going through them all.
class RoomTable {
public:
    /// The id must be free.
    HostedRoom& add(std::unique_ptr<HostedRoom> room);
    /// Files a room again after a call that may have changed it, or destroys it if it has closed.
    void refile(const HostedRoom& room);

    [[nodiscard]] HostedRoom* find(std::string_view id) const;
    /// The room with the earliest deadline, if that has come.
    [[nodiscard]] HostedRoom* due(Instant now) const;
    [[nodiscard]] Instant next_deadline() const {
        return schedule_.empty() ? never : schedule_.front().deadline;
    }
    /// The oldest quick-match room that will take a player.
    [[nodiscard]] HostedRoom* vacancy_for(const Application& application) const;
    [[nodiscard]] bool has_vacancy() const;
    /// For a spectator who names no room.
    [[nodiscard]] HostedRoom* newest_quick_room() const {
        return quick_.empty() ? nullptr : quick_.rbegin()->second;
    }
    /// In the order of their ids.
    [[nodiscard]] std::vector<HostedRoom*> all() const;
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    /// Of all the rooms.
    [[nodiscard]] const Workload& workload() const { return workload_; }

private:
    using BySerial = std::map<std::uint64_t, HostedRoom*>;

    struct Entry {
        std::unique_ptr<HostedRoom> room;
        Instant deadline = never;  ///< As in `schedule_`.
        std::size_t vacancy = 0;   ///< The list of `vacancies_` that it is in, plus one; 0 for none.
        Workload workload{};       ///< Its part of `workload_`.
    };

    struct Turn {
        Instant deadline;
        std::uint64_t serial = 0;
        HostedRoom* room = nullptr;
    };

    /// Where such a turn is, or would go.
    [[nodiscard]] std::deque<Turn>::iterator place_of(Instant deadline, std::uint64_t serial);

    IdMap<Entry> entries_;  ///< By serial.
    std::map<std::string, HostedRoom*, std::less<>> by_id_;
    /// Sorted. A tick takes a room from the front and puts it near the back, which moves few others.
    std::deque<Turn> schedule_;
    Workload workload_;
    BySerial quick_;
    std::array<BySerial, seats_max>
        vacancies_;  ///< Quick-match rooms with 1, 2, 3, and 4 or more seats free.
};

}  // namespace kartstep
