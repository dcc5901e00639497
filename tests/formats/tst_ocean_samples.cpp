#include "compute/core/files.h"
#include "compute/io/formats/open.h"
#include "tests/support/suite.h"

#include <nlohmann/json.hpp>

using namespace halocline;
using namespace halocline::test;

class OceanSamples : public QObject {
    Q_OBJECT

private slots:
    void lesCheckValues_data() { addDeviceRows(); }
    void lesCheckValues()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_les_checkpoint_halo1.jld2");
        const Result result = run(openFile(path), {.quantities = {"T", "T'T'", "w'w'", "w'T'"}}, currentDevice());
        VERIFY_NEAR(result.variables[0].values()[12], 19.894567498, 1e-10);
        VERIFY_NEAR(result.variables[1].values()[12], 3.4190934977e-5, 1e-10);
        VERIFY_NEAR(result.variables[2].values()[12], 7.1548691313e-5, 1e-10);
        VERIFY_NEAR(result.variables[3].values()[12], 3.8668211381e-5, 1e-10);
        QCOMPARE(result.variables[3].values().size(), 17U);
        VERIFY_NEAR(run(openFile(path), {.quantities = {"T'T'"}, .halo = "x=0,y=0"}).variables[0].values()[12], 3.09e-5,
                    2e-3);
    }

    void latLonCheckValues_data() { addDeviceRows(); }
    void latLonCheckValues()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_latlon_halo2.jld2");
        Request request{.quantities = {"u^2"}, .select = {"time=-1,z=-1"}};
        VERIFY_NEAR(run(openFile(path), request, currentDevice()).variables[0].values()[0], 0.27662281, 2e-8);
        request.weights = "none";
        VERIFY_NEAR(run(openFile(path), request, currentDevice()).variables[0].values()[0], 0.23923, 3e-5);
    }

    void ecmwfCheckValues_data() { addDeviceRows(); }
    void ecmwfCheckValues()
    {
        REQUIRE_SAMPLE(path, "ocean/ecmwf_packed_levels.nc");
        Request request{.quantities = {"t"}, .select = {"level=@500"}};
        VERIFY_NEAR(run(openFile(path), request, currentDevice()).variables[0].values()[0], 258.2999, 2e-7);
        request.weights = "none";
        VERIFY_NEAR(run(openFile(path), request, currentDevice()).variables[0].values()[0], 252.5098, 2e-7);
    }

    /// The answers come from tests/peers/ocean_answers.py, which trims and weighs each file by hand.
    void profilesMatchNumpy()
    {
        REQUIRE_SAMPLE(folder, "ocean/");
        const auto answers = nlohmann::json::parse(readFile(HALOCLINE_SOURCE_DIR "/tests/peers/ocean_answers.json"));
        QCOMPARE_GT(answers.size(), 15U);
        for (const auto& answer : answers) {
            const std::string file = answer["file"];
            const Result result = run(openFile(folder + file), {.quantities = {answer["quantity"]},
                                                                .select = answer["select"].get<Names>(),
                                                                .over = answer["over"].get<std::string>()});
            const Variable& column = result.variables[0];
            const std::string fault = firstMismatch(column.values(), answer["values"], answer["tolerance"])
                                      + firstMismatch(column.dims.back().allNodes(), answer["coordinates"], 1e-12);
            QVERIFY2(fault.empty(), fmt::format("{} of {}: {}", column.name, file, fault).c_str());
        }
    }

    void lesserFieldsNeedTheirPath()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_les_checkpoint_halo1.jld2");
        const Dataset dataset = openFile(path);
        QCOMPARE(dataset.find("T")->path, "tracers/T/data");
        QCOMPARE(dataset.find("timestepper/Gⁿ/w/data")->locationCode(), "ccf");
        QCOMPARE(dataset.find("u")->locationCode(), "fcc");
        QVERIFY(dataset.find("u")->dims[2].isPeriodic() && !dataset.find("u")->dims[0].isPeriodic());
    }
};

HALOCLINE_SUITE(OceanSamples)
#include "tst_ocean_samples.moc"
