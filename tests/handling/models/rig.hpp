#pragma once

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <sstream>
#include <string>

#include "import/input_script.hpp"
#include "import/vehicle_file.hpp"
#include "local/vehicle_settings.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {

inline Tuning tuning_of(const std::string& name, std::initializer_list<std::string> settings = {}) {
    Vehicle vehicle = open_vehicle(name);
    for (const std::string& setting : settings) {
        apply_setting({&vehicle, 1}, setting);
    }
    return vehicle.tuning;
}

/// A vehicle on the bench, which runs the step that races use, driven as `trace` drives it.
class ModelRig {
public:
    explicit ModelRig(const std::string& name, std::initializer_list<std::string> settings = {})
        : tuning{tuning_of(name, settings)}, bench{tuning} {}

    /// Holds `a=1 terrain=sand` or the like for some ticks, and returns the speed.
    double hold_ticks(const std::string& controls, long ticks) {
        std::string header = "repeat";
        std::string row = std::to_string(ticks);
        std::istringstream words{controls};
        for (std::string word; words >> word;) {
            header += ',' + word.substr(0, word.find('='));
            row += ',' + word.substr(word.find('=') + 1);
        }
        const InputScript script = parse_input_script({header + '\n' + row, "rig"}, tuning);
        BOOST_REQUIRE(script.warnings.empty());
        for (const auto& [tick, repeat] : script.steps) {
            for (std::size_t i = 0; i < repeat; ++i) {
                bench.step(tick);
            }
        }
        return real(bench.readout().speed);
    }

    double hold(const std::string& controls, double seconds) {
        return hold_ticks(controls, std::lround(seconds * 30));
    }

    template <class State>
    [[nodiscard]] const State& state() const {
        return std::get<State>(bench.state());
    }

    Tuning tuning;
    Bench bench;
};

/// Within the tolerance that the worked examples state, unless another is given.
inline boost::test_tools::assertion_result near(double value, double expected, double tolerance = 0.05) {
    boost::test_tools::assertion_result result{std::abs(value - expected) <= tolerance};
    result.message() << value << " is not " << expected;
    return result;
}

}  // namespace kartstep::test
