#pragma once

#include <optional>
#include <vector>

#include "codec/row_codec.hpp"
#include "net/row_history.hpp"

namespace kartstep {

/// Those of a datagram's rows that follow `known`, which may be none. Empty if the datagram is stale or
/// garbled, or starts beyond `known`, as it does when a snapshot has yet to come.
[[nodiscard]] inline std::optional<std::vector<Row>> fresh_rows(const Down& down, const RowHistory& known,
                                                                std::size_t kart_count) {
    if (down.first_tick < known.begin() || down.first_tick > known.end() ||
        down.first_tick + down.row_count < known.end()) {
        return std::nullopt;
    }
    Result<std::vector<Row>> rows =
        decode_rows(down.rows, down.row_count, kart_count, known.before(down.first_tick));
    if (!rows) {
        return std::nullopt;
    }
    std::vector<Row> fresh = *std::move(rows);
    fresh.erase(fresh.begin(), fresh.begin() + static_cast<std::ptrdiff_t>(known.end() - down.first_tick));
    return fresh;
}

}  // namespace kartstep
