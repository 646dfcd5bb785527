#include "server/rooms/shard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "codec/error.hpp"
#include "net/connection_table.hpp"
#include "net/gate.hpp"
#include "server/rooms/room_table.hpp"

namespace kartstep {
namespace {

constexpr std::size_t server_name_bytes_max = 64;

ShardSettings checked(ShardSettings settings) {
    if (settings.count > shards_max || settings.index >= settings.count) {
        throw InputError{"the server", fmt::format("it cannot have shard {} of {}; the most is {}",
                                                   settings.index, settings.count, shards_max)};
    }
    if (settings.name.size() > server_name_bytes_max) {
        throw InputError{"the server",
                         fmt::format("its name may have at most {} bytes", server_name_bytes_max)};
    }
    if (settings.limits.messages_per_second_max < 1 || settings.limits.messages_per_second_max > 1'000'000) {
        throw InputError{"the server", "a client must be allowed from 1 to 1000000 messages a second"};
    }
    if (std::optional<RoomSpec>& spec = settings.quick_match) {
        spec->id = "quick";
        if (const std::optional<Problem> problem = validate(*spec, settings.limits)) {
            throw InputError{"quick matches", problem->message};
        }
        supply_arenas(*spec);
    }
    return settings;
}

}  // namespace

Shard::Shard(ShardSettings settings, Budgets& budgets, RoomObserver& observer, SecretRandom random)
    : settings_{checked(std::move(settings))},
      budgets_{&budgets},
      observer_{&observer},
      connections_{std::make_unique<ConnectionTable<MemberConnection>>(client_message_bytes_max,
                                                                       settings_.packets, random.fork())},
      rooms_{std::make_unique<RoomTable>()},
      random_{random.fork()} {}

Shard::~Shard() = default;

void Shard::refile(const HostedRoom& room) {
    rooms_->refile(room);
    statistics_.rooms = rooms_->size();
}

std::variant<HostedRoom*, RoomRefusal> Shard::open(Instant now, RoomSpec spec, bool quick_match,
                                                   PrivateRooms::Lease private_lease) {
    if (draining_) {
        return RoomRefusal{RoomRefusal::Reason::draining, "the server is closing, and opens no more rooms"};
    }
    RoomGrant grant{.room = budgets_->rooms.take(),
                    .seed = spec.race.setup().seed,
                    .quick_match = quick_match,
                    .private_lease = std::move(private_lease)};
    if (!grant.room) {
        return RoomRefusal{
            RoomRefusal::Reason::server_full,
            fmt::format("the server has all of its {} rooms open", settings_.limits.rooms_max)};
    }
    grant.race = budgets_->races.take();
    if (!grant.race) {
        return RoomRefusal{RoomRefusal::Reason::server_full, "the server's last race has no seat free"};
    }
    if (overloaded_) {
        return RoomRefusal{RoomRefusal::Reason::overloaded, overloaded_text};
    }
    if (quick_match && !spec.seed_is_fixed) {
        grant.seed += budgets_->quick_rooms_opened++;
    }
    grant.serial = ++statistics_.rooms_opened;
    supply_arenas(spec);
    HostedRoom& room =
        rooms_->add(std::make_unique<HostedRoom>(now, std::move(spec), std::move(grant), settings_, *budgets_,
                                                 *observer_, statistics_, random_.fork()));
    statistics_.rooms = rooms_->size();
    observer_->on_open(room);
    return &room;
}

void Shard::receive(Instant now, MemberConnection& connection, const Datagram& datagram) {
    const std::optional<ByteView> live =
        connection.handle_datagram(now, datagram.bytes, {datagram.peer, datagram.local});
    if (live) {
        if (HostedRoom* const room = connection.room;
            room != nullptr && room->handle_live(now, connection, *live)) {
            refile(*room);
        }
    }
    // Any call to the room may disconnect the member, so `connection.room` is read afresh each time.
    while (const std::optional<Bytes> message = live ? std::nullopt : connection.poll_message()) {
        if (HostedRoom* const room = connection.room) {
            room->handle_message(now, *connection.member, *message);
            refile(*room);
        }
    }
    leave_if_closed(now, connection);
}

void Shard::leave_if_closed(Instant now, const MemberConnection& connection) {
    if (HostedRoom* const room = connection.room; room != nullptr && connection.closed()) {
        room->leave(now, *connection.member, *connection.closed());
        refile(*room);
    }
}

void Shard::admit(Instant now, const Admission& admission) {
    MemberConnection& connection = connections_->add(now, admission);
    if (const std::optional<Close> refusal = enter_room(now, connection, admission.applicant)) {
        ++statistics_.refusals;
        connection.close(now, *refusal);
    }
}

void Shard::handle_datagram(Instant now, const Datagram& datagram) {
    if (MemberConnection* const connection = connections_->find(datagram.bytes)) {
        receive(now, *connection, datagram);
    }
}

void Shard::handle_datagrams(Instant now, std::span<const Datagram> datagrams) {
    constexpr std::size_t batch_size = 32;
    while (!datagrams.empty()) {
        const std::span batch = datagrams.first(std::min(datagrams.size(), batch_size));
        datagrams = datagrams.subspan(batch.size());
        // Each loop is short, so that the cache misses of several datagrams are under way at once.
        std::array<MemberConnection*, batch_size> found{};
        const std::span senders = std::span{found}.first(batch.size());
        std::ranges::transform(batch, senders.begin(),
                               [&](const Datagram& datagram) { return connections_->find(datagram.bytes); });
        for (const MemberConnection* const sender : senders) {
            if (sender != nullptr) {
                sender->prefetch_state();
            }
        }
        for (std::size_t index = 0; index < batch.size(); ++index) {
            if (senders[index] != nullptr) {
                receive(now, *senders[index], batch[index]);
            }
        }
    }
}

void Shard::set_stride(std::uint8_t ticks) {
    statistics_.stride = std::clamp<std::uint8_t>(ticks, 1, stride_max);
}

void Shard::handle_timeout(Instant now, std::size_t rooms_max) {
    for (HostedRoom* room = nullptr; rooms_max > 0 && (room = rooms_->due(now)) != nullptr; --rooms_max) {
        room->handle_timeout(now);
        refile(*room);
    }
    for (const MemberConnection* const closed : connections_->handle_timeout(now)) {
        leave_if_closed(now, *closed);
    }
}

std::optional<Datagram> Shard::poll_datagram() {
    return connections_->poll_datagram();
}

std::span<const Datagram> Shard::poll_datagrams() {
    return connections_->poll_datagrams();
}

Instant Shard::next_deadline() const {
    return std::min(connections_->next_deadline(), rooms_->next_deadline());
}

std::optional<RoomRefusal> Shard::create_room(Instant now, RoomSpec spec) {
    if (const std::optional<Problem> problem = validate(spec, settings_.limits)) {
        return RoomRefusal{RoomRefusal::Reason::bad_spec, problem->message};
    }
    if (shard_of_room(spec.id, settings_.count) != settings_.index) {
        return RoomRefusal{RoomRefusal::Reason::bad_spec,
                           fmt::format("room '{}' belongs to another shard", spec.id)};
    }
    if (rooms_->find(spec.id) != nullptr) {
        return RoomRefusal{RoomRefusal::Reason::id_taken, fmt::format("room '{}' exists already", spec.id)};
    }
    const std::variant<HostedRoom*, RoomRefusal> opened = open(now, std::move(spec), false);
    const auto* const refusal = std::get_if<RoomRefusal>(&opened);
    return refusal != nullptr ? std::optional{*refusal} : std::nullopt;
}

bool Shard::close_room(Instant now, std::string_view id, std::string_view text) {
    HostedRoom* const room = rooms_->find(id);
    if (room == nullptr) {
        return false;
    }
    room->close(now, {CloseReason::room_closed, std::string{text}});
    refile(*room);
    return true;
}

bool Shard::start_race(Instant now, std::string_view id) {
    HostedRoom* const room = rooms_->find(id);
    if (room == nullptr || !room->start_now(now)) {
        return false;
    }
    refile(*room);
    return true;
}

bool Shard::end_race(Instant now, std::string_view id, std::string_view text) {
    HostedRoom* const room = rooms_->find(id);
    if (room == nullptr || !room->end_now(now, text)) {
        return false;
    }
    refile(*room);
    return true;
}

bool Shard::kick(Instant now, std::string_view room, MemberId member, std::string_view text) {
    HostedRoom* const found = rooms_->find(room);
    if (found == nullptr || !found->kick(now, member, {CloseReason::kicked, std::string{text}})) {
        return false;
    }
    refile(*found);
    return true;
}

void Shard::drain(Instant now) {
    draining_ = true;
    for (HostedRoom* const room : rooms_->all()) {
        room->drain(now);
        refile(*room);
    }
}

void Shard::shut_down(Instant now) {
    draining_ = true;
    for (HostedRoom* const room : rooms_->all()) {
        room->close(now, {CloseReason::shutting_down, "the server shut down"});
        refile(*room);
    }
}

std::optional<RoomStatus> Shard::room_status(std::string_view id) const {
    const HostedRoom* const room = rooms_->find(id);
    return room != nullptr ? std::optional{room->status()} : std::nullopt;
}

std::vector<RoomStatus> Shard::room_statuses() const {
    std::vector<RoomStatus> statuses;
    for (const HostedRoom* const room : rooms_->all()) {
        statuses.push_back(room->status());
    }
    return statuses;
}

const PacketStatistics& Shard::packet_statistics() const {
    return connections_->statistics();
}

const Workload& Shard::workload() const {
    return rooms_->workload();
}

bool Shard::is_gathering() const {
    return rooms_->has_vacancy();
}

bool Shard::done() const {
    return rooms_->size() == 0 && (is_draining() || budgets_->races.all_spent());
}

}  // namespace kartstep
