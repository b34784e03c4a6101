#include "registry/control_groups.hpp"
#include "support/process.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(limits_test)

using namespace ebmlab;
using namespace ebmlab::test;

BOOST_AUTO_TEST_CASE(control_groups_of_both_versions_cap_memory_and_processors) {
    const TempFolder first;
    first.write("proc/self/cgroup", "4:memory:/slurm/job\n2:cpu,cpuacct:/docker/unseen\n0::/\n");
    first.write("sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "3000\n");
    first.write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "9223372036854771712\n");
    first.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
    first.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    BOOST_TEST(host::read_group_caps(first.path()).bytes == 3000.0);
    BOOST_TEST(host::read_group_caps(first.path()).processors == 1.5);
    first.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    BOOST_TEST(std::isinf(host::read_group_caps(first.path()).processors));

    const TempFolder second;
    second.write("proc/self/cgroup", "0::/user/job\n");
    second.write("sys/fs/cgroup/user/memory.max", "max\n");
    second.write("sys/fs/cgroup/user/cpu.max", "400000 100000\n");
    second.write("sys/fs/cgroup/user/job/memory.max", "5000\n");
    second.write("sys/fs/cgroup/user/job/cpu.max", "max 100000\n");
    BOOST_TEST(host::read_group_caps(second.path()).bytes == 5000.0);
    BOOST_TEST(host::read_group_caps(second.path()).processors == 4.0);
}

BOOST_AUTO_TEST_CASE(a_job_of_days_says_so) {
    const auto work = std::make_shared<TempFolder>();
    work->write("p.yaml", R"(
data: {use: gaussian_power_law, n: 5}
estimators: {e: {model: gebm, trainer: {use: score_matching, learning_rate: 1e-6, steps: 10}}}
)");
    BOOST_TEST(!contains(shell(work, "ebmlab run p.yaml -o brief").err, "days"));
    for (const char* size : {"steps=1e12", "steps=1e8 repeats=100000"}) {
        // The first line ends the job. The timeout only keeps a silent one from running for days.
        const Outcome run = shell(work, fmt::format(R"(rm -f said; mkfifo said
timeout 60 ebmlab run p.yaml estimators.e.trainer.{} -o out --force 2> said &
{{ head -n 1; kill $!; cat; }} < said; wait)",
                                                    size));
        BOOST_TEST(run.out.starts_with("warning: At its present pace"), run.out);
    }
}

// The address sanitizer maps terabytes, and must be the first library to load.
#ifndef __SANITIZE_ADDRESS__

BOOST_AUTO_TEST_CASE(under_any_ulimit_a_small_fit_ends_or_is_refused) {
    const auto work = std::make_shared<TempFolder>();
    work->write_rows("rows.csv", Random(1, 1).normals(60, 5));
    const auto fit = [&](const std::string& limit, const std::string& flags = "") {
        return shell(work,
                     fmt::format("ulimit {}; timeout -s KILL 60 ebmlab fit rows.csv --force {}",
                                 limit, flags));
    };
    for (const char* limit : {"-v 350000", "-v 500000", "-d 250000"}) {
        BOOST_TEST(fit(limit).status == 0, limit);
        BOOST_TEST(fit(limit, "--threads 16").status == 0, limit);
    }
    for (const Outcome& run : {fit("-v 160000"), fit("-v 350000", "--blas-threads 4")}) {
        BOOST_TEST(run.status == 2);
        BOOST_TEST(contains(run.err, "`ulimit`"), run.err);
    }
}

BOOST_AUTO_TEST_CASE(a_job_past_the_limit_is_refused_before_any_work) {
    const auto work = std::make_shared<TempFolder>();
    for (const arma::mat& data : {Random(1, 1).normals(1500, 1500),
                                  arma::mat(arma::sign(Random(1, 1).normals(50, 2000)))}) {
        work->write_rows("rows.csv", data);
        const Outcome run = shell(work, "ulimit -v 900000; ebmlab fit rows.csv -o out");
        BOOST_TEST(run.status == 2);
        BOOST_TEST(contains(run.err, fmt::format("{} rows of {} variables would take about",
                                                 data.n_rows, data.n_cols)),
                   run.err);
        BOOST_TEST(!std::filesystem::exists(run.file("")));
    }
}

#ifdef __x86_64__
BOOST_AUTO_TEST_CASE(an_unknown_processor_gets_a_fast_kernel_unless_the_user_names_one,
                     *boost::unit_test::precondition([](boost::unit_test::test_unit_id) {
                         return __builtin_cpu_supports("avx") != 0;
                     })) {
    const auto work = std::make_shared<TempFolder>();
    work->write_rows("rows.csv", Random(1, 1).normals(60, 5));
    const auto is_slow = [&](const std::string& setting) {
        const Outcome run = shell(
            work, fmt::format("env -u OPENBLAS_CORETYPE {} LD_PRELOAD='{}' ebmlab fit rows.csv "
                              "-o out --force",
                              setting, EBMLAB_UNKNOWN_PROCESSOR));
        BOOST_TEST_REQUIRE(run.status == 0, run.err);
        return contains(read_text(run.file("run.json")), R"("blas_kernel": "Prescott")");
    };
    BOOST_TEST(!is_slow(""));
    BOOST_TEST(is_slow("OPENBLAS_CORETYPE=Prescott"));
}
#endif

#endif

BOOST_AUTO_TEST_SUITE_END()
