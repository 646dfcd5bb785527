#include "server/host/host.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <iterator>
#include <set>

#include "codec/text.hpp"
#include "server/host/gate_thread.hpp"
#include "server/host/room_journal.hpp"
#include "server/host/shard_thread.hpp"

namespace kartstep {
namespace {

constexpr std::chrono::seconds shard_silence_max{5};

/// Sorts by time. Race ids start with it, so it must differ between all the servers of a fleet that start in
/// one second: the broker would drop a result as a repeat of another's.
std::string unique_host_name() {
    return fmt::format("{:%Y%m%dT%H%M%SZ}-{}", fmt::gmtime(std::time(nullptr)),
                       to_hex(SecretRandom::system().bytes<6>()));
}

/// Runs `question` on the shard's thread. It must own what it uses, since it may run after this has given up.
template <class Question>
auto ask_shard(ShardThread& thread, Question question) {
    using Answer = std::invoke_result_t<Question&, Instant, Shard&, const UdpSocket&>;
    const auto task =
        std::make_shared<std::packaged_task<Answer(Instant, Shard&, const UdpSocket&)>>(std::move(question));
    std::future<Answer> answer = task->get_future();
    if (!thread.post(
            [task](Instant now, Shard& shard, const UdpSocket& socket) { (*task)(now, shard, socket); }) ||
        answer.wait_for(shard_silence_max) != std::future_status::ready) {
        throw OperationError{OperationError::Code::busy, "the server is too busy to answer"};
    }
    return answer.get();
}

OperationError no_such_room(const std::string& id) {
    return {OperationError::Code::not_found, fmt::format("there is no room '{}'", id)};
}

OperationError::Code code_of(RoomRefusal::Reason reason) {
    switch (reason) {
        case RoomRefusal::Reason::id_taken:
            return OperationError::Code::id_taken;
        case RoomRefusal::Reason::server_full:
            return OperationError::Code::server_full;
        case RoomRefusal::Reason::draining:
            return OperationError::Code::draining;
        case RoomRefusal::Reason::overloaded:
            return OperationError::Code::overloaded;
        case RoomRefusal::Reason::bad_spec:
            break;
    }
    return OperationError::Code::bad_request;
}

RoomStatus open_room_on(ShardThread& thread, const RoomSpec& spec) {
    return ask_shard(thread, [spec](Instant now, Shard& shard, const UdpSocket&) {
        if (const std::optional<RoomRefusal> refusal = shard.create_room(now, spec)) {
            throw OperationError{code_of(refusal->reason), refusal->message};
        }
        return shard.room_status(spec.id).value();
    });
}

/// `change` says whether the room was in a phase for it; `needed` is what that is.
template <class Change>
RoomStatus change_phase(ShardThread& thread, const std::string& id, const Change& change,
                        std::string_view needed) {
    return ask_shard(thread, [id, change, needed](Instant now, Shard& shard, const UdpSocket&) {
        const bool changed = change(now, shard);
        std::optional<RoomStatus> status = shard.room_status(id);
        if (!status) {
            throw no_such_room(id);
        }
        if (!changed) {
            throw OperationError{OperationError::Code::wrong_phase,
                                 fmt::format("room '{}' has no {}", id, needed)};
        }
        return *std::move(status);
    });
}

}  // namespace

/// Each member uses only those above it, so they end in a safe order.
struct Host::Parts {
    Parts(HostSettings host_settings, Log& host_log)
        : settings{std::move(host_settings)},
          log{&host_log},
          results{settings.limits.results_max},
          store{settings.replays, settings.limits.disk_queue_max, host_log},
          budgets{settings.shard.limits} {}

    [[nodiscard]] std::vector<UdpSocket> open_sockets();
    [[nodiscard]] RoomObserver& add_observer(std::size_t shard);
    [[nodiscard]] ShardThread& shard_of(const std::string& room) const {
        require_running();
        return *shards[shard_of_room(room, shards.size())];
    }
    void require_running() const {
        if (!gate) {
            throw OperationError{OperationError::Code::draining, "the server has stopped"};
        }
    }

