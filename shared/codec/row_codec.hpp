#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "math/result.hpp"
#include "race/row.hpp"

// Rows as bits, each coded against the one before: a kart costs one bit while its input stays the same and
// about a byte while it steers. The bytes hold neither the number of rows nor the number of karts. A client's
// own inputs travel as rows of as many karts as it owns. docs/replays.md has the layout.

namespace kartstep {

/// The most that one row can take.
[[nodiscard]] constexpr std::size_t row_bytes_max(std::size_t kart_count) {
    constexpr std::size_t kart_bits_max = 43;
    constexpr std::size_t command_bits_max = 84;
    return (kart_count * kart_bits_max + Row::commands_max * command_bits_max + 1 + 7) / 8;
}

/// Packs as many rows as fit into a buffer, such as the rest of a datagram. It never allocates.
class RowPacker {
public:
    /// `previous` is the row before the first, and the reader must know it too. `kart_count` is at most
    /// `karts_max`.
    RowPacker(std::span<std::uint8_t> buffer, std::size_t kart_count, const Row& previous = {});

    /// False, with nothing changed, if the row does not fit.
    [[nodiscard]] bool add(const Row& row);

    [[nodiscard]] std::size_t row_count() const { return row_count_; }
    /// The filled part of the buffer.
    [[nodiscard]] ByteView bytes() const { return buffer_.first((bit_count_ + 7) / 8); }

private:
    std::span<std::uint8_t> buffer_;
    std::size_t kart_count_;
    Row previous_;
    std::size_t row_count_ = 0;
    std::size_t bit_count_ = 0;
};

/// What a `RowPacker` with enough room makes of the rows.
[[nodiscard]] Bytes encode_rows(std::span<const Row> rows, std::size_t kart_count, const Row& previous = {});

/// Safe on any bytes and any counts; every row takes at least a bit, which bounds the memory. The bytes must
/// hold exactly `row_count` rows.
[[nodiscard]] Result<std::vector<Row>> decode_rows(ByteView bytes, std::size_t row_count,
                                                   std::size_t kart_count, const Row& previous = {});

/// The same into rows of the caller's, without allocating. After a problem they hold nothing of use.
[[nodiscard]] std::optional<Problem> decode_rows_into(std::span<Row> rows, ByteView bytes,
                                                      std::size_t kart_count, const Row& previous = {});

}  // namespace kartstep
