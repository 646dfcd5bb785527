#include "server/rooms/room_table.hpp"

#include <algorithm>
#include <span>

namespace kartstep {

HostedRoom& RoomTable::add(std::unique_ptr<HostedRoom> room) {
    HostedRoom& added = *room;
    const std::uint64_t serial = added.grant().serial;
    entries_.emplace(serial,
                     Entry{std::move(room), schedule_.emplace(std::pair{never, serial}, &added).first});
    by_id_.emplace(added.id(), &added);
    if (added.grant().quick_match) {
        quick_.emplace(serial, &added);
    }
    refile(added);
    return added;
}

void RoomTable::refile(const HostedRoom& room) {
    const std::uint64_t serial = room.grant().serial;
    Entry& entry = entries_.at(serial);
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
        schedule_.erase(entry.scheduled);
        quick_.erase(serial);
        by_id_.erase(room.id());
        entries_.erase(serial);
    } else if (const Instant deadline = room.next_deadline(); deadline != entry.scheduled->first.first) {
        // This happens every tick, so the node is used again.
        auto node = schedule_.extract(entry.scheduled);
        node.key().first = deadline;
        entry.scheduled = schedule_.insert(std::move(node)).position;
    }
}

HostedRoom* RoomTable::find(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : nullptr;
}

HostedRoom* RoomTable::due(Instant now) const {
    return next_deadline() <= now && !schedule_.empty() ? schedule_.begin()->second : nullptr;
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
