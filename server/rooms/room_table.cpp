#include "server/rooms/room_table.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace kartstep {

HostedRoom& RoomTable::add(std::unique_ptr<HostedRoom> room) {
    HostedRoom& added = *room;
    const std::uint64_t serial = added.grant().serial;
    entries_.set(serial, {std::move(room)});
    schedule_.insert(place_of(never, serial), {never, serial, &added});
    by_id_.emplace(added.id(), &added);
    if (added.grant().quick_match) {
        quick_.emplace(serial, &added);
    }
    refile(added);
    return added;
}

void RoomTable::refile(const HostedRoom& room) {
    const std::uint64_t serial = room.grant().serial;
    Entry& entry = *entries_.find(serial);
    workload_.replace(std::exchange(entry.workload, room.workload()), room.workload());
    const std::size_t vacancy = room.grant().quick_match ? std::min(room.free_seats(), seats_max) : 0;
    if (vacancy != entry.vacancy) {
        if (entry.vacancy > 0) {
            vacancies_[entry.vacancy - 1].erase(serial);
        }
        if (vacancy > 0) {
            vacancies_[vacancy - 1].emplace(serial, entry.room.get());
        }
        entry.vacancy = vacancy;
    }
    if (room.phase() == RoomPhase::closed) {
        schedule_.erase(place_of(entry.deadline, serial));
        quick_.erase(serial);
        by_id_.erase(room.id());
        entries_.erase(serial);
    } else if (const Instant deadline = room.next_deadline(); deadline != entry.deadline) {
        schedule_.erase(place_of(std::exchange(entry.deadline, deadline), serial));
        schedule_.insert(place_of(deadline, serial), {deadline, serial, entry.room.get()});
    }
}

std::deque<RoomTable::Turn>::iterator RoomTable::place_of(Instant deadline, std::uint64_t serial) {
    return std::ranges::lower_bound(schedule_, std::pair{deadline, serial}, {},
                                    [](const Turn& turn) { return std::pair{turn.deadline, turn.serial}; });
}

HostedRoom* RoomTable::find(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : nullptr;
}

HostedRoom* RoomTable::due(Instant now) const {
    return next_deadline() <= now && !schedule_.empty() ? schedule_.front().room : nullptr;
}

HostedRoom* RoomTable::vacancy_for(const Application& application) const {
    HostedRoom* oldest = nullptr;
    for (const BySerial& rooms : std::span{vacancies_}.subspan(application.seats - 1)) {
        const auto found = std::ranges::find_if(
            rooms, [&](const auto& entry) { return !entry.second->has_banned(application); });
        if (found != rooms.end() && (oldest == nullptr || found->first < oldest->grant().serial)) {
            oldest = found->second;
        }
    }
    return oldest;
}

bool RoomTable::has_vacancy() const {
    return std::ranges::any_of(vacancies_, [](const BySerial& rooms) { return !rooms.empty(); });
}

std::vector<HostedRoom*> RoomTable::all() const {
    std::vector<HostedRoom*> rooms;
    rooms.reserve(by_id_.size());
    for (const auto& [id, room] : by_id_) {
        rooms.push_back(room);
    }
    return rooms;
}

}  // namespace kartstep
