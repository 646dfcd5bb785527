#include "import/transform.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <numbers>

namespace kartstep {

Transform Transform::rotation(std::size_t axis, double degrees) {
    if (degrees == 0) {
        return {};
    }
    // The C libraries' sines differ in the last bit, and a track should bake to one hash everywhere.
    const boost::multiprecision::cpp_bin_float_50 radians{degrees * std::numbers::pi / 180};
    const auto sine = static_cast<double>(sin(radians));
    const std::size_t from = (axis + 1) % 3;
    const std::size_t to = (axis + 2) % 3;
    Transform turn;
    turn.axes[from][from] = turn.axes[to][to] = static_cast<double>(cos(radians));
    turn.axes[from][to] = sine;
    turn.axes[to][from] = -sine;
    return turn;
}

}  // namespace kartstep
