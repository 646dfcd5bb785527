#pragma once

#include <bit>
#include <cmath>
#include <map>
#include <string>

#include "import/mesh_builder.hpp"
#include "import/stk/track_folder.hpp"

// An original track in SuperTuxKart's format, held in memory.

namespace kartstep::test {

using StkFolder = std::map<std::string, std::string>;

/// A static mesh of one textured quad, with normals and colours.
inline std::string spm_quad(const std::string& texture, const std::array<Position, 4>& corners) {
    std::string bytes = "SP\x0a\x03" + std::string(24, '\0');
    const auto add = [&](std::size_t value, int size) {
        for (int byte = 0; byte < size; ++byte) {
            bytes += static_cast<char>(value >> (8 * byte));
        }
    };
    add(1, 2);
    add(texture.size(), 1);
    bytes += texture + '\0';
    for (const auto& [value, size] : {std::pair{1U, 2}, {1U, 2}, {4U, 4}, {6U, 4}, {0U, 2}}) {
        add(value, size);
    }
    for (std::size_t corner = 0; corner < 4; ++corner) {
        for (const double part : corners[corner]) {
            add(std::bit_cast<std::uint32_t>(static_cast<float>(part)), 4);
        }
        bytes += corner % 2 == 0 ? "nnnn\200uuvv" : "nnnn\377rgbuuvv";
    }
    return bytes + std::string{0, 1, 2, 0, 2, 3};
}

inline std::string spm_square(const std::string& texture, double half) {
    return spm_quad(texture, {{{-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half}}});
}

/// A circle of 32 quads, 50 m in radius and 10 m wide, that leaves the origin along +Z and turns right.
inline StkFolder stk_circle() {
    const auto edge = [](int quad, double radius) {
        const double angle = quad * 6.283185307179586 / 32;
        return std::to_string(50 - radius * std::cos(angle)) + " 0 " +
               std::to_string(radius * std::sin(angle));
    };
    std::string quads = "<quads>\n<height-testing min='-1' max='5'/>\n";
    for (int quad = 0; quad < 32; ++quad) {
        const std::string before = std::to_string(quad - 1);
        quads += "<quad p0='" + (quad == 0 ? edge(0, 55) : before + ":3") + "' p1='" +
                 (quad == 0 ? edge(0, 45) : before + ":2") + "' p2='" + edge(quad + 1, 45) + "' p3='" +
                 edge(quad + 1, 55) + "'/>\n";
    }
    quads += "<quad p0='45 0 25' p1='45 0 15' p2='55 0 15' p3='55 0 25' ai-ignore='yes'/>\n</quads>";
    return {
        {"data/tracks/circle/track.xml", "<track name='Circle' gravity='12'/>"},
        {"data/tracks/circle/quads.xml", quads},
        {"data/tracks/circle/graph.xml",
         "<graph><edge-loop from='0' to='31'/><edge from='3' to='32'/><edge from='32' to='13'/></graph>"},
        {"data/tracks/circle/materials.xml",
         "<materials><material name='Pad.png'><zipper/></material><material name='leaf.png' "
         "ignore='Y'/></materials>"},
        {"data/tracks/circle/scene.xml", R"(<scene>
<lod><group name='bush'><static-object model='leaf.spm'/><static-object model='pad.spm'/></group></lod>
<track model='ground.spm'>
  <static-object model='pad.spm' xyz='100 0.01 0'/>
  <static-object lod_instance='true' lod_group='bush' xyz='0 1 0'/>
</track>
<library name='pond' xyz='50 0.5 0' hpr='0 90 0' scale='2 2 2'/>
<library name='pond' xyz='0 0.5 0' if='isTrackReverse'/>
<object id='crate' type='movable' model='pad.spm'/>
<object id='hut' type='animation' shape='box' model='slope.spm' xyz='150 0 0'/>
<object id='cloud' type='animation' interaction='ghost' model='missing.spm'/>
<banana x='50' y='3' z='50'/><item x='50' y='3' z='-50' drop='false'/><item x='1' y='1' z='1' ctf='true'/>
<default-start karts-per-row='2' forwards-distance='1.5' sidewards-distance='3'/>
</scene>)"},
        {"data/tracks/circle/ground.spm", spm_square("tarmac.png", 200)},
        {"data/tracks/circle/pad.spm", spm_square("pad.PNG", 2)},
        {"data/tracks/circle/leaf.spm", spm_square("leaf.png", 2)},
        {"data/tracks/circle/slope.spm",
         spm_quad("wood.png", {{{-1, 0, -2}, {-1, 3, 2}, {1, 3, 2}, {1, 0, -2}}})},
        {"data/library/pond/node.xml",
         "<scene><object type='animation' shape='exact' model='pond.spm' xyz='0 0 5'/></scene>"},
        {"data/library/pond/pond.spm", spm_square("water.png", 1)},
        {"data/textures/materials.xml",
         "<materials><material name='water.png' reset='Y' max-speed='0.35'/><material name='pad.png' "
         "ignore='Y'/></materials>"},
    };
}

inline ImportedTrack import_stk(const StkFolder& folder) {
    const auto source = [&](const std::filesystem::path& path) {
        const auto file = folder.find(path.lexically_normal().generic_string());
        return file == folder.end() ? std::nullopt
                                    : std::optional{Bytes{file->second.begin(), file->second.end()}};
    };
    return stk::import_track_from(source, "data/tracks/circle", {});
}

}  // namespace kartstep::test
