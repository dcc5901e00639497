#include "compute/io/tables/sample_table.h"
#include "compute/service/model_offer.h"
#include "compute/statistics/adjustment.h"
#include "tests/support/model_requests.h"
#include "tests/support/plain_models.h"

using namespace halocline;
using namespace halocline::test;

class LinearModels : public QObject {
    Q_OBJECT

    const std::string m_table = modelAnswers()["table"];
    const Values m_values = valuesIn(modelAnswers()["y"]);
    const Dataset m_data{.variables = {arrayOf("y", {36, 5}, m_values)}};
    Scratch m_scratch;

    Result fit(const OptionTexts& options) const { return fmapOf(m_data, m_table, options); }

    static std::string remarksOf(const Result& result) { return join(result.notes) + " ⚠ " + join(result.warnings); }

    /// A column for each of three groups, and age.
    [[nodiscard]] OptionTexts fslFiles(const std::string& contrasts) const
    {
        const SampleTable table = parseTable(m_table, "t", 36);
        std::string design = "/NumWaves 4\n/NumPoints 36\n/Matrix\n";
        for (std::size_t row = 0; const std::string& group : table.column(0))
            design += fmt::format("{:d} {:d} {:d} {}\n", group == "ctl", group == "mci", group == "pat",
                                  table.column(2)[row++]);
        return {{"design", m_scratch.write("d.mat", design)}, {"contrasts", m_scratch.write("d.con", contrasts)}};
    }

private slots:
    void matchStatsmodels_data() { addDeviceRows(); }
    void matchStatsmodels()
    {
        for (const nlohmann::json& answer : modelAnswers()["models"]) {
            const Result result = fmapOf(m_data, m_table, answer["options"], currentDevice());
            for (const auto& [name, values] : answer["maps"].items()) {
                const std::string fault = firstMismatch(result.at(name).values(), valuesIn(values), 1e-8);
                QVERIFY2(fault.empty(), fmt::format("{} of {}: {}", name, answer["options"].dump(), fault).c_str());
            }
        }
    }

    void fslFilesGiveWhatTheModelDoes()
    {
        OptionTexts files = fslFiles("/ContrastName2 early\n/Matrix\n-1 0 1 0\n-1 1 0 0\n0 -1 1 0\n");
        const auto modelled
            = [&](const char* option, const char* text) { return fit({{"model", "group + age"}, {option, text}}); };
        const Result first = fmapOf(m_data, "", files);
        VERIFY_CLOSE(first.at("effect").values(), modelled("contrast", "pat - ctl").at("effect").values(), 1e-11);
        VERIFY_CONTAINS(join(first.warnings), "has 3 contrasts");
        files["contrast"] = "early";
        VERIFY_CLOSE(fmapOf(m_data, "", files).at("t").values(), modelled("contrast", "mci - ctl").at("t").values(),
                     1e-11);
        files.merge(OptionTexts{{"test", "all"}, {"permutations", "9"}});
        files.erase("contrast");
        VERIFY_CLOSE(fmapOf(m_data, "", files).at("F").values(), modelled("test", "group").at("F").values(), 1e-11);
        VERIFY_CONTAINS(remarksOf(fmapOf(m_data, "", files)), "9 shuffles");
        VERIFY_ERROR(fmapOf(m_data, "", fslFiles("1 -1\n")), "has 2 columns");
        const std::string twins = m_scratch.write("twins.mat", join(Names(36, "1 1"), "\n"));
        VERIFY_ERROR(fit({{"design", twins}, {"contrasts", m_scratch.write("c", "/ContrastName1 left\n1 0\n")}}),
                     "The contrast 'left' of");
    }

    void refusesByNameWhatCannotBeEstimated()
    {
        VERIFY_ERROR(fit({{"model", "arm * visit"}, {"within", "subject"}, {"contrast", "drug - sham"}}),
                     "The contrast 'drug - sham' cannot be estimated");
        VERIFY_ERROR(fit({{"model", "visit"}, {"within", "subject"}, {"test", "mean"}}), "'mean' cannot be estimated");
        VERIFY_ERROR(fit({{"model", "arm + factor(subject)"}, {"test", "arm"}}), "The term 'arm' cannot be estimated");
        VERIFY_ERROR(fit({{"model", "group + age"}}), "Say what to test");
        VERIFY_ERROR(fit({{"model", "group:age"}}), "without its part");
        VERIFY_ERROR(fit({{"model", "group + log(age)"}}), "the only function is factor()");
        VERIFY_ERROR(fit({{"model", "0 + group"}}), "leaves out the mean");
        VERIFY_ERROR(fit({{"model", "group + aeg"}, {"test", "group"}}), "no column 'aeg'");
        VERIFY_ERROR(fit({{"model", "group"}, {"test", "sex"}}), "is not a term of the model");
        VERIFY_ERROR(fit({{"model", "group"}, {"contrast", "pat - control"}}), "levels of group (ctl, mci, pat)");
        VERIFY_ERROR(fit({{"model", "group"}, {"contrast", "pat - pat"}}), "is 0 whatever the data");
        VERIFY_ERROR(fit({{"model", "factor(site) + factor(subject)"}, {"contrast", "2 - 1"}}),
                     "Write site[2] or subject[2]");
        VERIFY_ERROR(fit({{"column", "group"}, {"tail", "less"}}), "an F has no sign");
        VERIFY_ERROR(fit({{"model", "group + age"}, {"test", "group"}, {"welch", "on"}}), "Welch's F is of one factor");
    }

