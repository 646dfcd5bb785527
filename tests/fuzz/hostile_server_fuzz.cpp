// A client whose server holds the connection's keys and says anything. The input is a byte of settings and
// then steps, each an action, a length and that many bytes. Most actions send what an honest server would,
// with the changes that their bytes ask for, so that short inputs reach a running game.

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <vector>

#include "client/presenter.hpp"
#include "client/session.hpp"
#include "codec/row_codec.hpp"
#include "codec/snapshot_codec.hpp"
#include "handling/tuning_fields.hpp"
#include "import/game_source.hpp"
#include "net/connection.hpp"
#include "net/gate.hpp"
#include "race/rules.hpp"
#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "tests/fuzz/game_ring.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

using namespace std::chrono_literals;

enum class Move : std::uint8_t {
    welcome,
    lobby,
    offer,
    track,
    rows,
    snapshot,
    outcome,
    any_message,
    any_live,
    wait,
    count
};

constexpr NetworkPath client_path{.peer = {.ip = {127, 0, 0, 1}, .port = 1}};

/// Bytes past the end read as zero.
std::uint8_t next_byte(ByteView& bytes) {
    const std::uint8_t byte = bytes.empty() ? 0 : bytes.front();
    bytes = bytes.subspan(bytes.empty() ? 0 : 1);
    return byte;
}

std::size_t next_index(ByteView& bytes, std::size_t size) {
    const std::size_t low = next_byte(bytes);
    return (low + (std::size_t{next_byte(bytes)} << 8)) % size;
}

/// A count, and that many changes, each a position, a number and a power of two.
void change_values(std::vector<std::int64_t>& values, ByteView& bytes) {
    for (int left = next_byte(bytes) % 16; left > 0 && !values.empty(); --left) {
        // From the end, where a state has the game's fields.
        const std::size_t index = values.size() - 1 - next_index(bytes, values.size());
        const std::int64_t number = next_byte(bytes) - 128;
        values[index] = number * (std::int64_t{1} << next_byte(bytes) % 48);
    }
}

/// Each change is a position and a byte.
Bytes changed(Bytes message, ByteView changes) {
    while (changes.size() >= 3) {
        const std::size_t index = next_index(changes, message.size());
        message[index] = next_byte(changes);
    }
    return message;
}

ClientSettings client_settings(unsigned flags) {
    ClientSettings settings{.seats = static_cast<std::uint8_t>(flags % 3), .keep_trail = true};
    if ((flags & 4U) == 0) {
        settings.find_track = [](const Digest& hash) {
            return hash == game_ring().hash ? game_ring().track : nullptr;
        };
    }
    return settings;
}

class HostileServer {
public:
    explicit HostileServer(unsigned flags);

    void act(Move move, ByteView bytes);

private:
    void send(const Message& message, ByteView changes) {
        connection_->send_message(now_, changed(encode(message), changes));
    }
    void offer(ByteView bytes);
    void send_rows(ByteView bytes);
    void send_snapshot(ByteView bytes);
    void exchange();
    void play();

    Instant now_;
    std::uint8_t seats_;
    ClientSession client_;
    Presenter presenter_;
    Endpoint endpoint_{SecretRandom::seeded(3)};
    std::optional<Connection> connection_;
    RaceNumber number_ = 0;
    std::optional<Race> race_;  ///< As an honest server would run it, so that hashes can agree.
    RaceState state_;
    Row last_row_;
    int ticks_left_ = 400;  ///< Bounds the work that one input can ask for.
};

HostileServer::HostileServer(unsigned flags)
    : seats_{client_settings(flags).seats}, client_{now_, client_settings(flags), SecretRandom::seeded(2)} {
    static const ServerKey key{KeyBytes{1}};
    Gate gate{{key}, [](const Applicant&) { return std::size_t{0}; }, SecretRandom::seeded(1)};
    client_.handle_timeout(now_);
    while (const std::optional<Bytes> datagram = connection_ ? std::nullopt : client_.poll_datagram()) {
        gate.handle_datagram(now_, {}, {client_path.peer, *datagram});
        if (const std::optional<Admission> admission = gate.poll_admission()) {
            connection_.emplace(
                now_, admission->terms,
                ConnectionSettings{.incoming_bytes_max = client_message_bytes_max, .path = client_path},
                endpoint_);
        }
        client_.handle_datagram(now_, gate.poll_datagram().value().bytes);
        client_.handle_timeout(now_);
    }
    require(connection_.has_value(), "the handshake failed");
}

