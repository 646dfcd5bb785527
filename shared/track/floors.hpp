#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "track/cell_index.hpp"
#include "track/facet.hpp"
#include "track/work.hpp"

namespace kartstep {

/// What lies straight below and above a point.
struct Column {
    /// Stands for a height where there is nothing, so that comparisons need no special case.
    static constexpr Fixed nothing = 1000000_fx;

    Fixed floor = -nothing;      ///< Height of the nearest floor at or below the point.
    Fixed ceiling = nothing;     ///< Height of the nearest one above it.
    std::uint16_t material = 0;  ///< The floor's. Of floors at the same height, the earliest triangle's.

    [[nodiscard]] constexpr bool has_floor() const { return floor != -nothing; }
};

/// Where a search for the floor may start. Every value gives the same answer, only more or less quickly, so
/// all hints count as equal, and none is hashed or stored.
struct FloorHint {
    std::uint32_t floor = 0;

    friend constexpr bool operator==(FloorHint /*a*/, FloorHint /*b*/) { return true; }
};

/// The triangles that karts drive on. Tests are exact, so a mesh that shares its edges has no cracks.
class Floors {
    struct Floor;

public:
    /// Empty if `CellIndex` refuses them, or `work` passes its limit.
    [[nodiscard]] static std::optional<Floors> build(std::span<const Facet> facets, Work& work);
    [[nodiscard]] static std::optional<Floors> build(std::span<const Facet> facets) {
        Work uncounted;
        return build(facets, uncounted);
    }

    /// `point` must be within ±32 km.
    [[nodiscard]] Column probe(Vec3 point, Work& work) const;
    [[nodiscard]] Column probe(Vec3 point) const {
        Work uncounted;
        return probe(point, uncounted);
    }

    /// Starts to bring what probing these places will read into the cache.
    void fetch(const std::array<Point, 6>& places) const;

    /// Probes points that are close to the ground and to each other, as a kart's are, by walking from
    /// one triangle to the next instead of asking the index. A walk is short, so only asking counts as work.
    class Cursor {
    public:
        /// Metres above a point beyond which it may miss a ceiling. All else is as `Floors::probe` has it.
        static constexpr Fixed ceiling_reach = 1.6_fx;

        Cursor(const Floors& floors, Work& work, FloorHint hint = {}) : floors_{floors}, work_{work} {
            if (hint.floor < floors.floors_.size() && floors.floors_[hint.floor].open) {
                last_ = &floors.floors_[hint.floor];
            }
        }

        [[nodiscard]] bool can_walk() const { return last_ != nullptr; }

        /// For the next cursor that starts near here.
        [[nodiscard]] FloorHint hint() const {
            return {last_ != nullptr ? static_cast<std::uint32_t>(last_ - floors_.floors_.data()) : none};
        }

        /// `point` must be within 1 km of the world.
        [[nodiscard]] Column probe(Vec3 point) {
            return probe(Point::steps(point.x), point.y, Point::steps(point.z));
        }

        /// With X and Z in steps.
        [[nodiscard]] Column probe(std::int32_t x, Fixed y, std::int32_t z) {
            for (int hops = 0; last_ != nullptr && hops <= hops_max; ++hops) {
                const auto [first, second, third] = last_->shares(x, z);
                if (!all_positive(first, second, third)) {
                    last_ = floors_.open_floor(last_->neighbours[first <= 0 ? 0 : second <= 0 ? 1 : 2]);
                    continue;
                }
                const Fixed height = last_->height_at(x, z);
                if (!is_just_above(y, height) ||
                    (last_->overlaps != none && floors_.is_overlapped(*last_, x, z))) {
                    break;
                }
                return {.floor = height, .material = last_->material};
            }
            return floors_.search(x, y, z, &last_, work_);
        }

    private:
        static constexpr int hops_max = 4;

