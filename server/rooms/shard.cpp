#include "server/rooms/shard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/error.hpp"
#include "net/prefetch.hpp"
#include "server/rooms/room_table.hpp"

namespace kartstep {
namespace {

constexpr std::size_t server_name_bytes_max = 64;

void supply_arena(RoomSpec& spec) {
    if (!spec.arena) {
        spec.arena = std::make_shared<const Arena>(spec.race.shared_track());
    }
}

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
        supply_arena(*spec);
    }
    return settings;
}

std::optional<Close> physics_refusal(const RoomSpec& spec, VersionRange physics) {
    const int version = spec.race.setup().physics_version;
    if (physics.contains(version)) {
        return std::nullopt;
    }
    return Close{CloseReason::physics_mismatch,
                 fmt::format("the room races with physics version {}, and the client has {} to {}", version,
                             physics.min, physics.max)};
}

CloseReason close_reason_of(RoomRefusal::Reason reason) {
    if (reason == RoomRefusal::Reason::overloaded) {
        return CloseReason::overloaded;
    }
    return reason == RoomRefusal::Reason::draining ? CloseReason::draining : CloseReason::server_full;
}

}  // namespace

/// The shard's parts, and the work that its calls share.
class Shard::Rooms {
public:
    Rooms(ShardSettings settings, Budgets& budgets, RoomObserver& observer, SecretRandom random)
        : listener{{.incoming_bytes_max = client_message_bytes_max, .packets = settings.packets},
                   random.fork()},
          context{checked(std::move(settings)), budgets, observer, random.fork()} {}

    /// After each call to a room, which may not outlive this.
    void settle(const HostedRoom& room) {
        table.refile(room);
        context.statistics.rooms = table.size();
    }

    [[nodiscard]] std::variant<HostedRoom*, RoomRefusal> open(Instant now, RoomSpec spec, bool quick_match);
    [[nodiscard]] std::optional<Close> seat(Instant now, Connection& connection, const Applicant& applicant);
    void route_arrivals(Instant now);

    Listener listener;
    RoomContext context;
    RoomTable table;

private:
    [[nodiscard]] std::variant<HostedRoom*, Close> room_for(Instant now, const Application& application);
    [[nodiscard]] std::variant<HostedRoom*, Close> open_quick_room(Instant now);

    std::uint64_t quick_names_ = 0;
};

std::variant<HostedRoom*, RoomRefusal> Shard::Rooms::open(Instant now, RoomSpec spec, bool quick_match) {
    if (context.draining) {
        return RoomRefusal{RoomRefusal::Reason::draining, "the server is closing, and opens no more rooms"};
    }
    RoomGrant grant{
        .room = context.budgets.rooms.take(), .seed = spec.race.setup().seed, .quick_match = quick_match};
    if (!grant.room) {
        return RoomRefusal{
            RoomRefusal::Reason::server_full,
            fmt::format("the server has all of its {} rooms open", context.settings.limits.rooms_max)};
    }
    grant.race = context.budgets.races.take();
    if (!grant.race) {
        return RoomRefusal{RoomRefusal::Reason::server_full, "the server's last race has no seat free"};
    }
    if (context.overloaded) {
        return RoomRefusal{RoomRefusal::Reason::overloaded, overloaded_text};
    }
    if (quick_match && !spec.seed_is_fixed) {
        grant.seed += context.budgets.quick_rooms_opened++;
    }
    grant.serial = ++context.statistics.rooms_opened;
    supply_arena(spec);
    HostedRoom& room =
        table.add(std::make_unique<HostedRoom>(now, context, std::move(spec), std::move(grant)));
    context.statistics.rooms = table.size();
    context.observer.on_open(room);
    return &room;
}

std::variant<HostedRoom*, Close> Shard::Rooms::open_quick_room(Instant now) {
    const ShardSettings& settings = context.settings;
    if (context.budgets.connections.exhausted()) {
        return Close{CloseReason::server_full, "the server has all the connections that it takes"};
    }
    RoomSpec spec = *settings.quick_match;
    do {
        spec.id = fmt::format("quick-{}", ++quick_names_);
    } while (shard_of_room(spec.id, settings.count) != settings.index || table.find(spec.id) != nullptr);
    const std::variant<HostedRoom*, RoomRefusal> opened = open(now, std::move(spec), true);
    if (const auto* const refusal = std::get_if<RoomRefusal>(&opened)) {
        return Close{close_reason_of(refusal->reason), refusal->message};
    }
    return std::get<HostedRoom*>(opened);
}

