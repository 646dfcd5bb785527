#pragma once

#include <filesystem>
#include <string>

#include "codec/files.hpp"

namespace kartstep::test {

inline std::string file_text(const std::filesystem::path& path) {
    return std::string{text_of(read_file(path, std::size_t{1} << 24))};
}

}  // namespace kartstep::test
