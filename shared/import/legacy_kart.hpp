#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "race/setup.hpp"

namespace kartstep {

/// What Kartstep uses of a SuperTuxKart kart file, or of the `kart-defaults` in a `stk_config.data`.
struct LegacyKart {
    bool is_config = false;
    std::optional<std::string> name;
    std::optional<PackedDecimal> friction_slip;
    std::optional<Fixed> weight;

    /// Takes the tuning that this one leaves unset from `defaults`.
    void inherit(const LegacyKart& defaults);

    /// A `grip` vehicle, with that model's own values for whatever is unset.
    [[nodiscard]] Vehicle vehicle(std::string_view fallback_name) const;
};

/// Throws `InputError` with `file` and the line.
[[nodiscard]] LegacyKart parse_legacy_kart(std::string_view text, const std::string& file);

}  // namespace kartstep
