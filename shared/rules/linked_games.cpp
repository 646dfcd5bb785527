#include "rules/linked_games.hpp"

namespace kartstep {

std::vector<Game> linked_games() {
    return {};
}

}  // namespace kartstep
