#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>

namespace kartstep {

/// Which of a peer's packets have come. Their counters have 64 bits, of which the low 32 travel.
class ReplayWindow {
public:
    static constexpr std::size_t size = 256;

    explicit ReplayWindow(std::uint64_t first) : newest_{first - 1} { seen_.set(); }

    /// The counter nearest to the newest that has these low bits.
    [[nodiscard]] std::uint64_t counter_of(std::uint32_t sequence) const {
        const auto ahead = static_cast<std::int32_t>(sequence - static_cast<std::uint32_t>(newest_));
        return newest_ + static_cast<std::uint64_t>(std::int64_t{ahead});
    }

    /// False also for one too old to tell.
    [[nodiscard]] bool is_fresh(std::uint64_t counter) const {
        return is_ahead(counter) || (newest_ - counter < size && !seen_[newest_ - counter]);
    }

    /// Only for a fresh counter whose packet is authentic: a forged one would push good ones out.
    void record(std::uint64_t counter) {
        if (is_ahead(counter)) {
            for (std::uint64_t shifts = std::min<std::uint64_t>(counter - newest_, size); shifts > 0;
                 --shifts) {
                seen_ <<= 1;
                // A plain mean until the span is full, or a new link would pass for a clean one for seconds.
                loss_span_ = std::min(loss_span_ + 1, loss_span_max);
                loss_ = (loss_ * (loss_span_ - 1) + (seen_[reordering_max] ? 0U : 65'535U)) / loss_span_;
            }
            newest_ = counter;
        }
        seen_.set(newest_ - counter);
    }

    [[nodiscard]] std::uint64_t newest() const { return newest_; }
    /// The recent share that never came, in 65,536ths.
    [[nodiscard]] std::uint32_t loss() const { return loss_; }

private:
    /// A packet counts as lost once this many later ones have overtaken it.
    static constexpr std::size_t reordering_max = 8;
    static constexpr std::uint32_t loss_span_max = 64;

    [[nodiscard]] bool is_ahead(std::uint64_t counter) const {
        return static_cast<std::int64_t>(counter - newest_) > 0;
    }

    std::uint64_t newest_;
    std::bitset<size> seen_;  ///< Bit i: the packet i before the newest has come.
    std::uint32_t loss_ = 0;
    std::uint32_t loss_span_ = 0;  ///< Packets that `loss_` is the average of.
};

}  // namespace kartstep
