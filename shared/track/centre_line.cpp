#include "track/centre_line.hpp"

#include <algorithm>
#include <utility>

#include "track/baker/bridges.hpp"
#include "track/baker/checks.hpp"
#include "track/baker/clearance.hpp"
#include "track/baker/mesh.hpp"
#include "track/baker/sections.hpp"
#include "track/baker/spline.hpp"

namespace kartstep {
namespace {

using baker::Section;
using Verdict = std::optional<Problem>;

/// Metres from the start line back to pole position, and from each slot to the next.
constexpr Fixed pole_setback = 4_fx;
constexpr Fixed slot_spacing = 2.5_fx;
/// Slots alternate between the sides, this far across.
constexpr Fixed slot_across = 0.35_fx;
/// Metres beyond the verge in which a kart in the air still makes progress.
constexpr Fixed run_off_margin = 2_fx;
constexpr Fixed checkpoint_spacing = 1_fx;

/// The steps of baking, in order. Each works on what those before it left.
class Baker {
public:
    Baker(const CentreLine& centre_line, std::vector<std::string>& notes)
        : centre_line_{centre_line},
          notes_{notes},
          spline_{centre_line},
          data_{.name = centre_line.name, .gravity = centre_line.gravity} {}

    Result<TrackData> run() && {
        for (const auto step :
             {&Baker::cut, &Baker::check_extent, &Baker::keep_clear, &Baker::build_mesh, &Baker::lay_grid,
              &Baker::lay_pickups, &Baker::lay_checkpoints, &Baker::lay_markers}) {
            if (Verdict verdict = (this->*step)()) {
                return *std::move(verdict);
            }
        }
        lay_driveline();
        if (Verdict verdict = validate(data_)) {
            return *std::move(verdict);
        }
        return std::move(data_);
    }

private:
    /// Only a sprint's road has an end.
    [[nodiscard]] Verdict check_on_road(const Anchor& anchor, Fixed beyond, const std::string& what) const {
        if (spline_.wrapped(spline_.distance_of(anchor) + beyond) < spline_.length()) {
            return std::nullopt;
        }
        return Problem{baker::anchor_label(anchor) + ": " + what +
                       " lies beyond the end of the road, which is " + to_string(sprint_run_out) +
                       " m after the last point"};
    }

    Verdict cut() {
        const Fixed raced = spline_.finish() - spline_.start();
        if (raced < centre_line_length_min || raced > centre_line_length_max) {
            return Problem{(centre_line_.sprint ? "the sprint is " : "the lap is ") +
                           std::to_string(raced.floor()) + " m long; it must be 60 m to 100 km"};
        }
        for (const Patch& patch : centre_line_.patches) {
            if (Verdict verdict = check_on_road(patch.start, {}, "the patch")) {
                return verdict;
            }
        }
        Result<std::vector<Section>> sections = baker::cut_sections(centre_line_, spline_);
        if (!sections) {
            return sections.problem();
        }
        sections_ = *std::move(sections);
        return std::nullopt;
    }

    Verdict check_extent() {
        for (const Section& section : sections_) {
            for (std::size_t side = 0; side < section.sides.size(); ++side) {
                const Vec3 edge = section.at(baker::outer_across(side));
                if (std::max({abs(edge.x), abs(edge.z), -edge.y, edge.y + section.sides[side].wall}) >
                    world_extent) {
                    return Problem{baker::point_label(centre_line_, section.point) +
                                   ": the road after this point goes more than 16 km from the origin"};
                }
            }
        }
        return std::nullopt;
    }

    Verdict keep_clear() {
        if (centre_line_.bridge_crossings) {
            baker::raise_bridges(centre_line_, sections_, notes_);
        }
        const std::vector<Section> drawn = sections_;
        Verdict verdict = baker::keep_clear(centre_line_, spline_.length(), sections_);
        note_narrowing(drawn);
        return verdict;
    }

    /// One note, on the place that lost most.
    void note_narrowing(const std::vector<Section>& drawn) {
        const auto width = [](const Section& section) {
            return section.sides[0].road + section.sides[1].road;
        };
        const auto loss = [&](std::size_t i) { return width(drawn[i]) - width(sections_[i]); };
        std::size_t worst = 0;
        for (std::size_t i = 0; i < drawn.size(); ++i) {
            worst = loss(i) > loss(worst) ? i : worst;
        }
        if (loss(worst) > 1_fx) {
            notes_.push_back(baker::point_label(centre_line_, drawn[worst].point) +
                             ": the road is narrowed where its edge would fold or overlap another stretch, "
                             "most of all here, from " +
                             std::to_string(width(drawn[worst]).round()) + " to " +
                             std::to_string(width(sections_[worst]).round()) + " m");
        }
    }

    Verdict build_mesh() { return baker::build_mesh(centre_line_, spline_, sections_, data_); }

