// The packet path behind the encryption: four peers that hold their connections' keys say anything to a
// running server. The input is a byte of rules and then steps, each an action, a length and that many bytes.
// Some actions wrap their bytes in a well-formed message, so that short inputs reach a running race.

#include <algorithm>

#include "codec/row_codec.hpp"
#include "codec/track_codec.hpp"
#include "replay/verifier.hpp"
#include "server/examples/thunderbolt.hpp"
#include "server/recorder.hpp"
#include "server/server.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::fuzz {
namespace {

using namespace std::chrono_literals;

enum class Action : std::uint8_t {
    join,
    any_request,
    message,
    any_message,
    inputs,
    chunk,
    any_packet,
    acknowledge,
    wait,
    operate,
    count
};

/// Bytes past the end read as zero.
std::uint8_t take_byte(ByteView& bytes) {
    const std::uint8_t byte = bytes.empty() ? 0 : bytes.front();
    bytes = bytes.subspan(bytes.empty() ? 0 : 1);
    return byte;
}

const LoadedTrack& ring() {
    static const LoadedTrack track = test::must(load_track(test::ring_data()));
    return track;
}

ServerSettings settings_from(unsigned flags) {
    static const auto arena = std::make_shared<const Arena>(ring().track);
    Setup setup = test::setup_for(3);
    setup.track_hash = ring().hash;
    setup.countdown_ticks = 5;
    setup.time_limit_ticks = (flags & 1U) != 0 ? 20 : 200;
    setup.vehicles.push_back({.name = "other"});
    if ((flags & 64U) != 0) {
        setup.teams = 2;
        setup.karts = {{0, 0, 1}, {0, 1, 2}, {0, 2, 1}};
    }
    RoomSpec rules{.race = test::must(Race::create(setup, ring().track)),
                   .skills = std::vector(3, BotSkill::novice),
                   .arena = arena,
                   .seats = (flags & 2U) != 0 ? 2U : 1U,
                   .races = 2,
                   .strict = (flags & 4U) != 0,
                   .strict_timeout = 100ms,
                   .spectator_delay = (flags & 8U) != 0 ? 500ms : 0ms,
                   .ready_time = 1s,
                   .results_time = 100ms,
                   .idle_time = 1s};
    if ((flags & 16U) != 0) {
        rules.cup = {{rules.race, arena}, {rules.race, arena}};
        rules.vote = true;
        rules.races = (flags & 128U) != 0 ? 0 : 3;
    }
    if ((flags & 32U) != 0) {
        rules.takeover = true;
        rules.seats = 3;
        rules.gather_time = 100ms;
    }
    rules.host = "p";
    rules.lineup = {{"pp", setup.teams, 2}};
    const auto private_room = [rules](std::span<const std::string> options) {
        return options.size() < 2 ? Result{rules} : Result<RoomSpec>{Problem{"too many options"}};
    };
    return {.gate = {.key = ServerKey{KeyBytes{}}},
            .shard = {.quick_match = rules,
                      .limits = {.rooms_max = 2, .loading_time_max = 1s, .linger_time_max = 1s},
                      .private_room = private_room}};
}

struct Peer {
    ConnectionId id = 0;
    std::uint32_t next_counter = 0;
    std::uint32_t next_chunk = 0;
    std::uint32_t chunks_heard = 0;
    Down latest;  ///< Without its rows.
    message::Welcome welcome;
};

class Siege {
public:
    explicit Siege(unsigned flags) : server_{settings_from(flags), observers_, SecretRandom::seeded(1)} {}

    void act(Action action, Peer& peer, ByteView bytes);
    void check_the_end();

    std::array<Peer, 4> peers;

private:
    void admit(Peer& peer, Bytes request, std::optional<Token> token = {});
    void join(Peer& peer, ByteView bytes);
    void send(Peer& peer, PacketKind kind, ByteView payload, std::uint16_t port = 1);
    void send_message(Peer& peer, ByteView message);
    void send_inputs(Peer& peer, ByteView bytes);
    void wait(Duration duration, bool stalled);
    void operate(const Peer& peer, std::uint8_t what);
    void listen();

