#include "tests/grids/grid_suite.h"

using namespace halocline;
using namespace halocline::test;

class HorizontalGrids : public QObject {
    Q_OBJECT

    /// Cells of 2°, placed only by 2D coordinates, with `repeated` more columns than go round. `a` is sin(latitude).
    static NetcdfSample northernHalf(Index repeated)
    {
        const Shape shape{45, 180 + repeated};
        return {{{"j", shape[0]}, {"i", shape[1]}},
                {{"lon", {"j", "i"}, tabulated(shape, [](double, double, double i) { return 2 * i; }), east},
                 {"lat", {"j", "i"}, tabulated(shape, [](double, double j, double) { return 2 * j + 1; }), north},
                 {"a",
                  {"j", "i"},
                  tabulated(shape, [](double, double j, double) { return std::sin((2 * j + 1) * degree); }),
                  {{"coordinates", "lon lat"}}}}};
    }

private slots:
    void statedAreasWeighAndMissingOnesWarn()
    {
        NetcdfSample sample{{{"j", 2}, {"i", 2}},
                            {{"a", {"j", "i"}, {1, 2, 3, 4}, {{"cell_measures", "area: size"}}},
                             {"size", {"j", "i"}, {1, 1, 1, 5}, {{"units", "m2"}}}}};
        VERIFY_CLOSE(firstOf(runOn(sample, {.quantities = {"a"}})), {26.0 / 8}, 1e-14);
        sample.arrays.pop_back();
        VERIFY_CONTAINS(join(runOn(sample, {.quantities = {"a"}}).warnings), "size, which is not at hand");
    }

    void areasComeFromTwoDimensionalCoordinates()
    {
        // The mean of sin(latitude) over a hemisphere is 1/2. Unweighted, it is 2/π.
        VERIFY_QUIETLY(runOn(northernHalf(0), {.quantities = {"a"}}), {0.5}, 1e-3);
        const double total = 45 * 180 * firstOf(runOn(northernHalf(0), {.quantities = {"area"}, .weights = "none"}))[0];
        VERIFY_NEAR(total, 2 * std::numbers::pi * earthRadius * earthRadius, 1e-3);
    }

    void nominalAxesGiveWayToTrueCoordinates()
    {
        NetcdfSample sample = northernHalf(0);
        sample.arrays.push_back({"i",
                                 {"i"},
                                 tabulated({180}, [](double, double, double i) { return 2 * i; }),
                                 {{"standard_name", "grid_longitude"}, {"units", "degrees"}}});
        sample.arrays.push_back({"j", {"j"}, ramp(45), {{"standard_name", "grid_latitude"}, {"units", "degrees"}}});
        VERIFY_QUIETLY(runOn(sample, {.quantities = {"a"}}), {0.5}, 1e-3);
    }

    void derivativesOfACurvilinearGridArePerMetre()
    {
        const Result slope = runOn(northernHalf(0), {.quantities = {"ddy(a)"}, .select = {"y=30"}});
        VERIFY_QUIETLY(slope, {std::cos(60 * degree) / earthRadius}, 1e-3);
    }

    void repeatedColumnsCountOnce()
    {
        const Request request{.quantities = {"cos(lon*pi/180)"}};
        VERIFY_QUIETLY(runOn(northernHalf(2), request), {0}, 1e-9, 1);
    }

    void cornersGiveTheAreasOfAMesh()
    {
        // An octant, and a triangle of a third of its width.
        const NetcdfSample mesh{{{"cell", 2}, {"vertices", 3}},
                                {{"lon", {"cell"}, {45, 105}, {{"units", "degrees_east"}, {"bounds", "lon_v"}}},
                                 {"lat", {"cell"}, {30, 30}, {{"units", "degrees_north"}, {"bounds", "lat_v"}}},
                                 {"lon_v", {"cell", "vertices"}, {0, 90, 0, 90, 120, 0}},
                                 {"lat_v", {"cell", "vertices"}, {0, 0, 90, 0, 0, 90}},
                                 {"a", {"cell"}, {0, 8}, {{"coordinates", "lon lat"}}}}};
        VERIFY_QUIETLY(runOn(mesh, {.quantities = {"a"}}), {2}, 1e-12);
        VERIFY_ERROR(runOn(mesh, {.quantities = {"ddx(a)"}}), "lie in no rows");
    }

    void aMeshOfNodesAndFacesWeighsBoth()
    {
        const NetcdfSample mesh{{{"node", 4}, {"nele", 2}, {"three", 3}},
                                {{"x", {"node"}, {0, 1, 0, -3}, metres},
                                 {"y", {"node"}, {0, 0, 2, 0}, metres},
                                 {"nv", {"three", "nele"}, {1, 1, 2, 3, 3, 4}, {}, NC_INT},
                                 {"u", {"nele"}, {4, 8}},
                                 {"zeta", {"node"}, {0, 12, 0, 0}}}};
        VERIFY_QUIETLY(runOn(mesh, {.quantities = {"u"}}), {(4.0 + 3 * 8) / 4}, 1e-12);
        VERIFY_QUIETLY(runOn(mesh, {.quantities = {"zeta"}}), {12.0 / 3 / 4}, 1e-12);
    }

