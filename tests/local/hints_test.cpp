#include "base/hints.hpp"

#include <boost/test/unit_test.hpp>
#include <vector>

namespace kartstep::test {

BOOST_AUTO_TEST_CASE(a_hint_names_what_was_likely_meant_or_else_nothing) {
    const std::vector<std::string> known{"laps",          "seats",        "seed",        "karts",
                                         "seed_is_fixed", "time_limit_s", "idle_time_s", "contacts"};
    const std::vector<std::pair<std::string, std::string>> meanings{{"players", "seats"},
                                                                    {"lasp", "laps"},
                                                                    {"LAPS", "laps"},
                                                                    {"time-limit", "time_limit_s"},
                                                                    {"timeLimit", "time_limit_s"},
                                                                    {"no_contacts", "contacts"},
                                                                    {"kart", "karts"},
                                                                    {"fixed_seed", "seed_is_fixed"}};
    for (const auto& [typed, meant] : meanings) {
        BOOST_TEST(hint_for(typed, known) == "; the nearest is '" + meant + "'");
    }
    BOOST_TEST(hint_for("time", known) == "; the nearest are 'time_limit_s' and 'idle_time_s'");
    for (const std::string far_off : {"weather", "cars", "x", "", "__"}) {
        BOOST_TEST(hint_for(far_off, known) == "");
    }
}

}  // namespace kartstep::test
