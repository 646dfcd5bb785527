#include "net/messages.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "codec/flat_table.hpp"
#include "wire_generated.h"

namespace kartstep {
namespace {

/// Adds one message's table to a builder. Its parts are named first, so that they are laid out in one order
/// by every compiler.
struct MessageWriter {
    using Root = flatbuffers::Offset<wire::Message>;

    flatbuffers::FlatBufferBuilder& builder;

    template <class Table>
    [[nodiscard]] Root root(flatbuffers::Offset<Table> body) const {
        return wire::CreateMessage(builder, wire::BodyTraits<Table>::enum_value, body.Union());
    }

    Root operator()(const message::Unknown&) const { return wire::CreateMessage(builder); }
    Root operator()(const message::Join& join) const {
        const auto name = builder.CreateString(join.name);
        const auto room = builder.CreateString(join.room);
        const auto secret = add_bytes(builder, join.seat_secret);
        return root(wire::CreateJoin(builder, name, join.seats, room, secret, add_bytes(builder, join.data)));
    }
    Root operator()(const message::Welcome& welcome) const {
        const auto room = builder.CreateString(welcome.room);
        return root(wire::CreateWelcome(builder, room, welcome.member,
                                        add_bytes(builder, welcome.seat_secret), welcome.strict,
                                        welcome.spectator_delay_ticks));
    }
    Root operator()(const message::Lobby& lobby) const {
        std::vector<flatbuffers::Offset<wire::LobbyMember>> tables;
        for (const message::LobbyMember& member : lobby.members) {
            const auto name = builder.CreateString(member.name);
            const auto vehicles = add_bytes(builder, member.vehicles);
            tables.push_back(wire::CreateLobbyMember(builder, member.id, name, vehicles, member.ready,
                                                     member.connected, add_bytes(builder, member.data)));
        }
        const auto members = builder.CreateVector(tables);
        const auto track_name = builder.CreateString(lobby.track_name);
        const auto vehicles = builder.CreateVectorOfStrings(lobby.vehicles);
        constexpr std::uint32_t wait_max = std::numeric_limits<std::int32_t>::max();
        const auto wait =
            lobby.starts_in_ms ? static_cast<std::int32_t>(std::min(*lobby.starts_in_ms, wait_max)) : -1;
        return root(wire::CreateLobby(builder, lobby.race, track_name, lobby.laps, vehicles, lobby.seats,
                                      members, wait, add_bytes(builder, lobby.track_hash)));
    }
    Root operator()(const message::Choose& choose) const {
        return root(
            wire::CreateChoose(builder, choose.race, add_bytes(builder, choose.vehicles), choose.ready));
    }
    Root operator()(const message::Offer& offer) const {
        const auto setup = add_bytes(builder, offer.setup);
        return root(wire::CreateOffer(builder, offer.race, setup, add_bytes(builder, offer.karts),
                                      offer.seed_is_fixed));
    }
    Root operator()(const message::TrackRequest&) const { return root(wire::CreateTrackRequest(builder)); }
    Root operator()(const message::TrackFile& track) const {
        return root(wire::CreateTrackFile(builder, add_bytes(builder, track.baked)));
    }
    Root operator()(const message::Loaded& loaded) const {
        return root(wire::CreateLoaded(builder, loaded.race));
    }
    Root operator()(const message::SnapshotRequest& request) const {
        return root(wire::CreateSnapshotRequest(builder, request.race));
    }
    Root operator()(const message::Snapshot& snapshot) const {
        const auto state = add_bytes(builder, snapshot.state);
        return root(
            wire::CreateSnapshot(builder, snapshot.race, state, add_bytes(builder, snapshot.last_row)));
    }
    Root operator()(const message::Outcome& outcome) const {
        return root(wire::CreateOutcome(builder, outcome.race, outcome.ticks, outcome.final_hash,
                                        builder.CreateString(outcome.stop_reason), outcome.another_race));
    }
    Root operator()(const message::Game& game) const {
        return root(wire::CreateGame(builder, add_bytes(builder, game.data)));
    }
};

Bytes copied_field(const flatbuffers::Vector<std::uint8_t>* field) {
    const ByteView bytes = field_bytes(field);
    return {bytes.begin(), bytes.end()};
}

/// The entries of a list may all point at one long string, so sizes are checked before anything is copied.
std::optional<Message> read_lobby(const wire::Lobby& table) {
    const auto size = [](const auto* field) -> std::size_t { return field != nullptr ? field->size() : 0; };
    message::Lobby lobby{.race = table.race(), .laps = table.laps(), .seats = table.seats()};
    if (size(table.vehicles()) > vehicles_max || size(table.members()) > karts_max ||
        size(table.track_hash()) != lobby.track_hash.size()) {
        return std::nullopt;
    }
    lobby.track_name = field_string(table.track_name());
    std::ranges::copy(field_bytes(table.track_hash()), lobby.track_hash.begin());
    if (table.starts_in_ms() >= 0) {
        lobby.starts_in_ms = static_cast<std::uint32_t>(table.starts_in_ms());
    }
    for (flatbuffers::uoffset_t i = 0; i < size(table.vehicles()); ++i) {
        if (size(table.vehicles()->Get(i)) > name_bytes_max) {
            return std::nullopt;
        }
        lobby.vehicles.push_back(field_string(table.vehicles()->Get(i)));
    }
    const auto is_allowed = [&](std::size_t vehicle) { return vehicle < lobby.vehicles.size(); };
    for (flatbuffers::uoffset_t i = 0; i < size(table.members()); ++i) {
        const wire::LobbyMember& member = *table.members()->Get(i);
        if (size(member.name()) > name_bytes_max || size(member.data()) > player_data_bytes_max ||
            size(member.vehicles()) > seats_max ||
            !std::ranges::all_of(field_bytes(member.vehicles()), is_allowed)) {
            return std::nullopt;
        }
        lobby.members.push_back({member.id(), field_string(member.name()), copied_field(member.vehicles()),
                                 member.ready(), member.connected(), copied_field(member.data())});
    }
    return lobby;
}

std::optional<Message> read_message(const wire::Message& root) {
    if (const auto* const join = root.body_as_Join()) {
        return message::Join{field_string(join->name()), join->seats(), field_string(join->room()),
                             copied_field(join->seat_secret()), copied_field(join->data())};
    }
    if (const auto* const welcome = root.body_as_Welcome()) {
        return message::Welcome{field_string(welcome->room()), welcome->member(),
                                copied_field(welcome->seat_secret()), welcome->strict(),
                                welcome->spectator_delay_ticks()};
    }
    if (const auto* const lobby = root.body_as_Lobby()) {
        return read_lobby(*lobby);
    }
    if (const auto* const choose = root.body_as_Choose()) {
        return message::Choose{choose->race(), copied_field(choose->vehicles()), choose->ready()};
    }
    if (const auto* const offer = root.body_as_Offer()) {
        return message::Offer{offer->race(), field_bytes(offer->setup()), field_bytes(offer->karts()),
                              offer->seed_is_fixed()};
    }
    if (root.body_as_TrackRequest() != nullptr) {
        return message::TrackRequest{};
    }
    if (const auto* const track = root.body_as_TrackFile()) {
        return message::TrackFile{field_bytes(track->baked())};
    }
    if (const auto* const loaded = root.body_as_Loaded()) {
        return message::Loaded{loaded->race()};
    }
    if (const auto* const request = root.body_as_SnapshotRequest()) {
        return message::SnapshotRequest{request->race()};
    }
    if (const auto* const snapshot = root.body_as_Snapshot()) {
        return message::Snapshot{snapshot->race(), field_bytes(snapshot->state()),
                                 field_bytes(snapshot->last_row())};
    }
    if (const auto* const outcome = root.body_as_Outcome()) {
        return message::Outcome{outcome->race(), outcome->ticks(), outcome->final_hash(),
                                field_string(outcome->stop_reason()), outcome->another_race()};
    }
    if (const auto* const game = root.body_as_Game()) {
        return message::Game{field_bytes(game->data())};
    }
    return message::Unknown{};
}

/// A builder whose only memory is a `LiveBuffer`, which no live payload outgrows.
class LiveBuilder final : flatbuffers::Allocator {
public:
    explicit LiveBuilder(LiveBuffer& buffer) : buffer_{&buffer} {}