    RaceCollector collector_;
    examples::Thunderbolt game_;
    ObserverGroup observers_{{&collector_, &game_}};
    Server server_;
    Instant now_;
    Duration patience_ = 60s;  ///< Bounds the work that one input can ask for.
    std::uint64_t connections_ = 0;
};

void Siege::admit(Peer& peer, Bytes request, std::optional<Token> token) {
    peer = {.id = connection_id(0, ++connections_), .welcome = peer.welcome};
    server_.shard().admit(now_, {.applicant = {.peer = {.port = 1},
                                               .token = std::move(token),
                                               .request = std::move(request),
                                               .physics = {1, physics_version_latest}},
                                 .terms = {.id = peer.id}});
}

void Siege::join(Peer& peer, ByteView bytes) {
    const auto seats = static_cast<std::uint8_t>(take_byte(bytes) % 3);
    const std::uint8_t how = take_byte(bytes);
    message::Join join{.seats = seats};
    if ((how & 1U) != 0) {
        join.room = peer.welcome.room;
        join.seat_secret = peer.welcome.seat_secret;
    }
    if ((how & 4U) != 0) {
        join.opens_room = true;
        join.room_options = text_of(bytes);
    } else if ((how & 8U) != 0) {
        join.room = peers[how >> 4 & 3U].welcome.room;
    }
    const Token token{.seats = seats, .player = std::string(how >> 6, 'p')};
    admit(peer, encode(Message{join}), (how & 2U) != 0 ? std::optional{token} : std::nullopt);
}

void Siege::send(Peer& peer, PacketKind kind, ByteView payload, std::uint16_t port) {
    server_.handle_datagram(
        now_, {}, {{.port = port}, seal_packet(peer.id, peer.next_counter++, {.kind = kind}, payload, {})});
}

void Siege::send_message(Peer& peer, ByteView message) {
    send(peer, PacketKind::stream,
         encode(StreamPacket{peer.chunks_heard, 0, peer.next_chunk++, true, message}));
}

void Siege::send_inputs(Peer& peer, ByteView bytes) {
    const std::uint32_t known = peer.latest.first_tick + peer.latest.row_count;
    const std::uint32_t first =
        known + static_cast<std::uint32_t>(static_cast<std::int8_t>(take_byte(bytes)));
    const std::size_t seats = 1 + take_byte(bytes) % 2;
    std::vector<Row> rows;
    while (!bytes.empty()) {
        const auto stick = static_cast<std::int8_t>(take_byte(bytes));
        const Input input{stick, stick, static_cast<std::uint16_t>(take_byte(bytes) * 0x101)};
        rows.push_back({.inputs = {input, input}});
    }
    const Bytes inputs = encode_rows(rows, seats);
    if (inputs.size() <= coded_rows_bytes_max) {
        send(peer, PacketKind::live,
             encode(Up{known, first, static_cast<std::uint8_t>(rows.size()), inputs, peer.latest.race}));
    }
}

void Siege::wait(Duration duration, bool stalled) {
    const Instant end = now_ + std::min(duration, patience_);
    patience_ -= end - now_;
    for (int calls = 0; server_.next_deadline() <= end; ++calls) {
        require(calls < 10'000, "the server keeps naming a deadline and does nothing about it");
        now_ = stalled ? end : std::max(now_, server_.next_deadline());
        server_.handle_timeout(now_);
        listen();
    }
    now_ = end;
}

void Siege::operate(const Peer& peer, std::uint8_t what) {
    Shard& shard = server_.shard();
    if (what >= 128) {
        static_cast<void>(what % 2 == 0 ? shard.start_race(now_, peer.welcome.room)
                                        : shard.end_race(now_, peer.welcome.room));
    } else if (what % 4 == 0) {
        shard.kick(now_, peer.welcome.room, peer.welcome.member);
    } else if (what % 4 == 1) {
        shard.close_room(now_, peer.welcome.room);
    } else if (what % 4 == 2) {
        shard.drain(now_);
    }
    require(shard.room_statuses().size() == shard.statistics().rooms, "the rooms are miscounted");
}

Message message_from(ByteView bytes) {
    const std::uint8_t kind = take_byte(bytes);
    const RaceNumber race = take_byte(bytes);
    if (kind >= 128 && kind % 4 < 2) {
        return kind % 4 == 0 ? Message{message::StartRace{race}} : Message{message::EndRace{race}};
    }
    if (kind >= 128) {
        const std::uint8_t vote = take_byte(bytes);
        return message::Choose{race, {}, kind % 4 == 2, {bytes.begin(), bytes.end()}, vote};
    }
    switch (kind % 6) {
        case 0:
        case 1:
            return message::Choose{race, {bytes.begin(), bytes.end()}, kind % 6 == 0};
        case 2:
            return message::Loaded{race};
        case 3:
            return message::SnapshotRequest{race};
        case 4:
            return message::TrackRequest{};
        default:
            return message::Game{bytes};
    }
}

void Siege::act(Action action, Peer& peer, ByteView bytes) {
    ByteView rest = bytes;
    const std::uint8_t first = take_byte(rest);
    const std::uint8_t second = take_byte(rest);
    switch (action) {
        case Action::join:
            join(peer, bytes);
            break;
        case Action::any_request:
            admit(peer, {bytes.begin(), bytes.end()});
            break;
        case Action::message:
            send_message(peer, encode(message_from(bytes)));
            break;
        case Action::any_message:
            send_message(peer, bytes);
            break;
        case Action::inputs:
            send_inputs(peer, bytes);
            break;
        case Action::chunk:
            send(peer, PacketKind::stream,
                 encode(StreamPacket{peer.chunks_heard + second - 128, first * 0x0101'0101'0101'0101U,
                                     peer.next_chunk + first / 2U, first % 2 == 0, rest}));
            peer.next_chunk += first < 2 ? 1 : 0;
            break;
        case Action::any_packet:
            send(peer, static_cast<PacketKind>(first), rest, second);
            break;
        case Action::acknowledge:
            send(peer, PacketKind::stream, encode(StreamPacket{.received = peer.chunks_heard}));
            break;
        case Action::wait:
            wait(first * 20ms, second % 2 == 1);
            break;
        default:
            operate(peer, first);
    }
    listen();
}

void Siege::listen() {
    while (const std::optional<Datagram> datagram = server_.poll_datagram()) {
        require(datagram->bytes.size() <= datagram_bytes_max, "a datagram is too long");
        const auto peer = std::ranges::find(peers, connection_of(datagram->bytes), &Peer::id);
        if (peer == peers.end()) {
            continue;
        }
        const Packet packet = open_packet(datagram->bytes, sequence_of(datagram->bytes), {}).value();
        if (packet.envelope.kind == PacketKind::live) {
            peer->latest = decode_down(packet.payload).value();
            peer->latest.rows = {};
        } else if (packet.envelope.kind == PacketKind::stream) {
            const StreamPacket chunk = decode_stream(packet.payload).value();
            peer->chunks_heard += !chunk.data.empty() && chunk.index == peer->chunks_heard ? 1U : 0U;
            if (!chunk.data.empty() && chunk.index == 0) {
                peer->welcome = std::get<message::Welcome>(
                    decode_message({chunk.data.begin(), chunk.data.end()}).value());
            }
        }
    }
}

void Siege::check_the_end() {
    server_.shard().shut_down(now_);
    const ShardStatistics& statistics = server_.shard().statistics();
    require(statistics.rooms + statistics.races_running + statistics.players + statistics.spectators == 0,
            "something outlived the server");
    require(statistics.races_started == collector_.races().size(), "a race went unrecorded");
    for (const auto& [record, replay] : collector_.races()) {
        const Verification verification = verify_replay(replay, [](const Digest&) { return Result{ring()}; });
        require(verification.simulated && verification.simulated->state == record->state,
                "a replay does not reproduce its race");
        require(verification.takeovers == record->takeovers, "a replay has other takeovers than its race");
    }
}

}  // namespace

void exercise(std::string_view input) {
    ByteView bytes = bytes_of(input);
    Siege siege{take_byte(bytes)};
    while (!bytes.empty()) {
        const std::uint8_t step = take_byte(bytes);
        const std::size_t length = take_byte(bytes);
        const ByteView operand = bytes.first(std::min(length, bytes.size()));
        bytes = bytes.subspan(operand.size());
        siege.act(static_cast<Action>(step % 16 % static_cast<int>(Action::count)),
                  siege.peers[step / 16 % 4], operand);
    }
    siege.check_the_end();
}

}  // namespace kartstep::fuzz
