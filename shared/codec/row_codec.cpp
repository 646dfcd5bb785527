#include "codec/row_codec.hpp"

#include <algorithm>
#include <cassert>
#include <cstdlib>

namespace kartstep {
namespace {

/// Fills each byte from its lowest bit. Bits past the end of the buffer are counted but not stored.
class BitWriter {
public:
    BitWriter(std::span<std::uint8_t> buffer, std::size_t position) : buffer_{buffer}, position_{position} {}

    /// The low `count` bits of `value`, at most 16. The rest of the last byte is left zero.
    void write(unsigned value, std::size_t count) {
        const std::size_t used = position_ % 8;
        unsigned bits = (value & ((1U << count) - 1)) << used;
        std::size_t byte = position_ / 8;
        position_ += count;
        if (byte < buffer_.size()) {
            bits |= used == 0 ? 0 : buffer_[byte] & ((1U << used) - 1);
        }
        for (; byte < std::min((position_ + 7) / 8, buffer_.size()); ++byte, bits >>= 8) {
            buffer_[byte] = static_cast<std::uint8_t>(bits);
        }
    }

    /// Returns `set`, so that what a flag announces can follow in an `if`.
    bool flag(bool set) {
        write(set ? 1 : 0, 1);
        return set;
    }

    [[nodiscard]] std::size_t position() const { return position_; }

private:
    std::span<std::uint8_t> buffer_;
    std::size_t position_;
};

/// Bits past the end read as zero, and are counted.
class BitReader {
public:
    explicit BitReader(ByteView bytes) : bytes_{bytes} {}

    /// At most 16.
    unsigned read(std::size_t count) {
        const std::size_t first = position_ / 8;
        unsigned bits = 0;
        for (std::size_t byte = first; byte < std::min((position_ + count + 7) / 8, bytes_.size()); ++byte) {
            bits |= unsigned{bytes_[byte]} << (8 * (byte - first));
        }
        bits >>= position_ % 8;
        position_ += count;
        return bits & ((1U << count) - 1);
    }

    bool flag() { return read(1) != 0; }

