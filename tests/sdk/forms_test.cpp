#include "support/harness.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(forms_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

void expect_form_of(const Symmetric& form, const arma::mat& matrix) {
    const arma::uvec rows{3, 0, 7, 7};
    const arma::uvec columns{7, 1};
    const arma::mat probes = Random(2, 0).normals(3, matrix.n_rows);
    BOOST_TEST(deviation(form.diagonal(), matrix.diag()) < 1e-12);
    BOOST_TEST(deviation(form.block(rows, columns), matrix(rows, columns)) < 1e-12);
    BOOST_TEST(deviation(form.times(probes), probes * matrix) < 1e-12);
    BOOST_TEST(deviation(form.along(probes.t()), arma::diagvec(probes * matrix * probes.t())) <
               1e-12);
    BOOST_TEST(deviation(arma::sort(form.eigenvalues()), arma::eig_sym(matrix)) < 1e-12);
    BOOST_TEST(deviation(*form.dense(), matrix) < 1e-12);
}

} // namespace

BOOST_AUTO_TEST_CASE(the_eigensolver_agrees_with_lapack_at_any_size_and_scale) {
    for (const std::size_t n : {1U, 2U, 3U, 33U, 34U, 100U, 641U}) {
        const arma::mat noise = Random(n, 0).normals(n, n);
        const arma::mat diagonal = arma::diagmat(noise);
        for (const arma::mat& matrix : {arma::mat(noise + noise.t()), diagonal, arma::mat(n, n)}) {
            for (const double scale : {1.0, 1e-200, 1e200}) {
                const Spectrum found = Spectrum::of(scale * matrix);
                const arma::mat& vectors = found.basis->vectors();
                const arma::vec values = found.values / scale;
                BOOST_TEST(deviation(values, arma::eig_sym(matrix)) < 1e-11);
                BOOST_TEST(deviation(vectors.t() * vectors, arma::eye(n, n)) < 1e-12);
                BOOST_TEST(deviation(found.basis->compose(values), matrix) < 1e-11);
            }
        }
    }
    BOOST_CHECK_THROW(Spectrum::of(arma::mat{{1, arma::datum::nan}, {0, 1}}), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(few_rows_give_a_factor_and_a_thin_basis_that_act_as_their_matrices) {
    const arma::mat rows = Random(1, 0).normals(6, 20) + 3.0;
    const auto moments = Moments::of_rows(share(rows), true);
    BOOST_TEST_REQUIRE(moments->form().factor() != nullptr);
    const arma::mat covariance = arma::cov(rows, 1);
    expect_form_of(moments->form(), covariance);
    expect_form_of(*moments->scatter_form_about(arma::zeros(20)), rows.t() * rows / 6.0);

    const auto& [values, basis] = moments->spectrum();
    BOOST_TEST(basis->held().n_cols == 5U);
    const arma::mat shifted = covariance + arma::eye(20, 20);
    BOOST_TEST(basis->is_thin_for(1.0 / (values + 1.0)));
    expect_form_of(*Symmetric::of_spectrum({1.0 / (values + 1.0), basis}), arma::inv(shifted));
    const SharedMatrix other = share(arma::cov(Random(3, 0).normals(30, 20)));
    BOOST_TEST(std::abs(arma::dot(values + 1.0, basis->diagonal_for(values + 1.0, other)) -
                        arma::dot(shifted, *other)) < 1e-11);
}

BOOST_AUTO_TEST_CASE(a_thin_basis_is_completed_for_values_that_differ_on_its_rest) {
    const Spectrum thin = Spectrum::of_factor(Random(1, 0).normals(4, 12));
    const arma::mat& all = thin.basis->vectors();
    BOOST_TEST(deviation(all.t() * all, arma::eye(12, 12)) < 1e-13);
    BOOST_TEST(deviation(all.tail_cols(4), thin.basis->held()) == 0.0);
    const arma::vec values = arma::regspace(1, 12);
    BOOST_TEST(!thin.basis->is_thin_for(values));
    expect_form_of(*Symmetric::of_spectrum({values, thin.basis}),
                   arma::symmatu(all * arma::diagmat(values) * all.t()));
}

BOOST_AUTO_TEST_CASE(a_thin_basis_stays_orthogonal_when_scales_are_far_apart) {
    arma::mat factor = Random(1, 0).normals(10, 40);
    factor.col(0) *= 1e6;
    const Spectrum spectrum = Spectrum::of_factor(factor);
    const arma::mat& held = spectrum.basis->held();
    BOOST_TEST(deviation(held.t() * held, arma::eye(10, 10)) < 1e-13);
}

BOOST_AUTO_TEST_CASE(a_view_gives_the_cells_that_copies_would) {
    const arma::mat cells = Random(1, 0).normals(2500, 4);
    const arma::uvec rows = Random(2, 0).permutation(2500).head(2100);
    const arma::uvec columns{3, 0, 2};
    const arma::vec shift{1, 2, 3};
    const arma::vec factors = Random(3, 0).uniforms(2100, 1);
    arma::mat expected = cells(rows, columns);
    RowView view = RowView(share(cells)).of_rows(rows).of_columns(columns);
    for (int twice = 0; twice < 2; ++twice) {
        view = view.rescaled(shift, shift).stretched(shift, factors);
        expected = (expected.each_row() - shift.t()).eval().each_row() / shift.t();
        expected = (expected.each_row() - shift.t()).eval().each_col() % factors;
        expected.each_row() += shift.t();
    }
    BOOST_TEST(deviation(*view.matrix(), expected) < 1e-15);
    BOOST_TEST(deviation(view.column(1), expected.col(1)) < 1e-15);
    arma::mat gathered(arma::size(expected));
    view.for_each_block([&](std::size_t first, const arma::mat& block) {
        gathered.rows(first, first + block.n_rows - 1) += block;
    });
    BOOST_TEST(deviation(gathered, expected) < 1e-15);
    const arma::uvec few{2, 2, 1};
    BOOST_TEST(deviation(*view.of_rows(few).of_columns(few).matrix(), expected(few, few)) < 1e-15);
    BOOST_CHECK_THROW((void)view.of_columns({3}), std::out_of_range);
}

BOOST_AUTO_TEST_CASE(a_wide_table_with_gaps_keeps_the_variances_of_its_observed_cells) {
    const arma::mat rows = Random(1, 0).normals(8, 1001);
    arma::uchar_mat observed(8, 1001, arma::fill::ones);
    observed(0, 5) = observed(1, 5) = 0;
    const auto moments = Moments::of_rows(share(rows), true, {}, observed);
    BOOST_TEST(moments->form().factor() != nullptr);
    BOOST_TEST(std::abs(moments->variances()[5] - arma::var(rows.col(5).tail(6), 1)) < 1e-13);
    BOOST_TEST(std::abs(moments->variances()[6] - arma::var(rows.col(6), 1)) < 1e-13);
}

BOOST_AUTO_TEST_SUITE_END()
