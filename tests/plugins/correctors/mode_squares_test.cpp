#include "common/gaussian/mode_squares.hpp"
#include "support/harness.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(mode_squares_test)

using namespace ebmlab;
using namespace ebmlab::test;

BOOST_AUTO_TEST_CASE(they_are_the_squares_along_lapacks_eigenvectors) {
    for (const std::size_t n : {1U, 2U, 7U, 150U}) {
        const arma::mat rows = Random(n, 1).normals(5, n);
        arma::mat graded = Random(n, 2).normals(2 * n, n);
        graded.each_row() %= arma::logspace<arma::rowvec>(0, -3, n);
        const arma::mat plain = Random(n, 0).normals(2 * n, n);
        for (const arma::mat& matrix :
             {arma::mat(plain.t() * plain), arma::mat(graded.t() * graded),
              arma::mat(arma::diagmat(plain.row(0)))}) {
            arma::vec values;
            arma::mat vectors;
            arma::eig_sym(values, vectors, matrix);
            for (const double scale : {1.0, 1e-200, 1e200}) {
                const auto found = gaussian::squares_along_modes(scale * matrix, rows);
                BOOST_TEST(deviation(found.eigenvalues / scale, values) < 1e-11);
                BOOST_TEST(deviation(found.squares, arma::sum(arma::square(rows * vectors)).t()) <
                           1e-7);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_null_space_gets_what_the_other_modes_leave) {
    const arma::mat few = Random(1, 0).normals(10, 60);
    const arma::mat rows = Random(1, 1).normals(4, 60);
    const auto [values, squares] = gaussian::squares_along_modes(few.t() * few, rows);
    BOOST_TEST(arma::abs(values.head(50)).max() < 1e-12);
    const arma::mat outside = rows * arma::null(few);
    BOOST_TEST(std::abs(arma::accu(squares.head(50)) - arma::dot(outside, outside)) < 1e-10);
}

BOOST_AUTO_TEST_SUITE_END()
