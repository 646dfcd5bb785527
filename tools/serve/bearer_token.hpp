#pragma once

#include <string>

namespace kartstep {

/// The token of an admin API, from its file. Throws `InputError`.
[[nodiscard]] std::string read_bearer_token(const std::string& path);

}  // namespace kartstep
