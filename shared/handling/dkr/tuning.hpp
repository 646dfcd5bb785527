#pragma once

#include <array>
#include <cstdint>

#include "handling/common.hpp"
#include "handling/fields.hpp"
#include "math/exact.hpp"
#include "track/track_data.hpp"

namespace kartstep::dkr {

/// The binary32 and binary64 numbers nearest to a fraction.
[[nodiscard]] constexpr Exact nearest32(std::int64_t numerator, std::int64_t denominator) {
    return quotient(numerator, denominator, Precision::binary32);
}
[[nodiscard]] constexpr Exact nearest64(std::int64_t numerator, std::int64_t denominator) {
    return quotient(numerator, denominator, Precision::binary64);
}

/// Speeds are in the game's unit: 1/24 m per sixtieth of a second, or 2.5 m/s. The defaults are Diddy's.
struct Tuning {
    std::array<Exact, 14> accel = [] {
        constexpr std::array hundredths{10, 12, 15, 17, 19, 21, 25, 28, 29, 30, 32, 34, 34, 34};
        std::array<Exact, 14> table{};
        for (std::size_t i = 0; i < table.size(); ++i) {
            table[i] = nearest32(hundredths[i], 100);
        }
        return table;
    }();
    std::array<Exact, surface_names.size()> drag{nearest32(4, 1000), nearest32(7, 1000), nearest32(1, 100),
                                                 nearest32(4, 1000)};
    Exact speed_limit = Exact::whole(50);
    bool full_downhill = false;
    std::array<Fixed, surface_names.size()> retention{0.8_fx, 0.85_fx, 0.85_fx, 0.84_fx};
    Fixed handling = 1_fx;
    Fixed slip_divisor = 1000_fx;
    Fixed weight = 1_fx;
    Fixed gravity = 67.5_fx;

    friend constexpr bool operator==(const Tuning&, const Tuning&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        constexpr std::array drag_names{"drag.road", "drag.grass", "drag.sand", "drag.ice"};
        constexpr std::array retention_names{"retention.road", "retention.grass", "retention.sand",
                                             "retention.ice"};
        for (std::size_t i = 0; i < self.accel.size(); ++i) {
            visit(
                field::binary32("accel", nearest32(1, 20), nearest32(1, 2), "engine force at speeds 0 to 13")
                    .at(i),
                self.accel[i]);
        }
        for (std::size_t i = 0; i < self.drag.size(); ++i) {
            visit(field::binary32(drag_names[i], nearest32(1, 1000), nearest32(1, 20),
                                  "share of the squared speed lost each tick"),
                  self.drag[i]);
        }
        visit(field::binary32("speed_limit", Exact::whole(1), Exact::whole(64),
                              "clamps the speed before each tick"),
              self.speed_limit);
        visit(field::boolean("full_downhill",
                             "every descent pulls eight times as hard as a climb, not only steep ones"),
              self.full_downhill);
        for (std::size_t i = 0; i < self.retention.size(); ++i) {
            visit(field::fixed(retention_names[i], 0_fx, 0.95_fx,
                               "share of the sideways slip that survives a tick"),
                  self.retention[i]);
        }
        visit(field::fixed("handling", 0.25_fx, 3_fx, "scales the turn rate"), self.handling);
        visit(field::fixed("slip_divisor", 300_fx, 100000_fx, "lower slides more in turns"),
              self.slip_divisor);
        describe_chassis(self, visit);
    }
};

}  // namespace kartstep::dkr
