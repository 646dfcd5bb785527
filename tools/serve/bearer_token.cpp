#include "tools/serve/bearer_token.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/unicode.hpp"
#include "codec/files.hpp"
#include "server/host/http_server.hpp"

namespace kartstep {

std::string read_bearer_token(const std::string& path) {
    std::string token{saved_text(read_file(path, 1024))};
    token.erase(token.find_last_not_of(" \t\r\n") + 1);
    const auto fits_a_header = [](char c) { return c > ' ' && c <= '~'; };
    if (token.size() < bearer_token_bytes_min || !std::ranges::all_of(token, fits_a_header)) {
        throw InputError{path,
                         fmt::format("must hold one word of at least {} ASCII characters; make one with "
                                     "'openssl rand -hex 32'",
                                     bearer_token_bytes_min)};
    }
    return token;
}

}  // namespace kartstep