    template <class Table>
    [[nodiscard]] ByteView finish(flatbuffers::Offset<Table> root) {
        builder.Finish(root);
        return {builder.GetBufferPointer(), builder.GetSize()};
    }

    flatbuffers::FlatBufferBuilder builder{sizeof(LiveBuffer), this};

private:
    std::uint8_t* allocate([[maybe_unused]] std::size_t size) override {
        assert(size == buffer_->bytes.size());
        return buffer_->bytes.data();
    }
    void deallocate(std::uint8_t* /*bytes*/, std::size_t /*size*/) override {}

    LiveBuffer* buffer_;
};

/// A live payload's root, read from an aligned copy, since the payload may lie anywhere in a datagram.
template <class Table>
class LiveTable {
public:
    explicit LiveTable(ByteView payload) : payload_{payload} {
        if (payload.size() >= 2 * sizeof(flatbuffers::uoffset_t) && payload.size() <= payload_bytes_max) {
            std::ranges::copy(payload, copy_.bytes.begin());
            flatbuffers::Verifier verifier{copy_.bytes.data(), payload.size()};
            if (verifier.VerifyBuffer<Table>(nullptr)) {
                root_ = flatbuffers::GetRoot<Table>(copy_.bytes.data());
            }
        }
    }

    explicit operator bool() const { return root_ != nullptr; }
    const Table* operator->() const { return root_; }

