#include "batch/edition.hpp"

namespace kartstep {

std::string_view build_edition() {
    return KARTSTEP_EDITION;
}

}  // namespace kartstep
