#include "rules/linked_games.hpp"

namespace kartstep {

// A studio's own takes the place of this whole file, so it must define nothing else.
std::vector<Game> linked_games() {
    return {};
}

}  // namespace kartstep
