#pragma once

#include <ostream>

#include "math/decimal.hpp"
#include "math/vector.hpp"

// So that a failed BOOST_TEST shows its values.

namespace kartstep {

inline std::ostream& operator<<(std::ostream& out, Fixed value) {
    return out << static_cast<double>(value.raw()) / 4294967296.0 << " (raw " << value.raw() << ')';
}
inline std::ostream& operator<<(std::ostream& out, Exact value) {
    return out << to_string(value, Precision::binary64);
}
inline std::ostream& operator<<(std::ostream& out, Vec2 v) {
    return out << '(' << v.x << ", " << v.z << ')';
}
inline std::ostream& operator<<(std::ostream& out, Vec3 v) {
    return out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

}  // namespace kartstep