void HostileServer::offer(ByteView bytes) {
    static const std::array games{open_game("party"), open_game("balloons"), open_game("battle"),
                                  open_game("elimination"), Game{}};
    const std::uint8_t how = next_byte(bytes);
    Setup setup = test::setup_for(4);
    setup.track_hash = game_ring().hash;
    setup.countdown_ticks = 0;
    setup.secret_draws = (how & 1U) != 0;
    if ((how & 2U) != 0) {
        setup.vehicles.push_back({"other", default_tuning(how / 4U % Models::names.size())});
        setup.karts.front().vehicle = 1;
    }
    setup.game = games[next_byte(bytes) % games.size()];
    change_values(setup.game.values, bytes);
    const Bytes encoded = changed(encode_setup(setup), bytes);
    if (const Result<SetupAndInfo> decoded = decode_setup(encoded)) {
        if (Result<Race> race = Race::create(decoded->setup, game_ring().track)) {
            race_ = *std::move(race);
            state_ = initial_state(*race_);
            last_row_ = {};
        }
    }
    constexpr std::array<std::uint8_t, 2> karts{0, 3};
    send(message::Offer{.race = ++number_, .setup = encoded, .karts = ByteView{karts}.first(seats_)}, {});
}

void HostileServer::send_rows(ByteView bytes) {
    const std::uint32_t first = state_.tick;
    const int count = std::min(next_byte(bytes) % 32, ticks_left_);
    ticks_left_ -= count;
    const auto stick = static_cast<std::int8_t>(next_byte(bytes));
    const std::uint8_t buttons = next_byte(bytes);
    const std::uint8_t kind = next_byte(bytes);
    std::vector<Row> rows(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto held = static_cast<std::uint16_t>(i % 2 == 0 ? buttons : buttons & button::a);
        std::fill_n(rows[i].inputs.begin(), race_->kart_count(), Input{stick, stick, held});
    }
    if (!rows.empty() && kind != 0) {
        const auto value = static_cast<std::int16_t>(stick * buttons);
        rows.front().commands[rows.front().command_count++] = {
            static_cast<CommandKind>(kind % command_names.size()),
            static_cast<std::uint8_t>(kind / 64),
            {value, value, value},
            buttons};
    }
    const Bytes coded = encode_rows(rows, race_->kart_count(), last_row_);
    Events events;
    for (const Row& row : rows) {
        step(*race_, state_, row, events);
        last_row_ = row;
    }
    if (coded.size() <= coded_rows_bytes_max) {
        const Down down{.first_tick = first,
                        .hash = static_cast<std::uint32_t>(hash_state(*race_, state_)),
                        .inputs_received = state_.tick,
                        .lead_ms = stick,
                        .row_count = static_cast<std::uint8_t>(count),
                        .loss = buttons,
                        .clock_ahead = 1,
                        .rows = coded,
                        .race = race_tag(number_)};
        connection_->send_live(now_, changed(encode(down), bytes));
    }
    now_ += duration_of_ticks(count);
}

void HostileServer::send_snapshot(ByteView bytes) {
    std::vector<std::int64_t> values = flatten_state(*race_, state_);
    change_values(values, bytes);
    if (const Result<RaceState> forged = restore_state(*race_, values)) {
        state_ = *forged;
    }
    const Bytes state = encode_snapshot(*race_, state_);
    const Bytes row = encode_rows({&last_row_, 1}, race_->kart_count());
    send(message::Snapshot{.race = number_, .state = state, .last_row = row}, bytes);
}