    void saysHowEachColumnWasTaken()
    {
        const std::string remarks = remarksOf(fit({{"column", "visit"}, {"covariate", "subject,age"}}));
        VERIFY_CONTAINS(remarks, "visit is a factor of 3 levels; subject is a slope, centred on 6.5; age is a slope");
        VERIFY_CONTAINS(remarks, "⚠ subject holds whole numbers that look like codes");
        QCOMPARE(remarksOf(fit({{"model", "age + factor(site)"}, {"test", "age"}})).find("codes"), std::string::npos);
        const Result blocked
            = fit({{"column", "visit"}, {"covariate", "subject,arm"}, {"blocks", "subject"}, {"permutations", "9"}});
        VERIFY_CLOSE(blocked.at("F").values(), fit({{"column", "visit"}, {"within", "subject"}}).at("F").values(),
                     1e-11);
        VERIFY_CONTAINS(remarksOf(fit({{"column", "subject"}})), "give --model \"subject\"");
        const Result stuck = fit({{"column", "arm"}, {"blocks", "subject"}, {"permutations", "99"}});
        VERIFY_CONTAINS(join(stuck.warnings), "only 1 labelling");
        VERIFY_CONTAINS(join(stuck.warnings), "Give --whole-blocks");
    }

    void leavesOutSparseAndConstantVoxels_data() { addDeviceRows(); }
    void leavesOutSparseAndConstantVoxels()
    {
        const Result sparse = fmapOf(m_data, m_table, {{"column", "sex"}, {"min-samples", "90%"}}, currentDevice());
        VERIFY_CLOSE(sparse.at("df2").values(), {34, 34, 34, 32, gap}, 0);
        VERIFY_CONTAINS(join(sparse.notes), "1 have fewer samples than --min-samples");
        const Dataset small{.variables = {arrayOf("y", {3, 3}, {7, 0, 1, 7, 1, 2, 7, 2, 6})}};
        const Result mean = fmapOf(small, "", {{"model", "1"}}, currentDevice());
        VERIFY_CLOSE(mean.at("effect").values(), {gap, 1, 3}, 1e-15);
        VERIFY_CONTAINS(join(mean.warnings), "1 voxels are exactly 0 in some samples");
        QVERIFY(fmapOf(small, "", {{"model", "1"}, {"where", "y != 0"}}, currentDevice()).warnings.empty());
    }

    void adjustedSamplesShowTheTestedEffect()
    {
        const auto meanOfGroup = [](const ModelReport& model, const Values& values, int group) {
            Values own;
            for (std::size_t i = 0; i < values.size(); ++i)
                if (model.groupOf[i] == group && !std::isnan(values[i]))
                    own.push_back(values[i]);
            return std::reduce(own.begin(), own.end()) / static_cast<double>(own.size());
        };
        for (const OptionTexts& options :
             {OptionTexts{{"model", "group * sex + age"}, {"contrast", "pat - ctl"}},
              {{"model", "arm * visit"}, {"within", "subject"}, {"contrast", "v-3 - v-1"}}}) {
            const Result result = fit(options);
            const ModelReport& model = *result.report.model;
            for (const Index voxel : {0, 4}) {
                const Values adjusted = adjustedValues(model, byVoxel(m_values, 5)[voxel]);
                VERIFY_NEAR(meanOfGroup(model, adjusted, 2) - meanOfGroup(model, adjusted, 0),
                            result.at("effect").values()[voxel], 1e-10);
            }
        }
    }

    void aModelIsBuiltByPicking()
    {
        Request request{.analysis = Analysis::Fmap, .groups = m_scratch.write("t.csv", m_table)};
        const auto use = [&](const char* column, ColumnUse how) {
            setColumnUse(request, offerModel(m_data, request), column, how);
        };
        use("site", ColumnUse::Factor);
        use("age", ColumnUse::Slope);
        use("group", ColumnUse::Factor);
        setInteraction(request, offerModel(m_data, request), "group:age", true);
        QCOMPARE(request.model.text(), "group + age + factor(site) + group:age");
        QCOMPARE(request.test, "site");
        const ModelOffer offer = offerModel(m_data, request);
        for (const ModelOffer::Test& test : offer.tests) {
            setTest(request, offer, test);
            QCOMPARE(run(m_data, request).find("t") != nullptr, test.label.starts_with("t of"));
        }
        use("age", ColumnUse::Unused);
        use("subject", ColumnUse::Subjects);
        QCOMPARE(request.model.text() + " within " + request.within, "group + factor(site) within subject");
    }
};

HALOCLINE_SUITE(LinearModels)
#include "tst_linear_models.moc"
