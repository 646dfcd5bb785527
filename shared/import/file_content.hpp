#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "local/content.hpp"

namespace kartstep {

/// Built-in names, and else the files at those paths: for rules that the machine's own user gave.
class FileContent final : public Content {
public:
    [[nodiscard]] LoadedTrack track(const RaceRules& rules,
                                    std::vector<std::string>& warnings) const override;
    [[nodiscard]] VehicleSet vehicles(std::span<const std::string> names) const override;
    [[nodiscard]] Game game(const std::optional<std::string>& name) const override;
};

/// Applies the `materials.dat` files, and adds a warning if they list none of `materials`. Throws
/// `InputError`.
void override_materials(std::span<Material> materials, std::span<const std::string> files,
                        std::vector<std::string>& warnings);

}  // namespace kartstep
