#include "plugins/readers/loading.hpp"

#include <cstdio>

BOOST_AUTO_TEST_SUITE(file_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

const std::string survey = "who,a,b,c\np,1,2,3\nq,4,NA,6\np,7,8,10\nr,0,1,5\n";

template <class C> bool provides(const std::string& parameters) {
    Traits traits;
    make<Source>("{use: file, path: unread, " + parameters + "}")->refine(traits);
    return traits.provided.contains(std::string(C::capability.id));
}

} // namespace

BOOST_AUTO_TEST_CASE(columns_come_in_the_order_asked) {
    const Loaded loaded(survey, "columns: [c, a], rows: [2, 3]");
    BOOST_TEST(loaded.names() == "c|a");
    BOOST_TEST(deviation(loaded.rows(), {{6, 4}, {10, 7}}) == 0.0);
    BOOST_TEST(Loaded(survey, "drop: [b]").names() == "a|c");
    BOOST_TEST(Loaded(survey, "columns: [2-4], drop: [3]").names() == "a|c");
    BOOST_TEST(refused(survey, {"data.drop", "\"d\"", "\"a\", \"b\""}, "drop: [d]"));
    BOOST_TEST(refused(survey, {"ends at 5", "4 rows"}, "rows: [1, 5]"));
    BOOST_CHECK_THROW(Loaded(survey, "rows: [3, 2]"), InputError);
}

BOOST_AUTO_TEST_CASE(faults_outside_the_choice_do_no_harm) {
    const Loaded loaded("a,b,note\n1,2,fine\n3,4,\n5,oops,x\nSource: us\n",
                        "drop: [note], rows: [1, 2]");
    BOOST_TEST(deviation(loaded.rows(), {{1, 2}, {3, 4}}) == 0.0);
}

BOOST_AUTO_TEST_CASE(missing_cells_follow_the_rule) {
    BOOST_TEST(refused(survey, {"data:3:3:", "\"b\"", "data.missing=drop_rows"}));
    const Loaded dropped(survey, "missing: drop_rows");
    BOOST_TEST(deviation(dropped.rows(), {{1, 2, 3}, {7, 8, 10}, {0, 1, 5}}) == 0.0);
    BOOST_TEST(dropped.context.said("1 of 4"));
    const Loaded left(survey, "missing: mean");
    BOOST_TEST(arma::uvec(arma::find_nonfinite(left.rows())).n_elem == 1U);
    BOOST_TEST(std::isnan(left.rows()(1, 1)));
    BOOST_TEST(refused("a,b\n1,\n2,\n", {"no values at all"}, "missing: mean, columns: [a, b]"));
    BOOST_TEST(refused("a,b\n1,\n,2\n", {"every row"}, "missing: drop_rows"));
}

BOOST_AUTO_TEST_CASE(transposing_takes_names_from_the_labels) {
    const Loaded loaded("gene,s1,s2,s3\nTP53,1,2,3\nMYC,4,5,7\n", "transpose: true");
    BOOST_TEST(loaded.names() == "TP53|MYC");
    BOOST_TEST(deviation(loaded.rows(), {{1, 4}, {2, 5}, {3, 7}}) == 0.0);
    BOOST_TEST(refused("gene,s1,s2,s3\nTP53,1,2,x\nMYC,4,5,7\n", {"data:2:4:", "\"x\""},
                       "transpose: true"));
}

BOOST_AUTO_TEST_CASE(sampling_is_described) {
    const Loaded named(survey, "missing: drop_rows, groups: who, order: time, center: false");
    const Sampling& sampling = named.dataset.samples->sampling();
    BOOST_TEST(arma::all(sampling.groups == arma::uvec{0, 0, 1}));
    BOOST_TEST((sampling.time_ordered && !sampling.center));
    const Loaded blocks(survey, "missing: drop_rows, groups: 2, effective_samples: 2.5");
    BOOST_TEST(arma::all(blocks.dataset.samples->sampling().groups == arma::uvec{0, 1, 1}));
    BOOST_TEST(std::abs(blocks.dataset.samples->degrees_of_freedom() - 1.5) < 1e-12);
    BOOST_TEST(Loaded(survey, "groups: a, drop: [b]").names() == "c");
    BOOST_TEST(refused(survey, {"only 4"}, "drop: [b], effective_samples: 5"));
}

BOOST_AUTO_TEST_CASE(a_third_value_is_located) {
    for (const auto& [text, reason] : {std::pair{"0,2\n1,5.1\n", "data:1:2: 2 is a third value"},
                                       std::pair{"-1,1\n1,0\n", "data:2:2: 0 is a third value"}}) {
        const Loaded loaded(text);
        BOOST_TEST((loaded.variables().domain == Domain::real));
        BOOST_TEST(loaded.variables().why_not_binary.find(reason) != std::string::npos);
    }
}

BOOST_AUTO_TEST_CASE(a_dash_is_standard_input) {
    const TempFolder folder;
    BOOST_TEST_REQUIRE(std::freopen(folder.write("piped", "1,2\n3,4\n").c_str(), "rb", stdin) !=
                       nullptr);
    TestContext context;
    const Dataset dataset = make<Source>("{use: file, path: '-'}")->load(context);
    BOOST_TEST(deviation(dataset.samples->rows(), {{1, 2}, {3, 4}}) == 0.0);
}

