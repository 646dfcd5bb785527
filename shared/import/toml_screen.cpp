#include "import/toml_screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/input_error.hpp"
#include "base/unicode.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

/// Tells keys, values, strings and comments apart, and leaves the rest of the grammar to toml++.
class TomlScreen {
public:
    TomlScreen(std::string_view text, std::string_view file) : rest_{text}, file_{file} {}

    std::string run() && {
        while (!rest_.empty()) {
            const char next = rest_.front();
            if (next == '#') {
                copy(rest_.find('\n'));
            } else if (next == '"' || next == '\'') {
                copy_string(next);
            } else if (next == '[' && !in_value_) {
                open_heading();
            } else if (in_value_ && next != '[' && next != '{' &&
                       value_ends.find(next) == std::string_view::npos) {
                copy_bare_value();
            } else {
                follow(next);
                copy_unquoted(1);
            }
        }
        return std::move(safe_);
    }

private:
    static constexpr std::string_view value_ends = " \t\r\n,]}#";

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError{place_in(file_, static_cast<std::size_t>(std::ranges::count(safe_, '\n')) + 1),
                         cause};
    }

    void copy(std::size_t bytes) {
        safe_ += rest_.substr(0, bytes);
        rest_.remove_prefix(std::min(bytes, rest_.size()));
    }

    /// toml++'s test for white space is undefined for letters such as é.
    void copy_unquoted(std::size_t bytes) {
        for (std::string_view left = rest_; !left.empty() && rest_.size() - left.size() < bytes;) {
            if (const Character next = take_character(left); !next.code) {
                fail("is not UTF-8 text; save it as UTF-8");
            } else if (*next.code > 0x7f) {
                fail(fmt::format("'{}' (U+{:04X}) may stand only in quotes or in a comment", next.bytes,
                                 static_cast<std::uint32_t>(*next.code)));
            }
        }
        copy(bytes);
    }

    /// That test also meets what follows a backslash in `"""`, so such letters are passed on as escapes.
    void copy_string(char quote) {
        const std::string mark(rest_.starts_with(std::string(3, quote)) ? 3 : 1, quote);
        copy(mark.size());
        while (!rest_.empty() && !rest_.starts_with(mark) && (mark.size() == 3 || rest_.front() != '\n')) {
            if (quote == '"' && rest_.front() == '\\') {
                copy_unquoted(2);
            } else if (const Character next = take_character(rest_);
                       mark == R"(""")" && next.code > U'\x7f') {
                safe_ += fmt::format("\\U{:08x}", static_cast<std::uint32_t>(next.code.value_or(0)));
            } else {
                safe_ += next.bytes;
            }
        }
        // The text of a long string may end in two quotes of its own.
        copy(std::min<std::size_t>(rest_.substr(0, 5).find_first_not_of(quote), mark.size() == 3 ? 5 : 1));
    }

    /// toml++ assumes that a key follows.
    void open_heading() {
        copy(rest_.starts_with("[[") ? 2 : 1);
        copy(rest_.find_first_not_of(" \t"));
        const char next = rest_.empty() ? '\n' : lower_case(rest_.substr(0, 1)).front();
        if (std::string_view{"abcdefghijklmnopqrstuvwxyz0123456789_-\"'"}.find(next) ==
            std::string_view::npos) {
            copy_unquoted(next == '\n' ? 0 : 1);
            fail("a table's name must follow the [");
        }
    }

    /// toml++ assumes that what starts like a date goes on like one. No file of ours holds a date.
    void copy_bare_value() {
        const std::string_view word = rest_.substr(0, rest_.find_first_of(value_ends));
        copy_unquoted(word.size());
        const std::size_t dash = word.find('-');
        if (word.front() >= '0' && word.front() <= '9' &&
            (word.find(':') != std::string_view::npos ||
             (dash != std::string_view::npos && word[dash - 1] != 'e' && word[dash - 1] != 'E'))) {
            fail(excerpt(word) + " is not a number; a date, a time or other text must be in quotes");
        }
    }

    void follow(char mark) {
        if (mark == '[' || mark == '{') {
            brackets_ += mark;
            in_value_ = mark == '[';
        } else if (mark == '}' && brackets_.ends_with('[')) {
            fail("a } stands where a ] must close the array");  // toml++ assumes that it starts a value.
        } else if ((mark == ']' || mark == '}') && !brackets_.empty()) {
            brackets_.pop_back();
            in_value_ = true;
        } else if (mark == '=' || mark == ',' || mark == '\n') {
            in_value_ = mark == '=' || brackets_.ends_with('[');
            key_dots_ = 0;
        }
        // toml++ recurses once for each part of a dotted key, with no limit of its own.
        key_dots_ += mark == '.' ? 1 : 0;
        if (std::ssize(brackets_) > toml_depth_max || key_dots_ > toml_depth_max) {
            fail("values are nested more than 16 deep");
        }
    }

    std::string_view rest_;
    std::string_view file_;
    std::string safe_;
    std::string brackets_;  ///< Of the arrays and inline tables that are open.
    bool in_value_ = false;
    int key_dots_ = 0;
};

}  // namespace

std::string screened_toml(std::string_view text, std::string_view file) {
    return TomlScreen{text, file}.run();
}

}  // namespace kartstep