    /// The section that begins the band at a wrapped distance.
    [[nodiscard]] std::size_t band_at(Fixed distance) const {
        const auto after = std::ranges::upper_bound(sections_, distance, {}, &Section::distance);
        return static_cast<std::size_t>(after - sections_.begin()) - 1;
    }

    [[nodiscard]] Point ground_at(Fixed distance, Fixed across) const {
        const std::size_t band = band_at(distance);
        const Section& near = sections_[band];
        const Section& far = sections_[(band + 1) % sections_.size()];
        const Fixed share = (distance - near.distance) / spline_.wrapped(far.distance - near.distance);
        return Point::nearest(lerp(near.at(across), far.at(across), share));
    }

    Verdict lay_grid() {
        for (int slot = 0; slot < static_cast<int>(karts_max); ++slot) {
            const Fixed distance = spline_.wrapped(spline_.start() - pole_setback - slot_spacing * slot);
            const Section& section = sections_[band_at(distance)];
            if (section.on_ramp) {
                return Problem{baker::point_label(centre_line_, section.point) +
                               ": a ramp is in the way of the grid, which takes the last 42 m of the lap"};
            }
            data_.grid.push_back({ground_at(distance, slot % 2 == 0 ? -slot_across : slot_across),
                                  heading_of(section.forward)});
        }
        return std::nullopt;
    }

    Verdict lay_pickups() {
        for (const PickupRow& row : centre_line_.pickups) {
            if (Verdict verdict =
                    check_on_road(row.start, row.count > 1 ? row.length : Fixed{}, "a pickup")) {
                return verdict;
            }
            for (int i = 0; i < row.count; ++i) {
                const Fixed share = Fixed::ratio(i, std::max(row.count - 1, 1));
                const Fixed distance = spline_.wrapped(spline_.distance_of(row.start) + row.length * share);
                if (sections_[band_at(distance)].gap) {
                    return Problem{baker::anchor_label(row.start) + ": a pickup is over the gap of a ramp"};
                }
                data_.pickups.push_back(
                    {ground_at(distance, lerp(row.across[0], row.across[1], share)), row.kind});
            }
        }
        return std::nullopt;
    }

    Verdict lay_checkpoints() {
        std::vector<Fixed> distances;
        for (const Anchor& anchor : centre_line_.checkpoints) {
            const Fixed distance = spline_.distance_of(anchor);
            if (distance < spline_.start() + checkpoint_spacing ||
                distance > spline_.finish() - checkpoint_spacing) {
                return Problem{baker::anchor_label(anchor) +
                               ": a checkpoint must be at least 1 m after the start line and 1 m before the "
                               "finish line"};
            }
            if (std::ranges::any_of(
                    distances, [&](Fixed other) { return abs(other - distance) < checkpoint_spacing; })) {
                return Problem{baker::anchor_label(anchor) + ": the checkpoint is within 1 m of another"};
            }
            distances.push_back(distance);
        }
        std::ranges::sort(distances);
        for (const Fixed distance : distances) {
            data_.checkpoints.push_back(ground_at(distance, {}));
        }
        return std::nullopt;
    }

    Verdict lay_markers() {
        for (const RoadMarker& marker : centre_line_.markers) {
            if (Verdict verdict = check_on_road(marker.place, {}, "the marker")) {
                return verdict;
            }
            const Fixed distance = spline_.distance_of(marker.place);
            data_.markers.push_back(
                {.name = marker.name,
                 .position = Point::nearest(ground_at(distance, marker.across).position() +
                                            at_height({}, marker.height)),
                 .heading =
                     heading_of(sections_[band_at(distance)].forward) + Angle::from_degrees(marker.turn)});
        }
        return std::nullopt;
    }

    void lay_driveline() {
        if (centre_line_.sprint) {
            data_.layout = Layout::sprint;
            data_.start_node = static_cast<std::uint32_t>(band_at(spline_.start()));
            data_.finish_node = static_cast<std::uint32_t>(band_at(spline_.finish()));
        }
        for (const Section& section : sections_) {
            const auto& [left, right] = section.sides;
            data_.loop.push_back(
                {.centre = Point::nearest(section.centre + at_height({}, section.flight)),
                 .left = left.road,
                 .right = right.road,
                 .run_off = std::max(left.reach - left.road, right.reach - right.road) + run_off_margin});
        }
    }

    const CentreLine& centre_line_;
    std::vector<std::string>& notes_;
    baker::Spline spline_;
    std::vector<Section> sections_;
    TrackData data_;
};

}  // namespace

Result<TrackData> bake(const CentreLine& centre_line, std::vector<std::string>* notes) {
    if (Verdict verdict = baker::check_ranges(centre_line)) {
        return *std::move(verdict);
    }
    std::vector<std::string> unread;
    return Baker{centre_line, notes != nullptr ? *notes : unread}.run();
}

}  // namespace kartstep
