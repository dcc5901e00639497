#include "compute/core/files.h"
#include "tests/app/program.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

namespace {

/// Every cell of a table, with NaN for an empty one or for text.
std::vector<double> numbersIn(const std::string& csv)
{
    std::vector<double> numbers;
    for (const std::string& cell : split(csv, ",\n"))
        numbers.push_back(parseNumber(cell).value_or(gap));
    return numbers;
}

} // namespace

class Mpi : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    Outcome overThreeRanks(const std::string& arguments)
    {
        return shell(fmt::format("timeout 100 '{}' -n 3 halocline-mpi {}", HALOCLINE_MPIEXEC, arguments), m_scratch);
    }

private slots:
    void initTestCase()
    {
        if (std::string_view(HALOCLINE_MPIEXEC).empty())
            SKIP_WITHOUT("mpi", "This build has no MPI");
        QCOMPARE(
            shell("halocline demo -o demo.nc && (echo a,b; seq 30 | awk '{print $1 % 2 \",\" int($1 / 11)}') > two.csv",
                  m_scratch)
                .status,
            0);
    }

    void agreesWithOneProcess_data()
    {
        QTest::addColumn<QString>("call");
        for (const char* call :
             {"profile -v \"w'T'\" -v tke --stats std,min,count --over x,y,time --memory 1M",
              "profile -v \"abs(w')\" --where \"T' > 0\" --select time=0 --memory 256K",
              "profile -v T --select time=0,z=3 --over x", // One slab.
              "spectrum -v w --along x --over y,z --cross T --select time=1 --memory 256K",
              "fft -v u --along y --select time=0,z=:2,x=:16 --memory 32K",
              "fft -v u --along y --select time=0,x=:20 --memory 400K", // This and the next four wait on disk.
              "profile -v \"T'\" --over none --primes-about x,y --select time=0,z=:4 --memory 512K",
              "fft -v u --along y --select time=0,z=:20,x=3,9,4,1,0,2,5,7,100,8 --memory 256K",
              "fmap -v sst --memory 1M",
              "spectrum -v w --along x --over none --select time=0,z=:3 --memory 512K",
              "fmap -v sst --select x=5,90,7 --permutations 50",
              "histogram -v w --over x,y,z --select time=0 --memory 1M",
              "profile -v mld -v \"integral(cumint(w'T', z), z)\" --select time=0 --memory 1M",
              "profile -v \"w'T'\" --levels T=19.5:20:0.1 --select time=0 --memory 1M",
              "profile -v T --layers depth=0:64:16 --path 10,10:100,80 --select time=0",
              "modes -v sst --modes 3 --memory 1M",
              "modes -v T --samples x --select time=0,y=0 --modes 3",
              "fmap -v sst --permutations 200 --select x=30:60,y=60:90 --memory 256K",
              ("fmap -v sst --contrast 2-0 --tfce --cluster 'p<0.01' --permutations 21 --select x=30:60,y=60:90 "
               "--memory 256K"),
              "fmap -v sst --model 1 --smooth 9 --select x=30:60,y=60:90 --permutations 9 --memory 256K",
              ("fmap -v sst --groups two.csv --column a --column b --select x=:20 --permutations 9 --memory 256K "
               "--peaks peaks.csv")})
            QTest::newRow(call) << call;
    }
    void agreesWithOneProcess()
    {
        QFETCH(QString, call);
        const auto withPeaks = [&](const Outcome& outcome) {
            return numbersIn(outcome.out + shell("cat peaks.csv; rm peaks.csv", m_scratch).out);
        };
        const Outcome alone = shell("halocline " + call.toStdString() + " demo.nc", m_scratch);
        QVERIFY2(alone.status == 0, alone.errors.c_str());
        const std::vector<double> expected = withPeaks(alone);
        const Outcome shared = overThreeRanks(call.toStdString() + " demo.nc");
        QVERIFY2(shared.status == 0, shared.errors.c_str());
        const std::vector<double> found = withPeaks(shared);
        QCOMPARE(found.size(), expected.size());
        for (std::size_t i = 0; i < found.size(); ++i)
            VERIFY_CLOSE(std::span(&found[i], 1), {expected[i]}, 1e-9, 1e-9);
    }

    void collectsALargeResultInFortranOrder()
    {
        m_scratch.write("f.npy", npyBytes("<f8", "40, 64, 30", true, test::bytesOf(ramp(Index{40} * 64 * 30))));
        for (const std::string call :
             {"fft f.npy --along y,x --memory 512K", "profile f.npy --over none --memory 512K"})
            QVERIFY(overThreeRanks(call).out == shell("halocline " + call, m_scratch).out);
        QCOMPARE_GT(shell("halocline fft f.npy --along y,x --memory 512K", m_scratch).out.size(), 1'000'000U);
    }

    void aFailingRankEndsTheJobWithItsMessage()
    {
        m_scratch.write("cut/.zarray",
                        R"({"shape":[3,100],"chunks":[1,100],"dtype":"<f8","order":"C","fill_value":0})");
        m_scratch.write("cut/2.0", "short");
        const Outcome cut = overThreeRanks("profile cut --memory 4K -o a.csv");
        QCOMPARE(cut.status, 1);
        VERIFY_CONTAINS(cut.errors, "rank 2: halocline: ");
        VERIFY_CONTAINS(cut.errors, "cut/2.0 cannot be read");
        QVERIFY(!contains(m_scratch.files(), "a.csv"));

        const Outcome wrong = overThreeRanks("profile demo.nc -v nothing");
        QCOMPARE(wrong.status, 2);
        VERIFY_CONTAINS(wrong.errors, "'nothing'");
    }
};

HALOCLINE_SUITE(Mpi)
#include "tst_mpi.moc"