        const Floors& floors_;
        Work& work_;
        const Floor* last_ = nullptr;  ///< The open floor from which the next probe starts.
    };

private:
    /// Metres over an open floor within which a `Cursor` takes it for the floor without searching.
    static constexpr Fixed hover_max = 1.5_fx;
    static constexpr std::uint32_t none = 0xffff'ffff;

    /// The floors that are level with some inner point of another, or within `hover_max + ceiling_reach` over
    /// it.
    struct Overlaps {
        std::array<std::uint32_t, 7> floors{};
        std::uint32_t count = 0;
    };

    /// In steps. Its functions take points within 1 km of the world.
    struct alignas(64) Floor {
        std::uint64_t area;  ///< Doubled, seen from above.
        Point corner;
        std::array<std::int32_t, 2> edge_x;  ///< To the other corners, anticlockwise from above.
        std::array<std::int32_t, 2> edge_z;
        std::int32_t slope_x;  ///< Rise per unit of X, with 30 fraction bits.
        std::int32_t slope_z;
        std::uint16_t material;
        /// A `Cursor` may walk on it: all the floors that overlap it are known, and fit in one list.
        bool open;
        std::uint32_t overlaps = none;  ///< Index of that list.
        /// An open floor beyond each edge of an open one, in the order of `shares`.
        std::array<std::uint32_t, 3> neighbours{none, none, none};

        /// The doubled areas between the point and each edge: negative outside that edge.
        [[nodiscard]] std::array<std::int64_t, 3> shares(std::int64_t x, std::int64_t z) const {
            const std::int64_t first = (x - corner.x) * edge_z[0] - (z - corner.z) * edge_x[0];
            const std::int64_t second = (z - corner.z) * edge_x[1] - (x - corner.x) * edge_z[1];
            // Unsigned, because only the result is sure to fit.
            return {first, second,
                    static_cast<std::int64_t>(area - static_cast<std::uint64_t>(first) -
                                              static_cast<std::uint64_t>(second))};
        }

        /// Of its plane.
        [[nodiscard]] Fixed height_at(std::int64_t x, std::int64_t z) const {
            return Point::metres(corner.y) +
                   Fixed::from_raw(((x - corner.x) * slope_x + (z - corner.z) * slope_z) >> 14);
        }

        [[nodiscard]] std::array<std::array<std::int64_t, 2>, 3> corners() const;
        [[nodiscard]] bool has_outside(const Floor& other) const;
        [[nodiscard]] bool is_clear_of(const Floor& other, Work& work) const;
    };

    [[nodiscard]] const Floor* open_floor(std::uint32_t index) const {
        return index != none ? &floors_[index] : nullptr;
    }

    [[nodiscard]] static constexpr bool all_positive(std::int64_t first, std::int64_t second,
                                                     std::int64_t third) {
        return ((first - 1) | (second - 1) | (third - 1)) >= 0;
    }

    [[nodiscard]] static constexpr bool is_just_above(Fixed y, Fixed floor) {
        // Under the floor, the difference wraps to a huge one.
        return static_cast<std::uint64_t>((y - floor).raw()) <= std::uint64_t{hover_max.raw()};
    }

    /// Whether a floor that overlaps this one is over or under the point.
    [[nodiscard]] bool is_overlapped(const Floor& floor, std::int32_t x, std::int32_t z) const;
    /// With `open`, it stores there an open floor just under the point, and stops at one without overlaps.
    [[nodiscard]] Column search(std::int32_t x, Fixed y, std::int32_t z, const Floor** open,
                                Work& work) const;
    /// False if the list is full.
    bool add_overlap(Floor& floor, std::uint32_t other);
    // These two stop early once `work` is over its limit.
    void find_open_floors(std::span<const Facet> facets, Work& work);
    void link_open_floors(Work& work);

    std::vector<Floor> floors_;
    std::vector<Overlaps> overlaps_;
    CellIndex index_;
};

}  // namespace kartstep
