#include <exception>
#include <iostream>
#include <variant>

#include "base/descriptors.hpp"
#include "client/play/game.hpp"
#include "client/play/options.hpp"

int main(int count, char** arguments) {
    using namespace kartstep::play;
    kartstep::reserve_standard_descriptors();
    try {
        auto parsed = parse_options(count, arguments, std::cout, std::cerr);
        if (const int* status = std::get_if<int>(&parsed)) {
            return *status;
        }
        return Game{std::get<Options>(std::move(parsed))}.run();
    } catch (const std::exception& error) {
        std::cerr << "kartstep-play: " << error.what() << '\n';
        return 2;
    }
}
