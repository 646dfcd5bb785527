#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "import/csv_table.hpp"
#include "import/input_script.hpp"

// The `# key=value` lines of an input script. Everything here throws `InputError`.

namespace kartstep {

inline constexpr std::size_t script_triangles_max = 250'000;

/// Eight hex digits in lower case.
[[nodiscard]] std::optional<std::uint32_t> parse_bit_pattern(std::string_view text);

/// Refuses a trace of DKR's whole car or plane unless `tuning` is of that model. `columns` are the names in
/// the row `names`.
void check_script_vehicle(const CsvTable& table, const CsvRow& names, std::span<const std::string> columns,
                          const Tuning& tuning);

/// Sets the script's cheats and world, and overrides its tuning.
void read_script_header(const CsvTable& table, InputScript& script);

}  // namespace kartstep
