#include "handling/dkr_exact/chassis.hpp"

#include <algorithm>
#include <utility>

#include "handling/common.hpp"
#include "handling/dkr/speed.hpp"
#include "math/inlining.hpp"

namespace kartstep::dkr {

Pad pad_of(Input input) {
    return {input.held(button::a), input.held(button::b), input.held(button::r), stick_from_axis(input.x),
            stick_from_axis(input.y)};
}

Float32 ChassisTuning::engine(Float32 speed) const {
    const Float32 size = std::min(abs(speed), 12_f32);
    const auto index = static_cast<std::size_t>(size.truncated());
    const Float32 share = size - f32(index);
    return f32(f64(accel[index + 1] * share) + f64(accel[index]) * (1_f64 - f64(share)));
}

Chassis Chassis::at(const Float3& position, int heading) {
    Chassis chassis{.position = position, .heading = wrap(heading)};
    chassis.centres.fill({position.x, position.y + 30_f32, position.z});
    return chassis;
}

bool Chassis::is_on_zipper() const {
    return std::ranges::max(grounds) == Ground::zipper;
}

KARTSTEP_FLATTEN_TWICE Collision Chassis::collide(const ChassisTuning& tuning, int face,
                                                  const Terrain& terrain, Work& work) {
    const std::array<Float3, 4> origins =
        std::exchange(centres, Frame::outward(face, pitch, roll)(tuning.wheels, position));
    const Collision collision = terrain.collide(origins, centres, tuning.radii, work);
    contacts = 0;
    for (std::size_t wheel = 0; wheel < centres.size(); ++wheel) {
        const std::optional<Footing>& footing = collision.footings[wheel];
        contacts = static_cast<std::uint8_t>(contacts | (footing ? 1U << wheel : 0U));
        grounds[wheel] = footing.value_or(Footing{}).ground;
    }
    return collision;
}

KARTSTEP_FLATTEN_TWICE int Chassis::measure(int face, bool tilts) {
    position = (centres[0] + centres[1] + centres[2] + centres[3]).scaled(-2);
    const Frame frame = Frame::inward(face, pitch, roll);
    const std::array<Float3, 4> own = frame(centres, frame(-position));
    if (tilts) {
        pitch = wrap(pitch + arctangent(own[2].z - own[0].z, own[2].y - own[0].y) - quarter_turn);
        roll = wrap(roll + quarter_turn - arctangent(own[1].x - own[0].x, own[1].y - own[0].y));
    }
    return wrap(arctangent((own[0].x + own[1].x) - (own[2].x + own[3].x),
                           (own[0].z + own[1].z) - (own[2].z + own[3].z)) +
                half_turn);
}

Float32 banana_bonus(int bananas, Cheats cheats) {
    return f32(counted_bananas({.bananas = bananas, .cheats = cheats})) * 0.025_f32;
}

bool is_head_on(const Float3& wall_normal, int face) {
    const int turn = wrap(arctangent(wall_normal.x * 255_f32, wall_normal.z * 255_f32) - face);
    return turn > -8192 && turn < 8192;
}

}  // namespace kartstep::dkr