std::variant<HostedRoom*, Close> Shard::Rooms::room_for(Instant now, const Application& application) {
    if (!application.room.empty()) {
        HostedRoom* const room = table.find(application.room);
        if (room == nullptr || (application.quick_rooms_only && !room->grant().quick_match)) {
            return Close{CloseReason::no_such_room, fmt::format("there is no room '{}'", application.room)};
        }
        return room;
    }
    if (const std::optional<std::string> held = held_room(application, context.budgets.quick_seats)) {
        // It is on another shard only if the player has joined twice at once.
        if (HostedRoom* const room = table.find(*held)) {
            return room;
        }
        return already_seated();
    }
    const std::optional<RoomSpec>& spec = context.settings.quick_match;
    if (!spec) {
        return Close{CloseReason::no_such_room, "this server has no quick matches: name a room"};
    }
    if (application.seats > spec->seats) {
        return Close{CloseReason::room_full, fmt::format("a quick match has {} seats, and you need {}",
                                                         spec->seats, application.seats)};
    }
    if (HostedRoom* const room =
            application.seats == 0 ? table.newest_quick_room() : table.vacancy_for(application)) {
        return room;
    }
    if (application.seats == 0) {
        return Close{CloseReason::no_such_room, "there is no quick match to watch"};
    }
    return open_quick_room(now);
}

std::optional<Close> Shard::Rooms::seat(Instant now, Connection& connection, const Applicant& applicant) {
    const std::variant<Application, Close> read = read_application(applicant);
    if (const auto* const refusal = std::get_if<Close>(&read)) {
        return *refusal;
    }
    const auto& application = std::get<Application>(read);
    const std::variant<HostedRoom*, Close> found = room_for(now, application);
    if (const auto* const refusal = std::get_if<Close>(&found)) {
        return *refusal;
    }
    HostedRoom& room = *std::get<HostedRoom*>(found);
    std::optional<Close> refusal = physics_refusal(room.spec(), applicant.physics);
    if (!refusal) {
        refusal = room.admit(now, connection, application);
    }
    settle(room);
    return refusal;
}

void Shard::Rooms::route_arrivals(Instant now) {
    while (const std::optional<Arrival> arrival = listener.poll_arrival()) {
        const auto found = context.memberships.find(arrival->connection->id());
        if (found == context.memberships.end()) {
            continue;
        }
        const auto [room, member] = found->second;
        if (arrival->kind == Arrival::Kind::live) {
            if (!room->handle_live(now, *member, arrival->bytes)) {
                continue;
            }
        } else if (arrival->kind == Arrival::Kind::message) {
            room->handle_message(now, *member, arrival->bytes);
        } else {
            room->leave(now, *member, *arrival->connection->closed());
        }
        settle(*room);
    }
}

Shard::Shard(ShardSettings settings, Budgets& budgets, RoomObserver& observer, SecretRandom random)
    : rooms_{std::make_unique<Rooms>(std::move(settings), budgets, observer, std::move(random))} {}

Shard::~Shard() = default;

void Shard::admit(Instant now, const Admission& admission) {
    Connection& connection = rooms_->listener.adopt(now, admission);
    if (const std::optional<Close> refusal = rooms_->seat(now, connection, admission.applicant)) {
        ++rooms_->context.statistics.refusals;
        connection.close(now, *refusal);
    }
    rooms_->route_arrivals(now);
}

void Shard::handle_datagram(Instant now, const Datagram& datagram) {
    rooms_->listener.handle_datagram(now, datagram);
    rooms_->route_arrivals(now);
}

void Shard::handle_datagrams(Instant now, std::span<const Datagram> datagrams) {
    constexpr std::size_t batch_size = 32;
    const auto& memberships = rooms_->context.memberships;
    while (!datagrams.empty()) {
        const std::span batch = datagrams.first(std::min(datagrams.size(), batch_size));
        datagrams = datagrams.subspan(batch.size());
        // Each loop is short, so that the processor has the misses of several datagrams under way at once.
        std::array<ConnectionId, batch_size> ids{};
        std::ranges::transform(batch, ids.begin(), [](const Datagram& datagram) {
            return connection_of(datagram.bytes).value_or(0);
        });
        std::array<Membership, batch_size> senders{};
        std::size_t sender_count = 0;
        for (const ConnectionId id : std::span{ids}.first(batch.size())) {
            if (const auto found = memberships.find(id); found != memberships.end()) {
                senders[sender_count++] = found->second;
                prefetch(*found->second.member);
            }
        }
        for (const ConnectionId id : std::span{ids}.first(batch.size())) {
            rooms_->listener.warm_up(id);
        }
        for (const auto& [room, member] : std::span{senders}.first(sender_count)) {
            room->warm_up(*member);
        }
        for (const Datagram& datagram : batch) {
            handle_datagram(now, datagram);
        }
    }
}

