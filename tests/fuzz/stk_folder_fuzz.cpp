// A SuperTuxKart folder with one file replaced: the input's first byte picks which, and the rest is it.

#include "tests/support/stk_folder.hpp"

#include "codec/error.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {

void exercise(std::string_view input) {
    if (input.empty()) {
        return;
    }
    static const test::StkFolder original = test::stk_circle();
    test::StkFolder folder = original;
    const auto chosen = static_cast<std::ptrdiff_t>(static_cast<unsigned char>(input[0]) % folder.size());
    std::next(folder.begin(), chosen)->second = input.substr(1);
    race_briefly(
        std::make_shared<const Track>(value_or_throw(Track::build(test::import_stk(folder).data), "input")));
}

}  // namespace kartstep::fuzz