    HostSettings settings;
    Log* log;
    std::string run_id = unique_host_name();
    Address address;
    std::size_t receive_buffer_bytes = SIZE_MAX;
    std::atomic<bool> draining = false;
    ResultShelf results;
    ReplayStore store;
    Budgets budgets;
    std::vector<std::unique_ptr<RoomObserver>> observers;
    std::vector<std::unique_ptr<ShardThread>> shards;
    std::optional<GateThread> gate;
};

std::vector<UdpSocket> Host::Parts::open_sockets() {
    if (settings.threads < 1 || settings.threads > shards_max) {
        throw InputError{"threads", fmt::format("must be from 1 to {}", shards_max)};
    }
    std::vector<UdpSocket> sockets =
        UdpSocket::open_group(resolve(settings.listen).front(), settings.threads);
    address = sockets.front().local_address();
    const std::size_t wanted = settings.limits.receive_buffer_bytes;
    for (UdpSocket& socket : sockets) {
        receive_buffer_bytes = std::min(receive_buffer_bytes, socket.request_receive_buffer(wanted));
    }
    if (receive_buffer_bytes < wanted) {
        log->warning(
            "receive_buffer_refused",
            {{"asked", wanted},
             {"granted", receive_buffer_bytes},
             {"advice",
              fmt::format("inputs may be lost under load; run: sysctl -w net.core.rmem_max={}", wanted)}});
    }
    return sockets;
}

RoomObserver& Host::Parts::add_observer(std::size_t shard) {
    const auto publish = [this](const RaceRecord& record, const SavedReplay& replay) {
        const SharedResult result =
            results.add(record, settings.replays_are_drafts ? SavedReplay{{}, replay.error} : replay);
        if (settings.on_result) {
            settings.on_result(record, *result);
        }
    };
    const RecorderSettings recording{
        .witness = settings.gate.key,
        .tracks = settings.embed_tracks ? TrackStorage::embedded : TrackStorage::by_hash};
    RoomObserver& journal =
        *observers.emplace_back(std::make_unique<RoomJournal>(recording, *log, store, publish));
    std::unique_ptr<RoomObserver> game = settings.make_observer ? settings.make_observer(shard) : nullptr;
    if (!game) {
        return journal;
    }
    std::vector<RoomObserver*> both{&journal, game.get()};
    observers.push_back(std::move(game));
    return *observers.emplace_back(std::make_unique<ObserverGroup>(std::move(both)));
}

Host::Host(HostSettings settings, Log& log) : parts_{std::make_unique<Parts>(std::move(settings), log)} {
    Parts& parts = *parts_;
    std::vector<UdpSocket> sockets = parts.open_sockets();
    ShardSettings shard = parts.settings.shard;
    shard.name = parts.run_id;
    shard.count = parts.settings.threads;
    shard.date_ms = unix_time_ms;
    if (shard.quick_match) {
        supply_arenas(*shard.quick_match);
    }
    for (shard.index = 0; shard.index < shard.count; ++shard.index) {
        parts.shards.push_back(std::make_unique<ShardThread>(
            shard, std::move(sockets[1 + shard.index]), parts.settings.limits.shard_queue_max,
            static_cast<std::uint8_t>(std::min<std::size_t>(parts.settings.limits.stride_max, stride_max)),
            parts.budgets, parts.add_observer(shard.index), log));
    }
    parts.gate.emplace(parts.settings.gate, std::move(sockets.front()), parts.shards,
                       shard.quick_match ? shard.quick_match->seats : 1, parts.budgets.quick_seats, log);
}

Host::~Host() {
    stop();
}

const Address& Host::address() const {
    return parts_->address;
}

const PublicKey& Host::public_key() const {
    return parts_->settings.gate.key.public_key();
}

bool Host::needs_tokens() const {
    return parts_->settings.gate.token_key.has_value();
}

const std::string& Host::run_id() const {
    return parts_->run_id;
}

RoomStatus Host::create_room(RoomSpec spec) {
    if (!needs_tokens() && (!spec.host.empty() || !spec.lineup.empty())) {
        throw OperationError{
            OperationError::Code::open_server,
            "the server has no token key (`token_key`), so no player has an id for 'host' or 'lineup'"};
    }
    // Here, because it would hold up the shard's ticks.
    supply_arenas(spec);
    if (!spec.id.empty()) {
        return open_room_on(parts_->shard_of(spec.id), spec);
    }
    // An id decides its room's shard, so draw ids until one's shard takes the room or all have refused.
    std::set<const ShardThread*> tried;
    for (;;) {
        spec.id = to_hex(SecretRandom::system().bytes<12>());
        ShardThread& thread = parts_->shard_of(spec.id);
        if (!tried.insert(&thread).second) {
            continue;
        }
        try {
            return open_room_on(thread, spec);
        } catch (const OperationError& error) {
            if (error.code() != OperationError::Code::overloaded || tried.size() == parts_->shards.size()) {
                throw;
            }
        }
    }
}

std::vector<RoomStatus> Host::rooms() const {
    std::vector<RoomStatus> all;
    for (const auto& thread : parts_->shards) {
        std::ranges::move(
            ask_shard(*thread, [](Instant, Shard& shard, const UdpSocket&) { return shard.room_statuses(); }),
            std::back_inserter(all));
    }
    std::ranges::sort(all, {}, &RoomStatus::id);
    return all;
}

RoomStatus Host::room(const std::string& id) const {
    std::optional<RoomStatus> status =
        ask_shard(parts_->shard_of(id),
                  [id](Instant, Shard& shard, const UdpSocket&) { return shard.room_status(id); });
    if (!status) {
        throw no_such_room(id);
    }
    return *std::move(status);
}

void Host::close_room(const std::string& id) {
    if (!ask_shard(parts_->shard_of(id),
                   [id](Instant now, Shard& shard, const UdpSocket&) { return shard.close_room(now, id); })) {
        throw no_such_room(id);
    }
}

RoomStatus Host::start_race(const std::string& room) {
    return change_phase(
        parts_->shard_of(room), room,
        [room](Instant now, Shard& shard) { return shard.start_race(now, room); },
        "lobby with a player in it");
}

RoomStatus Host::end_race(const std::string& room) {
    return change_phase(
        parts_->shard_of(room), room, [room](Instant now, Shard& shard) { return shard.end_race(now, room); },
        "race running");
}

void Host::kick(const std::string& room, MemberId member) {
    if (!ask_shard(parts_->shard_of(room), [room, member](Instant now, Shard& shard, const UdpSocket&) {
            return shard.kick(now, room, member);
        })) {
        throw OperationError{OperationError::Code::not_found,
                             fmt::format("there is no member {} in a room '{}'", member, room)};
    }
}

std::string Host::issue_token(Token token) const {
    if (!needs_tokens()) {
        throw OperationError{OperationError::Code::open_server,
                             "the server has no token key (`token_key`), so players join without tokens"};
    }
    token.server = public_key();
    token.serial = SecretRandom::system().next();
    Result<std::string> text = mint_token(token, *parts_->settings.gate.token_key);
    if (!text) {
        throw OperationError{OperationError::Code::bad_request, text.problem().message};
    }
    if (!token.room.empty()) {
        static_cast<void>(room(token.room));
    }
    parts_->log->info("token_issued",
                      {{"room", token.room}, {"player_id", token.player}, {"seats", token.seats}});
    return *std::move(text);
}

const ResultShelf& Host::results() const {
    return parts_->results;
}

HostStatistics Host::statistics() const {
    parts_->require_running();
    const GateThread::Statistics gate = parts_->gate->statistics();
    HostStatistics all{
        .gate = gate.gate, .gate_socket = gate.socket, .receive_buffer_bytes = parts_->receive_buffer_bytes};
    for (const auto& thread : parts_->shards) {
        all.shards.push_back(ask_shard(*thread, [](Instant, Shard& shard, const UdpSocket& socket) {
            return ShardReport{shard.statistics(), shard.packet_statistics(), socket.statistics()};
        }));
        all.shards.back().load_percent = thread->load_percent();
    }
    return all;
}

std::uint64_t Host::disk_errors() const {
    return parts_->store.errors();
}

Occupancy Host::occupancy() const {
    return {parts_->budgets.rooms.taken(), parts_->settings.shard.limits.rooms_max,
            parts_->budgets.connections.taken(), std::ranges::all_of(parts_->shards, &ShardThread::is_full)};
}

bool Host::has_space() const {
    const Budgets& budgets = parts_->budgets;
    return !budgets.rooms.exhausted() && !budgets.races.exhausted() && !budgets.connections.exhausted() &&
           !occupancy().is_overloaded && !is_draining() && is_healthy();
}

void Host::drain() {
    parts_->draining = true;
    for (const auto& thread : parts_->shards) {
        thread->drain();
    }
}

bool Host::is_draining() const {
    return parts_->draining;
}

bool Host::is_healthy() const {
    const Instant oldest = real_time() - shard_silence_max;
    return !has_failed() && std::ranges::all_of(parts_->shards, [&](const auto& thread) {
        return thread->last_turn() >= oldest;
    });
}

bool Host::has_failed() const {
    return (parts_->gate && parts_->gate->has_failed()) ||
           std::ranges::any_of(parts_->shards, &ShardThread::has_failed);
}

bool Host::done() const {
    return has_failed() || parts_->budgets.all_races_done() ||
           std::ranges::all_of(parts_->shards, &ShardThread::is_drained);
}

void Host::stop() {
    parts_->gate.reset();
    parts_->shards.clear();
    parts_->store.finish();
}

}  // namespace kartstep