void Shard::set_stride(std::uint8_t ticks) {
    rooms_->context.statistics.stride = std::clamp<std::uint8_t>(ticks, 1, stride_max);
}

void Shard::set_overloaded(bool overloaded) {
    rooms_->context.overloaded = overloaded;
}

void Shard::handle_timeout(Instant now, std::size_t rooms_max) {
    for (HostedRoom* room = nullptr; rooms_max > 0 && (room = rooms_->table.due(now)) != nullptr;
         --rooms_max) {
        room->handle_timeout(now);
        rooms_->settle(*room);
    }
    rooms_->listener.handle_timeout(now);
    rooms_->route_arrivals(now);
}

std::optional<Datagram> Shard::poll_datagram() {
    return rooms_->listener.poll_datagram();
}

Instant Shard::next_deadline() const {
    return std::min(rooms_->listener.next_deadline(), rooms_->table.next_deadline());
}

std::optional<RoomRefusal> Shard::create_room(Instant now, RoomSpec spec) {
    const ShardSettings& settings = rooms_->context.settings;
    if (const std::optional<Problem> problem = validate(spec, settings.limits)) {
        return RoomRefusal{RoomRefusal::Reason::bad_spec, problem->message};
    }
    if (shard_of_room(spec.id, settings.count) != settings.index) {
        return RoomRefusal{RoomRefusal::Reason::bad_spec,
                           fmt::format("room '{}' belongs to another shard", spec.id)};
    }
    if (rooms_->table.find(spec.id) != nullptr) {
        return RoomRefusal{RoomRefusal::Reason::id_taken, fmt::format("room '{}' exists already", spec.id)};
    }
    const std::variant<HostedRoom*, RoomRefusal> opened = rooms_->open(now, std::move(spec), false);
    const auto* const refusal = std::get_if<RoomRefusal>(&opened);
    return refusal != nullptr ? std::optional{*refusal} : std::nullopt;
}

bool Shard::close_room(Instant now, std::string_view id, std::string_view text) {
    HostedRoom* const room = rooms_->table.find(id);
    if (room == nullptr) {
        return false;
    }
    room->close(now, {CloseReason::room_closed, std::string{text}});
    rooms_->settle(*room);
    rooms_->route_arrivals(now);
    return true;
}

bool Shard::kick(Instant now, std::string_view room, MemberId member, std::string_view text) {
    HostedRoom* const found = rooms_->table.find(room);
    if (found == nullptr || !found->kick(now, member, {CloseReason::kicked, std::string{text}})) {
        return false;
    }
    rooms_->settle(*found);
    rooms_->route_arrivals(now);
    return true;
}

void Shard::drain(Instant now) {
    rooms_->context.draining = true;
    for (HostedRoom* const room : rooms_->table.all()) {
        room->drain(now);
        rooms_->settle(*room);
    }
    rooms_->route_arrivals(now);
}

void Shard::shut_down(Instant now) {
    rooms_->context.draining = true;
    for (HostedRoom* const room : rooms_->table.all()) {
        room->close(now, {CloseReason::shutting_down, "the server shut down"});
        rooms_->settle(*room);
    }
    rooms_->route_arrivals(now);
}

std::optional<RoomStatus> Shard::room_status(std::string_view id) const {
    const HostedRoom* const room = rooms_->table.find(id);
    return room != nullptr ? std::optional{room->status()} : std::nullopt;
}

std::vector<RoomStatus> Shard::room_statuses() const {
    std::vector<RoomStatus> statuses;
    for (const HostedRoom* const room : rooms_->table.all()) {
        statuses.push_back(room->status());
    }
    return statuses;
}

const ShardStatistics& Shard::statistics() const {
    return rooms_->context.statistics;
}

const PacketStatistics& Shard::packet_statistics() const {
    return rooms_->listener.statistics();
}

const Workload& Shard::workload() const {
    return rooms_->context.workload;
}

bool Shard::is_gathering() const {
    return rooms_->table.has_vacancy();
}

bool Shard::is_draining() const {
    return rooms_->context.draining;
}

bool Shard::done() const {
    return rooms_->table.size() == 0 && (is_draining() || rooms_->context.budgets.races.all_spent());
}

}  // namespace kartstep
