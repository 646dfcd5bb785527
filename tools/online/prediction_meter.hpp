#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "report/json.hpp"
#include "tools/network_simulation.hpp"
#include "tools/online/item_meter.hpp"

namespace kartstep {

/// Lengths to the millimetre, in memory that does not grow with their number.
class LengthTally {
public:
    void add(Fixed metres);
    /// In metres: the least that `percent` of them do not exceed, or 0 if there are none.
    [[nodiscard]] double percentile(std::uint64_t percent) const;

private:
    std::map<std::int64_t, std::uint64_t> counts_;
    std::uint64_t total_ = 0;
};

/// What players would feel of the network: whether their input shows at once, and how far rollbacks move
/// karts.
class PredictionMeter {
public:
    /// Takes over the client's `drive` and `on_notice`. The meter must outlive the client's runs.
    void watch(SimulatedClient& client);

    void set_keys(Json& json) const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] ItemFigures item_figures() const;

private:
    void measure_correction(const Predictor& predictor, const RaceState& before);
    void submit(Instant now, SimulatedClient& client);

    std::deque<ItemMeter> items_;  ///< One for each client.
    LengthTally local_;
    LengthTally remote_;
    std::uint64_t inputs_ = 0;
    std::uint64_t inputs_shown_ = 0;
};

}  // namespace kartstep
