#pragma once

#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace kartstep {

/// Values by id, in one array, so that a lookup costs one cache miss where `std::unordered_map` has three.
/// Ids are not 0, and must not be a stranger's choice, who could make them collide. A change moves values.
template <class Value>
class IdMap {
public:
    /// Null if there is none, as for 0.
    [[nodiscard]] Value* find(std::uint64_t id) {
        Cell& cell = cells_[place_of(id)];
        return cell.id != 0 ? &cell.value : nullptr;
    }

    void set(std::uint64_t id, Value value) {
        assert(id != 0);
        if (2 * size_ >= cells_.size()) {
            for (Cell& old : std::exchange(cells_, std::vector<Cell>(2 * cells_.size()))) {
                cells_[place_of(old.id)] = std::move(old);
            }
        }
        Cell& cell = cells_[place_of(id)];
        size_ += cell.id == 0 ? 1 : 0;
        cell = {id, std::move(value)};
    }

    void erase(std::uint64_t id) {
        std::size_t hole = place_of(id);
        size_ -= cells_[hole].id != 0 ? 1 : 0;
        // A search ends at an empty cell, so those whose search passes the hole move into it.
        for (std::size_t next = wrapped(hole + 1); cells_[next].id != 0; next = wrapped(next + 1)) {
            if (wrapped(next - home_of(cells_[next].id)) >= wrapped(next - hole)) {
                cells_[hole] = std::move(cells_[next]);
                hole = next;
            }
        }
        cells_[hole] = {};
    }

    [[nodiscard]] std::size_t size() const { return size_; }

private:
    struct Cell {
        std::uint64_t id = 0;
        Value value{};
    };

    [[nodiscard]] std::size_t wrapped(std::size_t index) const { return index & (cells_.size() - 1); }
    /// Steps of the golden ratio spread a run of ids evenly.
    [[nodiscard]] std::size_t home_of(std::uint64_t id) const {
        return static_cast<std::size_t>(id * 0x9e37'79b9'7f4a'7c15U >>
                                        (64 - std::countr_zero(cells_.size())));
    }
    /// The cell that has the id, or else the empty one where it would go.
    [[nodiscard]] std::size_t place_of(std::uint64_t id) const {
        std::size_t index = home_of(id);
        while (cells_[index].id != id && cells_[index].id != 0) {
            index = wrapped(index + 1);
        }
        return index;
    }

    std::vector<Cell> cells_ = std::vector<Cell>(16);  ///< A power of two, at most half of them in use.
    std::size_t size_ = 0;
};

}  // namespace kartstep
