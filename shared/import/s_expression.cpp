#include "import/s_expression.hpp"

#include <algorithm>

#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

class Parser {
public:
    Parser(std::string_view text, std::string_view file) : rest_{text}, file_{file} {}

    SExpression document() {
        skip_blanks();
        if (!rest_.starts_with('(')) {
            fail(line_, "expected a list, such as (tuxkart-kart ...) or (config ...)");
        }
        SExpression root = list(1);
        skip_blanks();
        if (!rest_.empty()) {
            fail(line_, "more follows the ')' that ends the file's list; is there a ')' too many?");
        }
        return root;
    }

private:
    [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
        throw InputError{place_in(file_, line), cause};
    }

    char take() {
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        line_ += letter == '\n' || (letter == '\r' && !rest_.starts_with('\n')) ? 1U : 0U;
        return letter;
    }

    std::string_view take_until(std::string_view stops) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void skip_blanks() {
        while (!rest_.empty()) {
            if (rest_.front() == ';') {
                take_until("\r\n");
            } else if (std::string_view{" \t\r\n\f"}.find(rest_.front()) != std::string_view::npos) {
                take();
            } else {
                return;
            }
        }
    }

    SExpression list(int depth) {
        if (depth > s_expression_depth_max) {
            fail(line_, "lists are nested more than " + std::to_string(s_expression_depth_max) + " deep");
        }
        SExpression result{.line = line_};
        take();
        for (skip_blanks(); !rest_.starts_with(')'); skip_blanks()) {
            if (rest_.empty()) {
                fail(result.line, "a '(' is never closed");
            }
            result.items.push_back(item(depth));
        }
        take();
        return result;
    }

    SExpression item(int depth) {
        if (rest_.starts_with("_(")) {
            take();
            SExpression wrapper = list(depth + 1);
            if (wrapper.items.size() != 1 || wrapper.items[0].kind != SExpression::Kind::string) {
                fail(wrapper.line, "_( ) must hold one quoted string");
            }
            return std::move(wrapper.items[0]);
        }
        if (rest_.front() == '(') {
            return list(depth + 1);
        }
        if (rest_.front() == '"') {
            return quoted();
        }
        return {.kind = SExpression::Kind::word,
                .text = std::string{take_until(" \t\r\n\f;()\"")},
                .line = line_};
    }

    SExpression quoted() {
        SExpression result{.kind = SExpression::Kind::string, .line = line_};
        take();
        while (!rest_.empty()) {
            char letter = take();
            if (letter == '"') {
                return result;
            }
            if (letter == '\\' && !rest_.empty()) {
                letter = take();
                letter = letter == 'n' ? '\n' : letter == 't' ? '\t' : letter;
            }
            result.text += letter;
        }
        fail(result.line, "a quote is never closed");
    }

    std::string_view rest_;
    std::string_view file_;
    std::size_t line_ = 1;
};

}  // namespace

std::string_view SExpression::head() const {
    return !items.empty() && items[0].kind == Kind::word ? std::string_view{items[0].text}
                                                         : std::string_view{};
}

const SExpression* SExpression::find(std::string_view key) const {
    const auto found = std::ranges::find(items.rbegin(), items.rend(), key, &SExpression::head);
    return found == items.rend() ? nullptr : &*found;
}

SExpression parse_s_expression(std::string_view text, const std::string& file) {
    if (text.size() > s_expression_bytes_max) {
        throw InputError{file, "is larger than 1 MiB"};
    }
    return Parser{text, file}.document();
}

}  // namespace kartstep
