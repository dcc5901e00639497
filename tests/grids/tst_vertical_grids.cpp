#include "tests/grids/grid_suite.h"

using namespace halocline;
using namespace halocline::test;

class VerticalGrids : public QObject {
    Q_OBJECT

    /// Two layers in columns that are 10 and 39 m deep. The second has its surface at 1 m.
    static NetcdfSample sigmaSample()
    {
        return {{{"sigma", 2}, {"x", 2}},
                {{"sigma",
                  {"sigma"},
                  {-0.75, -0.25},
                  {{"standard_name", "ocean_sigma_coordinate"}, {"formula_terms", "sigma: sigma eta: zeta depth: h"}}},
                 {"x", {"x"}, {0, 1}, metres},
                 {"h", {"x"}, {10, 39}, metres},
                 {"zeta", {"x"}, {0, 1}, metres},
                 {"a", {"sigma", "x"}, {1, 2, 3, 6}}}};
    }

private slots:
    void sigmaLevelsGiveHeightsVolumesAndSlopes()
    {
        const NetcdfSample sample = sigmaSample();
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"height"}, .over = "none"}), {-7.5, -29, -2.5, -9}, 1e-14);
        // The columns hold 10 and 40 m of water.
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"a"}, .over = "x,z"}), {(10 * 2.0 + 40 * 4) / 50}, 1e-14);
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"ddz(a)"}, .select = {"z=1"}, .over = "none"}),
                       {2.0 / 5, 4.0 / 20}, 1e-14);
    }

    void missingTermsWarn()
    {
        NetcdfSample sample = sigmaSample();
        std::erase_if(sample.arrays, [](const NetcdfSample::Array& array) { return array.name == "h"; });
        VERIFY_CONTAINS(join(runOn(sample, {.quantities = {"a"}, .over = "x,z"}).warnings),
                        "need h, which is not at hand");
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"a"}}), {1.5, 4.5}, 0);
    }

    void hybridLevelsWeighByMass()
    {
        const NetcdfSample sample{{{"lev", 2}, {"ilev", 3}, {"x", 2}},
                                  {{"lev",
                                    {"lev"},
                                    {100, 600},
                                    {{"standard_name", "atmosphere_hybrid_sigma_pressure_coordinate"},
                                     {"positive", "down"},
                                     {"formula_terms", "a: hyam b: hybm p0: P0 ps: PS"}}},
                                   {"x", {"x"}, {0, 1}, metres},
                                   {"hyam", {"lev"}, {0.1, 0.1}},
                                   {"hybm", {"lev"}, {0, 0.5}},
                                   {"hyai", {"ilev"}, {0, 0.2, 0}},
                                   {"hybi", {"ilev"}, {0, 0, 1}},
                                   {"P0", {}, {1e5}, {{"units", "Pa"}}},
                                   {"PS", {"x"}, {1000, 600}, {{"units", "hPa"}}},
                                   {"a", {"lev", "x"}, {0, 0, 1, 1}}}};
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"pressure"}, .over = "none"}), {1e4, 1e4, 6e4, 4e4}, 1e-14);
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"a"}, .over = "z"}), {0.8, 4.0 / 6}, 1e-14);
        VERIFY_ERROR(runOn(sample, {.quantities = {"N2"}, .definitions = {"b = a"}}), "needs heights");
    }

    void interfacesThatRunAgainstTheirLevelsAreNotUsed()
    {
        const NetcdfSample sample{{{"lev", 3}, {"ilev", 4}},
                                  {{"lev",
                                    {"lev"},
                                    {750, 350, 100},
                                    {{"standard_name", "atmosphere_hybrid_sigma_pressure_coordinate"},
                                     {"formula_terms", "a: hyam b: hybm p0: P0 ps: PS"}}},
                                   {"hyam", {"lev"}, {0, 0, 0}},
                                   {"hybm", {"lev"}, {0.75, 0.35, 0.1}},
                                   {"hyai", {"ilev"}, {0, 0, 0, 0}},
                                   {"hybi", {"ilev"}, {0, 0.2, 0.5, 1}},
                                   {"P0", {}, {1e5}, {{"units", "Pa"}}},
                                   {"PS", {}, {1e5}, {{"units", "Pa"}}},
                                   {"a", {"lev"}, {1, 0, 0}}}};
        const Result result = runOn(sample, {.quantities = {"a"}, .over = "z"});
        VERIFY_CONTAINS(join(result.warnings), "lev and its faces ilev run in opposite directions");
        VERIFY_CLOSE(firstOf(result), {400.0 / (400 + 325 + 250)}, 1e-14);
    }

    void readyMadesTakeMetresUpward()
    {
        const NetcdfSample sample{{{"depth", 3}},
                                  {{"depth", {"depth"}, {0.1, 0.2, 0.3}, {{"units", "km"}, {"positive", "down"}}},
                                   {"b", {"depth"}, {3, 2, 1}}}};
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"N2"}, .select = {"z=1"}}), {0.01}, 1e-12);
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"ddz(b)"}, .select = {"z=1"}}), {-10}, 1e-12);
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"height"}}), {-100, -200, -300}, 1e-12);
    }
};

HALOCLINE_SUITE(VerticalGrids)
#include "tst_vertical_grids.moc"
