#include <algorithm>
#include <cassert>

#include "codec/flat_table.hpp"
#include "net/messages.hpp"
#include "wire_generated.h"

// The part of messages.hpp that travels each tick.

namespace kartstep {
namespace {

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

}  // namespace kartstep
