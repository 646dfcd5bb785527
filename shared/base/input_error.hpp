#pragma once

#include <cstddef>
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

/// An option's value was refused. Libraries know an option only by its key, and each front end spells that
/// its own way. For the same reason, any message that mentions an option puts its key in `backquotes`.
class OptionError : public InputError {
public:
    OptionError(std::string_view key, std::string_view cause)
        : InputError{key, cause}, key_bytes_{key.size()} {}

    [[nodiscard]] std::string_view key() const { return {what(), key_bytes_}; }
    [[nodiscard]] std::string_view cause() const {
        return what() + key_bytes_ + std::string_view{": "}.size();
    }

private:
    std::size_t key_bytes_;
};

}  // namespace kartstep
