#pragma once

#include <boost/test/unit_test.hpp>
#include <string>
#include <string_view>

#include "codec/error.hpp"

namespace kartstep::test {

/// Passes if `action` throws an `InputError` whose message contains `expected`.
inline boost::test_tools::assertion_result refuses(auto&& action, std::string_view expected) {
    std::string message = "it was accepted";
    bool refused = false;
    try {
        static_cast<void>(action());
    } catch (const InputError& error) {
        message = error.what();
        refused = true;
    }
    boost::test_tools::assertion_result result{refused && message.find(expected) != std::string::npos};
    result.message() << "expected '" << expected << "', but: " << message;
    return result;
}

}  // namespace kartstep::test