BOOST_AUTO_TEST_CASE(the_checksum_follows_the_content) {
    const auto checksum = [](const char* text) { return Loaded(text).dataset.inputs[0].checksum; };
    BOOST_TEST(checksum("1,2\n3,4\n") == checksum("1,2\n3,4\n"));
    BOOST_TEST(checksum("1,2\n3,4\n") != checksum("1,2\n3,5\n"));
}

BOOST_AUTO_TEST_CASE(a_covariance_is_read_with_its_count) {
    for (const char* text :
         {"a,b,c\n4,1,0\n1,2,.5\n0,.5,1\n", ",a,b,c\na,4,,\nb,1,2,\nc,0,.5,1\n"}) {
        const Loaded loaded(text, "covariance_of: 50, columns: [b, a]");
        const Samples& samples = *loaded.dataset.samples;
        BOOST_TEST(!samples.has_rows());
        BOOST_TEST(samples.count() == 50.0);
        BOOST_TEST(deviation(samples.moments()->covariance(), {{2, 1}, {1, 4}}) == 0.0);
    }
    const char* given = "covariance_of: 9";
    BOOST_TEST(refused("1,.9,.9\n.9,1,-.9\n.9,-.9,1\n", {"lowest eigenvalue is -0.8;"}, given));
    BOOST_TEST(refused("1,.2\n.3,1\n", {"data:2:1:", "symmetric"}, given));
    BOOST_TEST(refused("1,0\n0,1\n0,0\n", {"square"}, given));
    const Loaded rounded("1,1.00001\n1.00001,1\n", given);
    BOOST_TEST(arma::eig_sym(rounded.dataset.samples->moments()->covariance()).min() > -1e-15);
}

BOOST_AUTO_TEST_CASE(too_many_variables_are_refused_with_the_limit) {
    Random random(4, 0);
    BOOST_TEST(refused(as_text(arma::round(random.normals(3, 200'000))),
                       {"the limit is 100000", "data.transpose=true"}));
    BOOST_TEST(Loaded(as_text(random.normals(10, 2048))).rows().n_cols == 2048U);
}

BOOST_AUTO_TEST_CASE(the_truth_may_list_edges) {
    const TempFolder folder;
    for (const char* text :
         {"\"Cause\",\"Effect\"\n\"c\",\"a\"\n\"a\",\"b\"\n", "a c\nb a\n",
          "from,to,weight\na,c,0.5\na,b,-1\nb,c,0\n", "1,3\n3,1\n1,2\n",
          "a;c;yes\na;b;0,5\nb;c;0,0\nc;b;FALSE\n",
          // As R writes them, and ebmlab.
          "\"\",\"from\",\"to\"\n\"1\",\"a\",\"c\"\n\"2\",\"a\",\"b\"\n",
          "\"\",\"V1\",\"V2\"\n\"1\",1,3\n\"2\",3,1\n\"3\",1,2\n",
          "\"from\" \"to\"\n\"1\" 1 3\n\"2\" 1 2\n", "1,a,c\n2,a,b\n",
          "rank,variable_1,variable_2,coupling\n1,a,c,0.5\n2,a,b,-0.2\n3,b,c,0\n"}) {
        const std::string truth = "truth: " + folder.write("edges", text);
        const Loaded loaded(survey, "missing: mean, " + truth);
        BOOST_TEST(deviation(*loaded.dataset.truth.edges, {{0, 1, 1}, {1, 0, 0}, {1, 0, 0}}) ==
                   0.0);
        BOOST_TEST(!loaded.dataset.truth.couplings);
        BOOST_TEST((provides<TrueEdges>(truth) && !provides<TrueCouplings>(truth)));
        BOOST_TEST(arma::accu(*Loaded(survey, "drop: [b], " + truth).dataset.truth.edges) == 2.0);
    }
    BOOST_TEST(refused(survey, {"edges:2:2:", "\"z\""},
                       "missing: mean, truth: " + folder.write("edges", "a,b\na,z\n")));
}

BOOST_AUTO_TEST_CASE(the_truth_may_be_a_matrix) {
    const TempFolder folder;
    const arma::mat precision{{2, 1, 0}, {1, 3, 0}, {0, 0, 4}};
    for (const char* text : {"2,1,0\n1,3,0\n0,0,4\n", "name,c,b,a\nc,4,0,0\nb,0,3,1\na,0,1,2\n"}) {
        const std::string given = "center: false, truth: " + folder.write("truth", text);
        const Truth truth = Loaded(survey, "missing: mean, " + given).dataset.truth;
        BOOST_TEST(deviation(*truth.couplings, precision) == 0.0);
        BOOST_TEST(arma::accu(*truth.edges) == 2.0);
        BOOST_TEST(deviation(truth.population->moments()->covariance() * precision,
                             arma::eye(3, 3)) < 1e-14);
        BOOST_TEST((provides<TrueCouplings>(given) && provides<Population>(given)));
    }
    BOOST_TEST(refused(survey, {"2 by 2", "3 variables"},
                       "missing: mean, truth: " + folder.write("truth", "1,0\n0,1\n")));
}

BOOST_AUTO_TEST_SUITE_END()
