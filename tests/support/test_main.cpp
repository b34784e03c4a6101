#define BOOST_TEST_MODULE ebmlab
#include <boost/test/unit_test.hpp>