    void aProjectionGivesTrueLengths()
    {
        constexpr double radius = 6e6;
        const auto mapY = [](double latitude) { return radius * std::log(std::tan((45 + latitude / 2) * degree)); };
        NetcdfSample map{{{"y", 3}, {"x", 3}},
                         {{"x", {"x"}, {0, 1000, 2000}, metres},
                          {"y", {"y"}, {mapY(60) - 1000, mapY(60), mapY(60) + 1000}, metres},
                          {"crs",
                           {},
                           {0},
                           {{"grid_mapping_name", "mercator"},
                            {"longitude_of_projection_origin", 0.0},
                            {"standard_parallel", 0.0},
                            {"earth_radius", radius}}},
                          {"a", {"y", "x"}, {0, 1, 2, 0, 1, 2, 0, 1, 2}, {{"grid_mapping", "crs"}}}}};
        const Request request{.quantities = {"ddx(a)"}, .select = {"x=1,y=1"}};
        VERIFY_QUIETLY(runOn(map, request), {1.0 / 500}, 1e-6);
        map.arrays[2].attributes["grid_mapping_name"] = "of_our_own";
        VERIFY_CONTAINS(join(runOn(map, request).warnings), "lengths are those on the map");
    }

    void boundsThatDoNotTouchGiveTheWidths()
    {
        const NetcdfSample thinned{{{"lat", 2}, {"lon", 2}, {"two", 2}},
                                   {{"lat", {"lat"}, {15, 75}, {{"units", "degrees_north"}, {"bounds", "ends"}}},
                                    {"ends", {"lat", "two"}, {0, 30, 60, 90}},
                                    {"lon", {"lon"}, {0, 10}, east},
                                    {"a", {"lat", "lon"}, {0, 0, 1, 1}}}};
        const double cap = 1 - std::sin(60 * degree);
        VERIFY_QUIETLY(runOn(thinned, {.quantities = {"a"}}), {cap / (cap + 0.5)}, 1e-12);
    }

    void assumptionsWarnOnlyWhereTheyMatter()
    {
        const NetcdfSample named{{{"first", 2}, {"second", 3}}, {{"a", {"first", "second"}, ramp(6)}}};
        VERIFY_CONTAINS(join(runOn(named, {}).warnings), "taken by position");
        VERIFY_QUIETLY(runOn(named, {.over = "first,second"}), {2.5}, 0);
        const NetcdfSample indexed{{{"y", 2}, {"x", 3}}, {{"a", {"y", "x"}, ramp(6)}}};
        VERIFY_QUIETLY(runOn(indexed, {}), {2.5}, 0);
        VERIFY_CONTAINS(join(runOn(indexed, {.quantities = {"ddx(a)"}}).warnings), "taken to be 1 wide");
    }

    void wavenumbersCanBePerLength()
    {
        // Around 60°N, cells of 0.02° by 0.01° are squares. The two waves are equally long.
        const auto wave = [](double i) { return std::cos(2 * std::numbers::pi * i / 4); };
        const NetcdfSample patch{
            {{"lat", 16}, {"lon", 16}},
            {{"lat", {"lat"}, tabulated({16}, [](double, double, double j) { return 60 + 0.01 * (j - 7.5); }), north},
             {"lon", {"lon"}, tabulated({16}, [](double, double, double i) { return 0.02 * i; }), east},
             {"a", {"lat", "lon"}, tabulated({16, 16}, [&](double, double j, double i) {
                  return wave(i) + wave(j);
              })}}};
        const double perKilometre = 1000 / (4 * 0.01 * degree * earthRadius);
        for (const char* along : {"x", "y", "x,y"}) {
            const Result result = runOn(patch, {.analysis = Analysis::Spectrum,
                                                .along = along,
                                                .radial = std::string(along) == "x,y",
                                                .per = "km",
                                                .window = "none"});
            const Values power = firstOf(result);
            const Dimension& bins = result.variables[0].dims[0];
            VERIFY_NEAR(bins.nodes[4], perKilometre, 1e-5);
            VERIFY_NEAR(power[4] * bins.nodes[1], std::string(along) == "x,y" ? 1 : 0.5, 1e-9);
        }
        const Result rings
            = runOn(patch, {.analysis = Analysis::Spectrum, .along = "x,y", .radial = true, .window = "none"});
        VERIFY_NEAR(firstOf(rings)[4] * rings.variables[0].dims[0].nodes[1], 1, 1e-9);
    }
};

HALOCLINE_SUITE(HorizontalGrids)
#include "tst_horizontal_grids.moc"