    /// The field's bytes where they are in the payload.
    [[nodiscard]] ByteView view(const flatbuffers::Vector<std::uint8_t>* field) const {
        return field != nullptr
                   ? payload_.subspan(static_cast<std::size_t>(field->data() - copy_.bytes.data()),
                                      field->size())
                   : ByteView{};
    }

private:
    ByteView payload_;
    LiveBuffer copy_;
    const Table* root_ = nullptr;
};

template <class Live>
Bytes live_bytes(const Live& live) {
    LiveBuffer buffer;
    const ByteView bytes = encode(live, buffer);
    return {bytes.begin(), bytes.end()};
}

}  // namespace

bool is_room_id(std::string_view text) {
    return !text.empty() && text.size() <= room_id_bytes_max && std::ranges::all_of(text, [](char c) {
        return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
               c == '-';
    });
}

ByteView encode(const Up& up, LiveBuffer& buffer) {
    assert(up.inputs.size() <= payload_bytes_max);
    LiveBuilder live{buffer};
    const wire::UpHeader header{up.rows_received, up.first_tick, up.tick_count, up.race, up.rollback_depth};
    return live.finish(wire::CreateUp(live.builder, &header, add_bytes(live.builder, up.inputs)));
}

Bytes encode(const Up& up) {
    return live_bytes(up);
}

std::optional<Up> decode_up(ByteView payload) {
    const LiveTable<wire::Up> up{payload};
    if (!up) {
        return std::nullopt;
    }
    const wire::UpHeader& header = *up->header();
    return Up{header.rows_received(), header.first_tick(), header.tick_count(),
              up.view(up->inputs()),  header.race(),       header.rollback_depth()};
}

ByteView encode(const Down& down, LiveBuffer& buffer) {
    assert(down.rows.size() <= payload_bytes_max);
    LiveBuilder live{buffer};
    const wire::DownHeader header{down.first_tick, down.hash,      down.inputs_received,
                                  down.lead_ms,    down.row_count, down.loss};
    return live.finish(wire::CreateDown(live.builder, &header, add_bytes(live.builder, down.rows),
                                        down.clock_ahead, down.race, down.stride));
}

Bytes encode(const Down& down) {
    return live_bytes(down);
}

std::optional<Down> decode_down(ByteView payload) {
    const LiveTable<wire::Down> down{payload};
    if (!down) {
        return std::nullopt;
    }
    const wire::DownHeader& header = *down->header();
    return Down{header.first_tick(),
                header.hash(),
                header.inputs_received(),
                header.lead_ms(),
                header.row_count(),
                header.loss(),
                down->clock_ahead(),
                down.view(down->rows()),
                down->race(),
                std::clamp<std::uint8_t>(down->stride(), 1, stride_max)};
}

Bytes encode(const Message& message) {
    flatbuffers::FlatBufferBuilder builder;
    return finish_table(builder, std::visit(MessageWriter{builder}, message));
}

std::optional<Message> decode_message(const Bytes& bytes) {
    const auto* const root = verified_table<wire::Message>(bytes);
    return root != nullptr ? read_message(*root) : std::nullopt;
}

}  // namespace kartstep
