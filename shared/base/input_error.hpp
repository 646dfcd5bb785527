#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace kartstep {

/// Bad input or a file that cannot be used. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    InputError(std::string_view place, std::string_view cause)
        : std::runtime_error{std::string{place} + ": " + std::string{cause}} {}
};

}  // namespace kartstep