    [[nodiscard]] bool overran() const { return position_ > 8 * bytes_.size(); }
    [[nodiscard]] std::size_t bits_left() const { return 8 * bytes_.size() - position_; }

private:
    ByteView bytes_;
    std::size_t position_ = 0;
};

// An axis that moves by up to 4 takes 5 bits, by up to 20 takes 8, and otherwise 11.
constexpr int nudge_max = 4;
constexpr int sweep_max = 20;
constexpr unsigned source_count = 3;
constexpr std::size_t command_kind_bits = 4;
/// In place of a kind: a duration follows, and then the kind. Physics 1's commands never need that.
constexpr unsigned timed_command = (1U << command_kind_bits) - 1;
static_assert(physics_latest.command_kinds <= timed_command);

void write_axis(BitWriter& out, std::int8_t from, std::int8_t to) {
    const int distance = std::abs(to - from);
    if (!out.flag(distance != 0)) {
        return;
    }
    if (!out.flag(distance > nudge_max)) {
        out.write(static_cast<unsigned>(distance - 1), 2);
        out.flag(to < from);
    } else if (!out.flag(distance > sweep_max)) {
        out.write(static_cast<unsigned>(distance - nudge_max - 1), 4);
        out.flag(to < from);
    } else {
        out.write(static_cast<std::uint8_t>(to), 8);
    }
}

std::int8_t read_axis(BitReader& in, std::int8_t from) {
    if (!in.flag()) {
        return from;
    }
    int distance = 0;
    if (!in.flag()) {
        distance = static_cast<int>(in.read(2)) + 1;
    } else if (!in.flag()) {
        distance = static_cast<int>(in.read(4)) + nudge_max + 1;
    } else {
        return static_cast<std::int8_t>(in.read(8));
    }
    return static_cast<std::int8_t>(in.flag() ? from - distance : from + distance);
}

/// Buttons are coded as toggles, in groups by how often they change: A, then B and R, then the other 13.
void write_kart(BitWriter& out, const Row& previous, const Row& row, std::size_t kart) {
    const Input from = previous.inputs[kart];
    const Input to = row.inputs[kart];
    const unsigned source_step = (static_cast<unsigned>(row.sources[kart]) + source_count -
                                  static_cast<unsigned>(previous.sources[kart])) %
                                 source_count;
    if (!out.flag(to != from || source_step != 0)) {
        return;
    }
    const auto toggles = static_cast<unsigned>(from.buttons ^ to.buttons);
    write_axis(out, from.x, to.x);
    write_axis(out, from.y, to.y);
    out.write(toggles, 1);
    if (!out.flag(toggles >> 1 != 0 || source_step != 0)) {
        return;
    }
    out.write(toggles >> 1, 2);
    if (out.flag(toggles >> 3 != 0)) {
        out.write(toggles >> 3, 13);
    }
    if (out.flag(source_step != 0)) {
        out.write(source_step - 1, 1);
    }
}

void read_kart(BitReader& in, Input& input, InputSource& source) {
    if (!in.flag()) {
        return;
    }
    input.x = read_axis(in, input.x);
    input.y = read_axis(in, input.y);
    unsigned toggles = in.read(1);
    if (in.flag()) {
        toggles |= in.read(2) << 1;
        toggles |= in.flag() ? in.read(13) << 3 : 0;
        const unsigned source_step = in.flag() ? in.read(1) + 1 : 0;
        source = static_cast<InputSource>((static_cast<unsigned>(source) + source_step) % source_count);
    }
    input.buttons = static_cast<std::uint16_t>(input.buttons ^ toggles);
}

void write_commands(BitWriter& out, const Row& row) {
    const std::size_t count = std::min<std::size_t>(row.command_count, Row::commands_max);
    for (std::size_t i = 0; out.flag(i < count); ++i) {
        if (row.commands[i].ticks != 0) {
            out.write(timed_command, command_kind_bits);
            out.write(row.commands[i].ticks, 16);
        }
        out.write(static_cast<unsigned>(row.commands[i].kind), command_kind_bits);
        out.write(row.commands[i].kart, 8);
        for (const std::int16_t value : row.commands[i].values) {
            if (out.flag(value != 0)) {
                out.write(static_cast<std::uint16_t>(value), 16);
            }
        }
    }
}

std::optional<Problem> read_commands(BitReader& in, Row& row) {
    while (in.flag()) {
        if (row.command_count == Row::commands_max) {
            return Problem{"a row has too many commands"};
        }
        Command& command = row.commands[row.command_count++];
        unsigned kind = in.read(command_kind_bits);
        const bool timed = kind == timed_command;
        if (timed) {
            command.ticks = static_cast<std::uint16_t>(in.read(16));
            kind = in.read(command_kind_bits);
        }
        command.kind = static_cast<CommandKind>(kind);
        if (!has_command(physics_latest, command) || (timed && command.ticks == 0)) {
            return Problem{"a row has an unknown command"};
        }
        command.kart = static_cast<std::uint8_t>(in.read(8));
        for (std::int16_t& value : command.values) {
            value = static_cast<std::int16_t>(in.flag() ? in.read(16) : 0);
        }
    }
    return std::nullopt;
}

}  // namespace

RowPacker::RowPacker(std::span<std::uint8_t> buffer, std::size_t kart_count, const Row& previous)
    : buffer_{buffer}, kart_count_{kart_count}, previous_{previous} {
    assert(kart_count <= karts_max);
}

bool RowPacker::add(const Row& row) {
    BitWriter out{buffer_, bit_count_};
    for (std::size_t kart = 0; kart < kart_count_; ++kart) {
        write_kart(out, previous_, row, kart);
    }
    write_commands(out, row);
    if (out.position() > 8 * buffer_.size()) {
        // Clears what the attempt left in the last byte's padding.
        BitWriter{buffer_, bit_count_}.write(0, 0);
        return false;
    }
    bit_count_ = out.position();
    previous_ = row;
    ++row_count_;
    return true;
}

Bytes encode_rows(std::span<const Row> rows, std::size_t kart_count, const Row& previous) {
    Bytes bytes(rows.size() * row_bytes_max(kart_count));
    RowPacker packer{bytes, kart_count, previous};
    for (const Row& row : rows) {
        [[maybe_unused]] const bool fitted = packer.add(row);
        assert(fitted);
    }
    bytes.resize(packer.bytes().size());
    return bytes;
}

Result<std::vector<Row>> decode_rows(ByteView bytes, std::size_t row_count, std::size_t kart_count,
                                     const Row& previous) {
    if (kart_count > karts_max || row_count > 8 * bytes.size() / (kart_count + 1)) {
        return Problem{"there are more rows or karts than the bytes can hold"};
    }
    std::vector<Row> rows(row_count);
    if (std::optional<Problem> problem = decode_rows_into(rows, bytes, kart_count, previous)) {
        return *std::move(problem);
    }
    return rows;
}

std::optional<Problem> decode_rows_into(std::span<Row> rows, ByteView bytes, std::size_t kart_count,
                                        const Row& previous) {
    if (kart_count > karts_max) {
        return Problem{"there are more karts than a race can have"};
    }
    BitReader in{bytes};
    const Row* before = &previous;
    for (Row& row : rows) {
        row = {};
        for (std::size_t kart = 0; kart < kart_count; ++kart) {
            row.inputs[kart] = before->inputs[kart];
            row.sources[kart] = before->sources[kart];
            read_kart(in, row.inputs[kart], row.sources[kart]);
        }
        if (std::optional<Problem> problem = read_commands(in, row)) {
            return problem;
        }
        before = &row;
    }
    if (in.overran()) {
        return Problem{"the rows are cut short"};
    }
    if (in.bits_left() >= 8 || in.read(in.bits_left()) != 0) {
        return Problem{"something follows the last row"};
    }
    return std::nullopt;
}

}  // namespace kartstep
