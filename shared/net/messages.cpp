#include "net/messages.hpp"

#include "codec/flat_table.hpp"
#include "wire_generated.h"

namespace kartstep {
namespace {

/// Adds one message's table to a builder.
struct MessageWriter {
    using Root = flatbuffers::Offset<wire::Message>;

    flatbuffers::FlatBufferBuilder& builder;

    template <class Table>
    [[nodiscard]] Root root(flatbuffers::Offset<Table> body) const {
        return wire::CreateMessage(builder, wire::BodyTraits<Table>::enum_value, body.Union());
    }

    Root operator()(const message::Unknown&) const { return wire::CreateMessage(builder); }
    Root operator()(const message::Join& join) const {
        return root(wire::CreateJoin(builder, builder.CreateString(join.name), join.seats));
    }
    Root operator()(const message::Waiting& waiting) const {
        return root(wire::CreateWaiting(builder, waiting.seats_taken, waiting.seats_needed));
    }
    Root operator()(const message::Offer& offer) const {
        const auto setup = add_bytes(builder, offer.setup);
        return root(wire::CreateOffer(builder, setup, add_bytes(builder, offer.karts)));
    }
    Root operator()(const message::TrackRequest&) const { return root(wire::CreateTrackRequest(builder)); }
    Root operator()(const message::TrackFile& track) const {
        return root(wire::CreateTrackFile(builder, add_bytes(builder, track.baked)));
    }
    Root operator()(const message::Ready&) const { return root(wire::CreateReady(builder)); }
    Root operator()(const message::SnapshotRequest&) const {
        return root(wire::CreateSnapshotRequest(builder));
    }
    Root operator()(const message::Snapshot& snapshot) const {
        const auto state = add_bytes(builder, snapshot.state);
        return root(wire::CreateSnapshot(builder, state, add_bytes(builder, snapshot.last_row)));
    }
    Root operator()(const message::Outcome& outcome) const {
        return root(wire::CreateOutcome(builder, outcome.ticks, outcome.final_hash));
    }
};

Message read_message(const wire::Message& root) {
    if (const auto* const join = root.body_as_Join()) {
        return message::Join{field_string(join->name()), join->seats()};
    }
    if (const auto* const waiting = root.body_as_Waiting()) {
        return message::Waiting{waiting->seats_taken(), waiting->seats_needed()};
    }
    if (const auto* const offer = root.body_as_Offer()) {
        return message::Offer{field_bytes(offer->setup()), field_bytes(offer->karts())};
    }
    if (root.body_as_TrackRequest() != nullptr) {
        return message::TrackRequest{};
    }
    if (const auto* const track = root.body_as_TrackFile()) {
        return message::TrackFile{field_bytes(track->baked())};
    }
    if (root.body_as_Ready() != nullptr) {
        return message::Ready{};
    }
    if (root.body_as_SnapshotRequest() != nullptr) {
        return message::SnapshotRequest{};
    }
    if (const auto* const snapshot = root.body_as_Snapshot()) {
        return message::Snapshot{field_bytes(snapshot->state()), field_bytes(snapshot->last_row())};
    }
    if (const auto* const outcome = root.body_as_Outcome()) {
        return message::Outcome{outcome->ticks(), outcome->final_hash()};
    }
    return message::Unknown{};
}

}  // namespace

Bytes encode(const Up& up) {
    flatbuffers::FlatBufferBuilder builder;
    const wire::UpHeader header{up.rows_received, up.first_tick, up.tick_count};
    return finish_table(builder, wire::CreateUp(builder, &header, add_bytes(builder, up.inputs)));
}

std::optional<Up> decode_up(const Bytes& payload) {
    const auto* const up = verified_table<wire::Up>(payload);
    if (up == nullptr) {
        return std::nullopt;
    }
    const wire::UpHeader& header = *up->header();
    return Up{header.rows_received(), header.first_tick(), header.tick_count(), field_bytes(up->inputs())};
}

Bytes encode(const Down& down) {
    flatbuffers::FlatBufferBuilder builder;
    const wire::DownHeader header{down.first_tick, down.hash,      down.inputs_received,
                                  down.lead_ms,    down.row_count, down.loss};
    return finish_table(builder,
                        wire::CreateDown(builder, &header, add_bytes(builder, down.rows), down.clock_ahead));
}

std::optional<Down> decode_down(const Bytes& payload) {
    const auto* const down = verified_table<wire::Down>(payload);
    if (down == nullptr) {
        return std::nullopt;
    }
    const wire::DownHeader& header = *down->header();
    return Down{header.first_tick(), header.hash(), header.inputs_received(), header.lead_ms(),
                header.row_count(),  header.loss(), down->clock_ahead(),      field_bytes(down->rows())};
}

Bytes encode(const Message& message) {
    flatbuffers::FlatBufferBuilder builder;
    return finish_table(builder, std::visit(MessageWriter{builder}, message));
}

std::optional<Message> decode_message(const Bytes& bytes) {
    const auto* const root = verified_table<wire::Message>(bytes);
    return root != nullptr ? std::optional{read_message(*root)} : std::nullopt;
}

}  // namespace kartstep
