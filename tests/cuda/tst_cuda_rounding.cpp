#include "compute/analysis/profile/resident_profiles.h"
#include "compute/core/random.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

namespace {

/// Each point of the last axis has one value, the same all along the first.
std::vector<double> constantAlongFirst(Index first, Index last)
{
    Random random(1);
    std::vector<double> row(last);
    std::ranges::generate(row, [&] { return 1 + random.uniform(); });
    std::vector<double> values;
    for (Index i = 0; i < first; ++i)
        values.insert(values.end(), row.begin(), row.end());
    return values;
}

} // namespace

/// Where a GPU's arithmetic differs from a CPU's, unless it is told not to.
class CudaRounding : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void scaledConstantVoxelsHaveNoF_data() { addDeviceRows(); }
    void scaledConstantVoxelsHaveNoF()
    {
        std::string table = "group,age\n";
        for (int sample = 0; sample < 12; ++sample)
            table += fmt::format("g{},{}\n", sample % 2, 20 + sample * sample % 17);
        const Result result = run({.variables = {arrayOf("data", {12, 40}, constantAlongFirst(12, 40))}},
                                  {.analysis = Analysis::Fmap,
                                   .quantities = {"1.1*data"},
                                   .groups = m_scratch.write("table.csv", table),
                                   .columns = {"group"},
                                   .covariates = {"age"}},
                                  currentDevice());
        VERIFY_CLOSE(result.at("F").values(), std::vector(40, gap), 0);
    }

    void equalSquaresCancel_data() { addDeviceRows(); }
    void equalSquaresCancel()
    {
        const std::vector<double> values = constantAlongFirst(1, 200);
        const Result result = run({.variables = {arrayOf("u", {200}, values), arrayOf("w", {200}, values)}},
                                  {.quantities = {"sqrt(u*u - w*w)"}, .stats = "count"}, currentDevice());
        QCOMPARE(result.variables.at(0).values()[0], 0.0);
        QCOMPARE(result.variables.at(1).values()[0], 200.0);
    }

    void uniformLevelsHaveNoPrimesAndNoPower_data() { addDeviceRows(); }
    void uniformLevelsHaveNoPrimesAndNoPower()
    {
        std::vector<double> values;
        for (const double level : constantAlongFirst(1, 20))
            values.insert(values.end(), std::size_t{16} * 23, level);
        const Dataset dataset{.variables = {arrayOf("data", {20, 16, 23}, values)}};
        const Result rising = run(dataset, {.quantities = {"1.1*data"}, .where = "(1.1*data)' > 0"}, currentDevice());
        VERIFY_CLOSE(rising.at("fraction").values(), std::vector(20, 0.0), 0);
        for (const Names& alongAndSelect : {Names{"x", "x=:16"}, {"x", "x=:15"}, {"x,y", "x=:16"}}) {
            const Request request{.analysis = Analysis::Spectrum,
                                  .quantities = {"1.1*data"},
                                  .select = {alongAndSelect[1]},
                                  .along = alongAndSelect[0]};
            QCOMPARE(std::ranges::max(run(dataset, request, currentDevice()).variables[0].values()), 0.0);
        }
    }

    /// Only one block of four can be shuffled, which gives 6 labellings, and the true one has by far the largest F.
    void aStrongEffectAmongManySamplesKeepsItsTie_data() { addDeviceRows(); }
    void aStrongEffectAmongManySamplesKeepsItsTie()
    {
        constexpr Index samples = 2000;
        Random random(2);
        std::string table = "group,block\n";
        std::vector<double> values;
        for (Index sample = 0; sample < samples; ++sample) {
            table += fmt::format("g{},b{}\n", sample % 2, sample < 4 ? 0 : sample);
            values.push_back(static_cast<double>(sample % 2) + 0.1 * random.normal());
        }
        const Request request{.analysis = Analysis::Fmap,
                              .groups = m_scratch.write("table.csv", table),
                              .columns = {"group"},
                              .permutations = "100",
                              .blocks = "block"};
        QCOMPARE(
            run({.variables = {arrayOf("y", {samples}, values)}}, request, currentDevice()).at("p_fwe").values()[0],
            1.0 / 6);
    }
};

HALOCLINE_SUITE(CudaRounding)
#include "tst_cuda_rounding.moc"
