#include "compute/core/random.h"
#include "tests/support/model_requests.h"

#include <boost/math/distributions/binomial.hpp>

using namespace halocline;
using namespace halocline::test;

namespace {

constexpr Index nullSamples = 32;
constexpr Index nullSide = 8;

/// What a null study has beside smooth normal noise.
enum Hazard { Nothing = 0, AgeEffect = 1, UnequalNoise = 2, EdgeGaps = 4, SubjectMeans = 8 };

/// Groups of 8 and 24, which differ in age. Each subject has two visits.
std::string nullTable()
{
    Random random(0);
    std::string table = "group,three,age,subject,visit,snp1,snp2,snp3\n";
    for (Index i = 0; i < nullSamples; ++i) {
        const auto snp = [&] { return random.below(15) == 0 ? "NA" : std::to_string(random.below(3)); };
        table += fmt::format("{},g{},{}.5,{},{}", i < 8 ? "a" : "b", i % 3, 20 + i + i * 7 % 11, i / 2,
                             i % 2 == 0 ? "pre" : "post");
        for (int column = 0; column < 3; ++column)
            table += "," + snp();
        table += "\n";
    }
    return table;
}

Values smoothNoise(Random& random)
{
    Values white((nullSide + 1) * (nullSide + 1));
    std::ranges::generate(white, [&] { return random.normal(); });
    Values smooth;
    forEachIndex({nullSide, nullSide}, [&](const Shape& index) {
        const double* corner = &white[offsetOf(index, {nullSide + 1, 1})];
        smooth.push_back((corner[0] + corner[1] + corner[nullSide + 1] + corner[nullSide + 2]) / 2);
    });
    return smooth;
}

Dataset nullStudy(std::uint64_t seed, std::uint64_t kind, int hazards)
{
    Random random(seed, kind);
    Values values;
    Values own(nullSide * nullSide);
    for (Index i = 0; i < nullSamples; ++i) {
        if ((hazards & SubjectMeans) != 0 && i % 2 == 0)
            own = smoothNoise(random);
        const double spread = (hazards & UnequalNoise) != 0 && i < 8 ? 2 : 1;
        const double trend = (hazards & AgeEffect) != 0 ? static_cast<double>(i + i * 7 % 11) / 8 : 0;
        for (Index voxel = 0; const double noise : smoothNoise(random)) {
            // Toward one edge, most samples are missing.
            const double missing
                = (hazards & EdgeGaps) != 0 ? std::array{0.8, 0.5, 0.2, 0.0}[std::min<Index>(voxel % nullSide, 3)] : 0;
            values.push_back(random.uniform() < missing ? gap : spread * noise + trend + 2 * own[voxel]);
            ++voxel;
        }
    }
    return {.variables = {arrayOf("y", {nullSamples, nullSide, nullSide}, values)}};
}

} // namespace

/// It prints the rates of the manual's table. HALOCLINE_NULL_STUDIES sets how many studies each kind of test gets.
class ErrorRates : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    std::string m_table = m_scratch.write("null.csv", nullTable());
    std::uint64_t m_kind = 0;

private slots:
    void areFivePercent_data()
    {
        QTest::addColumn<OptionTexts>("options");
        QTest::addColumn<int>("hazards");
        const auto add = [](const char* name, const OptionTexts& options, int hazards) {
            QTest::newRow(name) << options << hazards;
        };
        add("F of three groups", {{"column", "three"}}, Nothing);
        add("t of groups that differ in age", {{"model", "group + age"}, {"contrast", "a - b"}}, AgeEffect);
        add("the same, with gaps", {{"model", "group + age"}, {"contrast", "a - b"}}, AgeEffect | EdgeGaps);
        add("one-sided t of a slope", {{"model", "age"}, {"tail", "greater"}}, Nothing);
        add("F of an interaction", {{"model", "three * age"}, {"test", "three:age"}}, AgeEffect);
        add("t of the mean", {{"model", "1"}}, UnequalNoise);
        add("paired t", {{"column", "visit"}, {"within", "subject"}, {"contrast", "post - pre"}}, SubjectMeans);
        add("whole blocks", {{"column", "group"}, {"blocks", "subject"}, {"whole-blocks", "on"}}, SubjectMeans);
        add("Welch's F", {{"column", "group"}, {"welch", "on"}}, UnequalNoise);
        add("three additive SNPs", {{"column", "snp*"}, {"additive", "on"}, {"covariate", "age"}}, AgeEffect);
    }

    void areFivePercent()
    {
        QFETCH(OptionTexts, options);
        QFETCH(int, hazards);
        const int studies = std::max(qEnvironmentVariableIntValue("HALOCLINE_NULL_STUDIES"), 1000);
        Request request{.analysis = Analysis::Fmap, .groups = m_table, .permutations = "99", .threads = "1"};
        for (const auto& [name, text] : options)
            requestOption(Analysis::Fmap, name)->assign(request, {text});
        request.tfce = !request.additive;
        request.cluster = request.tfce ? "p<0.1" : "";
        std::map<std::string, int> rejections;
        ++m_kind;
        for (int study = 0; study < studies; ++study) {
            request.seed = std::to_string(study);
            const Result result = run(nullStudy(study, m_kind, hazards), request);
            for (const char* name : {"p_fwe", "p_cluster", "p_tfce"})
                if (const Variable* p = result.find(name))
                    rejections[name] += extremesOf(*p->source).low <= 0.05 ? 1 : 0;
        }
        // With nearly 30 rates, each gets the 99.9% range. Sizes are whole numbers, whose ties can only lower a rate.
        for (const auto& [name, count] : rejections) {
            qInfo("%s: %.1f%%", name.c_str(), 100.0 * count / studies);
            QCOMPARE_LE(count, quantile(boost::math::binomial(studies, 0.05), 0.9995));
            QCOMPARE_GE(count, quantile(boost::math::binomial(studies, name == "p_cluster" ? 0.04 : 0.05), 0.0005));
        }
    }
};

HALOCLINE_SUITE(ErrorRates)
#include "tst_error_rates.moc"
