#include "batch/edition.hpp"

#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

#include "codec/digest.hpp"
#include "codec/text.hpp"
#include "rules/linked_games.hpp"

namespace kartstep {
namespace {

/// A studio may link its games to libraries that are already built, so the build cannot hash them.
std::string edition_with(const std::vector<Game>& games) {
    constexpr std::string_view sources = KARTSTEP_EDITION;
    Hasher hasher{sources};
    for (const Game& game : games) {
        hasher.add_bytes(bytes_of(game.name));
        hasher.add_bytes(bytes_of(game.id));
        hasher.add_integer(game.version);
        hasher.add_integer(game.clock_ticks);
        hasher.add_integer(game.teams);
        hasher.add_integer(std::ssize(game.values));
        for (const std::int64_t value : game.values) {
            hasher.add_integer(value);
        }
    }
    return to_hex(hasher.digest()).substr(0, sources.size());
}

}  // namespace

std::string_view build_edition() {
    static const std::string edition = edition_with(linked_games());
    return edition;
}

}  // namespace kartstep