void HostileServer::act(Move move, ByteView bytes) {
    if (move == Move::welcome) {
        const std::uint8_t how = next_byte(bytes);
        send(message::Welcome{.room = "room",
                              .member = 1,
                              .seat_secret = Bytes(seat_secret_bytes),
                              .strict = how % 2 == 1,
                              .spectator_delay_ticks = how / 2U},
             bytes);
    } else if (move == Move::lobby) {
        send(message::Lobby{.race = number_ + 1,
                            .track_name = "ring",
                            .laps = 1,
                            .vehicles = {"test"},
                            .seats = 2,
                            .members = {{.id = 1, .name = "one", .vehicles = Bytes(seats_)}}},
             bytes);
    } else if (move == Move::offer) {
        offer(bytes);
    } else if (move == Move::track) {
        static const Bytes baked = encode_track(game_ring().track->data());
        send(message::TrackFile{baked}, bytes);
    } else if (move == Move::rows && race_) {
        send_rows(bytes);
    } else if (move == Move::snapshot && race_) {
        send_snapshot(bytes);
    } else if (move == Move::outcome && race_) {
        send(message::Outcome{.race = number_,
                              .ticks = state_.tick,
                              .final_hash = hash_state(*race_, state_),
                              .stop_reason = state_.over() ? "" : "stopped",
                              .another_race = true},
             bytes);
    } else if (move == Move::any_message && !bytes.empty()) {
        connection_->send_message(now_, Bytes{bytes.begin(), bytes.end()});
    } else if (move == Move::any_live) {
        connection_->send_live(now_, bytes);
    } else {
        now_ += next_byte(bytes) * 20ms;
    }
    exchange();
    play();
}

/// Until every message has arrived, or the client has left.
void HostileServer::exchange() {
    for (int round = 0; round < 20 && !client_.closed(); ++round) {
        connection_->flush(now_);
        while (const std::optional<Datagram> datagram = endpoint_.outbox.take()) {
            client_.handle_datagram(now_, datagram->bytes);
        }
        client_.handle_timeout(now_);
        while (const std::optional<Bytes> datagram = client_.poll_datagram()) {
            require(datagram->size() <= datagram_bytes_max, "a datagram is too long");
            if (connection_of(*datagram) == connection_->id()) {
                static_cast<void>(connection_->handle_datagram(now_, *datagram, client_path));
            }
        }
        while (connection_->poll_message()) {
        }
        if (connection_->all_delivered()) {
            return;
        }
        now_ += Connection::flush_period;
    }
}

/// What a game does in a frame.
void HostileServer::play() {
    for (; ticks_left_ > 0 && client_.wants_input(now_); --ticks_left_) {
        Input input{.buttons = button::a};
        input.set(button::item, ticks_left_ % 2 == 0);
        require(client_.submit(now_, std::vector(client_.predictor()->karts().size(), input)),
                "an input that was wanted is refused");
    }
    while (client_.poll_notice()) {
    }
    presenter_.update(client_, now_);
    const Predictor* const predictor = client_.predictor();
    if (predictor == nullptr) {
        return;
    }
    const Race& race = predictor->race();
    const RaceState& state = predictor->predicted();
    std::vector<GameObject> objects;
    race.rules().list_objects(race, state, {}, objects);
    const std::size_t kinds = race.rules().kinds().size();
    require(objects.size() <= GameObject::count_max, "there are too many objects");
    require(std::ranges::all_of(objects, [&](const GameObject& object) { return object.kind < kinds; }),
            "an object is of no kind");
    for (const Standing& standing : standings(race, state)) {
        const KartView view = race.rules().view_of(race, state, standing.kart);
        require((!view.item || *view.item < kinds) && (!view.aura || *view.aura < kinds),
                "an item is of no kind");
        if (presenter_.has_race()) {
            static_cast<void>(presenter_.pose(standing.kart));
        }
    }
}

}  // namespace

void exercise(std::string_view input) {
    constexpr int steps_max = 48;
    ByteView bytes = bytes_of(input);
    HostileServer server{next_byte(bytes)};
    for (int steps = 0; steps < steps_max && !bytes.empty(); ++steps) {
        const auto move = static_cast<Move>(next_byte(bytes) % static_cast<int>(Move::count));
        const std::size_t length = next_byte(bytes);
        const ByteView operand = bytes.first(std::min(length, bytes.size()));
        bytes = bytes.subspan(operand.size());
        server.act(move, operand);
    }
}

}  // namespace kartstep::fuzz
