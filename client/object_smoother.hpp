#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "client/correction.hpp"
#include "client/pose.hpp"

namespace kartstep {

/// A `GameObject` as it is drawn.
struct ShownObject {
    std::uint32_t id = 0;
    std::uint16_t kind = 0;  ///< An index of `Rules::kinds`.
    std::optional<std::uint8_t> owner;
    std::optional<std::uint8_t> target;
    Real3 position;                ///< Of its centre.
    Real3 velocity;                ///< Metres a second.
    double heading = 0;            ///< Radians, as in `Pose`.
    Correction<Real3> correction;  ///< Already in `position`.
};

/// Does for a game's objects what `Smoother` does for karts. It allocates only when it is made.
class ObjectSmoother {
public:
    ObjectSmoother();

    /// Goes on to a moment of the trail. `kart_errors` is how far each kart is drawn from its place.
    void show(const PoseTrail& trail, double tick, double seconds, std::span<const Real3> kart_errors);
    void cut_to(const PoseTrail& trail, double tick);

    /// By id: those of the tick that is unfolding.
    [[nodiscard]] std::span<const ShownObject> objects() const { return shown_; }

private:
    /// For one that the last frame lacked, though a rollback says that it was there: where to bring it from.
    [[nodiscard]] Real3 origin_of(const PoseTrail& trail, const ShownObject& revised,
                                  Real3 owner_error) const;

    double tick_ = 0;
    std::vector<ShownObject> shown_;
    std::vector<ShownObject> next_;
};

}  // namespace kartstep
