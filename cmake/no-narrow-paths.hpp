// MinGW's build includes this first, so that making a path of `char` text is an error at the offending line.
// It would not be read as UTF-8: use `to_path` in base/paths.hpp. Literals, which are ASCII, are allowed.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#define KARTSTEP_REFUSE_PATH_FROM(Text)                                             \
    template <>                                                                     \
    std::filesystem::path::path(const Text&, format) = delete;                      \
    template <>                                                                     \
    std::filesystem::path& std::filesystem::path::operator=(const Text&) = delete;  \
    template <>                                                                     \
    std::filesystem::path& std::filesystem::path::operator/=(const Text&) = delete; \
    template <>                                                                     \
    std::filesystem::path& std::filesystem::path::operator+=(const Text&) = delete;

KARTSTEP_REFUSE_PATH_FROM(std::string)
KARTSTEP_REFUSE_PATH_FROM(std::string_view)
KARTSTEP_REFUSE_PATH_FROM(std::string::const_pointer)
#undef KARTSTEP_REFUSE_PATH_FROM
