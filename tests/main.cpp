#define BOOST_TEST_MODULE kartstep
#include <boost/test/unit_test.hpp>
#include <iostream>

namespace {

namespace unit_test = boost::unit_test;

/// Boost.Test names skipped cases only in its most talkative log. `./dev test` collects these lines.
class SkipReporter : public unit_test::global_configuration {
public:
    using global_configuration::test_unit_skipped;

    void test_unit_skipped(const unit_test::test_unit& unit, unit_test::const_string reason) override {
        const bool filtered_out =
            !unit.is_enabled() && unit.p_default_status != unit_test::test_unit::RS_DISABLED;
        if (!filtered_out) {
            std::cout << "SKIPPED " << unit.full_name() << ": " << reason << '\n';
        }
    }
};

}  // namespace

BOOST_TEST_GLOBAL_CONFIGURATION(SkipReporter);
