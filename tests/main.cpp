#define BOOST_TEST_MODULE kartstep
#include <boost/test/unit_test.hpp>
