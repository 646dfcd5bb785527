#pragma once

#include <map>
#include <optional>
#include <vector>

#include "import/stk/files.hpp"
#include "import/stk/omissions.hpp"
#include "import/stk/spm.hpp"

namespace kartstep::stk {

/// SuperTuxKart rescues a kart for driving on one kind of material, and for hitting another.
struct SolidMaterial {
    Material floor;
    Material wall;
};

/// The `materials.xml` files of a track.
class Materials {
public:
    /// `folders` are searched in order, after a model's own.
    Materials(Files& files, std::vector<Path> folders, Omissions& omissions)
        : files_{files}, folders_{std::move(folders)}, omissions_{omissions} {}

    /// Empty if karts pass through it.
    [[nodiscard]] std::optional<SolidMaterial> find(const Path& model_folder, const Textures& textures);

private:
    using Table = std::map<Textures, Element>;

    const Table& table_in(const Path& folder);

    Files& files_;
    std::vector<Path> folders_;
    Omissions& omissions_;
    std::map<Path, Table> tables_;
};

}  // namespace kartstep::stk
