#include "compute/service/outputs.h"
#include "tests/support/noise.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

namespace {

class Unreadable final : public ArraySource {
public:
    using ArraySource::ArraySource;
    void read(const Box&, std::byte*) const override { throw Error("A field was read."); }
};

Request withOption(Request request, const std::string& name, const std::string& text)
{
    requestOption(request.analysis, name)->assign(request, {text});
    return request;
}

} // namespace

class Options : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Dataset m_cube{.variables = {makeVariable("a", std::make_shared<Unreadable>(Scalar::Float64, Shape{4, 4, 4}))}};

private slots:
    void areCheckedBeforeAFieldIsRead()
    {
        const Request profile{.quantities = {"abs(a')"}};
        const Request spectrum{.analysis = Analysis::Spectrum, .quantities = {"a'"}, .along = "x"};
        const Request histogram{.analysis = Analysis::Histogram};
        const Request fmap{.analysis = Analysis::Fmap, .groups = m_scratch.write("g.csv", "g\na\nb\na\nb\n")};
        for (const Request& sound : {profile, spectrum, histogram, fmap})
            VERIFY_ERROR(run(m_cube, sound), "A field was read.");

        const std::string small = m_scratch.write("small.npy", npyBytes("<f8", "2,", false, test::bytesOf(ramp(2))));
        for (const auto& [request, name, text] :
             std::vector<std::tuple<Request, std::string, std::string>>{{profile, "stats", "median"},
                                                                        {profile, "walls", "thin"},
                                                                        {profile, "select", "z=a"},
                                                                        {profile, "threads", "0"},
                                                                        {profile, "memory", "1"},
                                                                        {spectrum, "detrend", "cubic"},
                                                                        {spectrum, "window", "tukey:2"},
                                                                        {spectrum, "gaps", "fill"},
                                                                        {spectrum, "segment", "5"},
                                                                        {spectrum, "overlap", "2"},
                                                                        {histogram, "range", "1:0"},
                                                                        {histogram, "bins", "0"},
                                                                        {fmap, "map", "t"},
                                                                        {fmap, "map", "p_fwe"},
                                                                        {fmap, "map", "best"},
                                                                        {fmap, "seed", "-1"},
                                                                        {fmap, "permutations", "many"}})
            VERIFY_ERROR(run(m_cube, withOption(request, name, text)), fmt::format("usage: --{} {}", name, text));
        VERIFY_ERROR(run(m_cube, withOption(fmap, "underlay", small)), "small.npy");
    }

    void outputsAreCheckedWithNoDataset()
    {
        const auto check
            = [&](const std::string& name, const Recipe& recipe) { checkOutputs({{m_scratch / name}}, recipe); };
        for (const OptionOf<FigureOptions>& option : figureOptions()) {
            const auto analysis = static_cast<Analysis>(std::countr_zero(option.analyses));
            const std::string name(option.name);
            if (option.form != Option::Form::Flag && option.valueName != "TEXT")
                VERIFY_ERROR(check("a.png", {{.analysis = analysis}, {{name, "?"}}}), "usage: --" + name + " ?");
        }
        VERIFY_ERROR(check("a.nii", {{.analysis = Analysis::Fft}}), "complex");
        VERIFY_ERROR(check("a.npy", {{.analysis = Analysis::Fmap, .map = "thresholded"}}), "needs --threshold");
        VERIFY_ERROR(check("a.png", {{.analysis = Analysis::Fmap}, {{"threshold", "p_fwe<0.05"}}}),
                     "needs --permutations");
    }

    void eachReachesRecipesAndCommands()
    {
        for (const OptionOf<Request>& option : requestOptions()) {
            Recipe recipe{{.analysis = static_cast<Analysis>(std::countr_zero(option.analyses))}};
            option.assign(recipe.request, {"/absent"});
            QVERIFY(recipe.request != Request{.analysis = recipe.request.analysis});
            QVERIFY(parseRecipe(recipeText(recipe, {}), "/", "r.json") == recipe);
            VERIFY_CONTAINS(commandLine(recipe),
                            option.letter != 0 ? std::string("-") + option.letter : fmt::format("--{}", option.name));
        }
    }
};

HALOCLINE_SUITE(Options)
#include "tst_options.moc"
