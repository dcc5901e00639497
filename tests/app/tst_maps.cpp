#include "compute/service/service.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/map_cells.h"

using namespace halocline;
using namespace halocline::test;

/// Where figures put cells, coasts and arrows.
class MapFigures : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    std::string m_globe = writeGlobe();

    /// Cells of 10°, with the north first. `place` is 1000 times the latitude, plus the longitude.
    std::string writeGlobe() const
    {
        Values longitudes;
        Values latitudes;
        Values places;
        for (int i = 0; i < 36; ++i)
            longitudes.push_back(10 * i);
        for (int j = 0; j < 18; ++j)
            for (latitudes.push_back(85 - 10 * j); const double longitude : longitudes)
                places.push_back(1000 * latitudes.back() + longitude);
        return NetcdfSample{{{"lat", 18}, {"lon", 36}},
                            {{"lat", {"lat"}, latitudes, {{"units", "degrees_north"}}},
                             {"lon", {"lon"}, longitudes, {{"units", "degrees_east"}}},
                             {"place", {"lat", "lon"}, places},
                             {"zero", {"lat", "lon"}, Values(places.size())},
                             {"one", {"lat", "lon"}, Values(places.size(), 1)}}}
            .write(m_scratch / "globe.nc");
    }

    static Figure draw(const Request& request, const FigureSettings& settings = {})
    {
        Service service(testGpus);
        service.expectFigures();
        return figureOf(service.run(request), parseFigureOptions(settings, request.analysis));
    }

    static Request view(const std::string& file, const std::string& quantity)
    {
        return {.analysis = Analysis::Field, .files = {file}, .quantities = {quantity}, .device = "cpu"};
    }

    static double valueAt(const HeatMap& map, MapPoint point)
    {
        const Index cell = cellDrawnAt(map, point);
        return cell < 0 ? gap : map.values[cell];
    }

    /// By the formulas of Snyder's manual, and of Šavrič, Patterson and Jenny.
    static MapPoint projected(const std::string& projection, double longitude, double latitude)
    {
        constexpr double radius = 6371;
        const double phi = latitude * radiansPerDegree;
        const double lambda = (longitude - (projection.ends_with("polar") ? 0 : 180)) * radiansPerDegree;
        const double fromPole = 2 * radius * std::tan(std::numbers::pi / 4 - std::abs(phi) / 2);
        if (projection.ends_with("polar"))
            return {fromPole * std::sin(lambda), (latitude > 0 ? -fromPole : fromPole) * std::cos(lambda)};
        if (projection == "mercator")
            return {radius * lambda, radius * std::asinh(std::tan(phi))};
        if (projection == "lonlat")
            return {longitude, latitude};
        const double t = std::asin(std::numbers::sqrt3 / 2 * std::sin(phi));
        const double slope
            = 1.340264 - 3 * 0.081106 * t * t + 7 * 0.000893 * std::pow(t, 6) + 9 * 0.003796 * std::pow(t, 8);
        return {
            radius * 2 * lambda * std::cos(t) / (std::numbers::sqrt3 * slope),
            radius
                * (1.340264 * t - 0.081106 * std::pow(t, 3) + 0.000893 * std::pow(t, 7) + 0.003796 * std::pow(t, 9))};
    }

private slots:
    void eachCellLiesWhereItsProjectionPutsIt()
    {
        for (const std::string projection : {"lonlat", "equal-earth", "mercator", "north-polar", "south-polar"}) {
            for (Request request :
                 {view(m_globe, "place"), Request{.files = {m_globe}, .quantities = {"place"}, .over = "none"}}) {
                request.projection = projection;
                const HeatMap map = *draw(request).panels.at(0).map;
                const double side = projection == "south-polar" ? -1 : 1;
                // The first cell lies across the edge of the map.
                for (const auto [longitude, own] : {std::array{2.0, 0.0}, {358, 0}, {123, 120}, {246, 250}})
                    QCOMPARE(valueAt(map, projected(projection, longitude, side * 63)), side * 65000 + own);
            }
        }
    }

    void coastsPassKnownCapes()
    {
        Request request = view(m_globe, "place");
        request.projection = "lonlat";
        const MapLine coasts = draw(request).panels.at(0).map->chart->coasts;
        const auto distanceTo = [&](double longitude, double latitude) {
            double nearest = HUGE_VAL;
            for (const MapPoint point : coasts)
                nearest = std::fmin(nearest, std::hypot(point.x - longitude, point.y - latitude));
            return nearest;
        };
        // Agulhas, Comorin, York and Finisterre; then the middle of the Pacific, and of the Sahara.
        for (const auto [longitude, latitude] :
             {std::array{20.0, -34.83}, {77.55, 8.08}, {142.53, -10.69}, {350.73, 42.88}})
            QCOMPARE_LT(distanceTo(longitude, latitude), 0.6);
        QCOMPARE_GT(std::min(distanceTo(230, -45), distanceTo(8, 24)), 5.0);
    }

    void arrowsPointNorthOnAPolarMap()
    {
        Request request = view(m_globe, "place");
        request.projection = "north-polar";
        request.arrows = "zero, one";
        const Arrows arrows = draw(request).panels.at(0).map->arrows;
        QCOMPARE_GT(arrows.all.size(), 50U);
        for (const auto& [at, u, v] : arrows.all)
            VERIFY_CLOSE(Values{u, v}, {-at.x / std::hypot(at.x, at.y), -at.y / std::hypot(at.x, at.y)}, 1e-9);
    }

    void aTurnedGridTurnsItsOwnComponentsAndNotThoseOfTheCompass()
    {
        // Its x runs north, and its y west.
        const NetcdfSample::Attributes placed{{"coordinates", "lon lat"}};
        const std::string file
            = NetcdfSample{{{"y", 2}, {"x", 3}},
                           {{"lon", {"y", "x"}, {11, 11, 11, 10, 10, 10}, {{"units", "degrees_east"}}},
                            {"lat", {"y", "x"}, {-1, 0, 1, -1, 0, 1}, {{"units", "degrees_north"}}},
                            {"u", {"y", "x"}, Values(6, 2), placed},
                            {"u_eastward", {"y", "x"}, Values(6, 2), placed},
                            {"v", {"y", "x"}, Values(6), placed}}}
                  .write(m_scratch / "turned.nc");
        Request request = view(file, "lat + 10*lon + 0*u");
        for (const auto& [components, direction] : {std::pair{"u,v", Values{0, 2}}, {"u_eastward,v", Values{2, 0}}}) {
            request.arrows = components;
            const HeatMap map = *draw(request).panels.at(0).map;
            QCOMPARE(valueAt(map, {10.4, 1.4}), 101);
            VERIFY_CLOSE(Values{map.arrows.all.at(0).u, map.arrows.all.at(0).v}, direction, 1e-3);
        }
    }

    void aMeshIsDrawnByItsFacesAndItsNodes()
    {
        const std::string file = NetcdfSample{{{"node", 4}, {"face", 2}, {"three", 3}},
                                              {{"mesh",
                                                {},
                                                {0},
                                                {{"cf_role", "mesh_topology"},
                                                 {"face_node_connectivity", "corners"},
                                                 {"node_coordinates", "lon lat"}}},
                                               {"lon", {"node"}, {0, 4, 4, 0}, {{"units", "degrees_east"}}},
                                               {"lat", {"node"}, {0, 0, 4, 4}, {{"units", "degrees_north"}}},
                                               {"corners", {"face", "three"}, {0, 1, 2, 0, 2, 3}},
                                               {"f", {"face"}, {10, 20}, {{"mesh", "mesh"}, {"location", "face"}}},
                                               {"n", {"node"}, {1, 2, 3, 4}, {{"mesh", "mesh"}, {"location", "node"}}}}}
                                     .write(m_scratch / "mesh.nc");
        const HeatMap faces = *draw(view(file, "f")).panels.at(0).map;
        QCOMPARE((Values{valueAt(faces, {3, 1}), valueAt(faces, {1, 3})}), (Values{10, 20}));
        const HeatMap nodes = *draw({.files = {file}, .quantities = {"n"}, .over = "none"}).panels.at(0).map;
        QCOMPARE((Values{valueAt(nodes, {0.5, 0.3}), valueAt(nodes, {3.5, 0.5}), valueAt(nodes, {0.5, 3.5})}),
                 (Values{1, 2, 4}));
        QVERIFY(std::isnan(valueAt(nodes, {5, 1})));
    }

    void aSectionOfModelLevelsHasTrueHeightsAndTheBottom()
    {
        REQUIRE_SAMPLE(roms, "ocean/roms_fjord_packed.nc");
        const Figure figure = draw(view(roms, "height + 0*temp"), {{"at", "y=0"}});
        const FigurePanel& section = figure.panels.at(1);
        for (const double height : {-5.0, -12.0, -20.0})
            QCOMPARE_LT(std::abs(valueAt(*section.map, {3, height}) - height), 1.5);
        const double depth
            = Service().run({.files = {roms}, .quantities = {"h"}, .select = {"x=3,y=0"}}).variables[0].values()[0];
        const Curve& ground = section.curves.at(0);
        VERIFY_NEAR((ground.y[6] + ground.y[7]) / 2, -depth, 0.05);
    }

    void contoursOfAStaggeredQuantityLieOnTheSameCells()
    {
        Request request{.analysis = Analysis::Field, .quantities = {"x + 0*T"}, .contours = "0*u + x", .device = "cpu"};
        const FigurePanel panel = draw(request).panels.at(0);
        const Index cell = cellDrawnAt(*panel.map, {31, 31});
        QCOMPARE(panel.map->contours.at(cell), panel.map->values.at(cell));
    }

    void oneLevelHasItsOwnColoursAndItsAxisItsName()
    {
        REQUIRE_SAMPLE(file, "ocean/ecmwf_packed_levels.nc");
        const Figure figure = draw(view(file, "z"));
        const auto width
            = [](const FigurePanel& panel) { return panel.map->limits->second - panel.map->limits->first; };
        QCOMPARE_LT(width(figure.panels.at(0)), width(figure.panels.at(1)) / 3);
        QCOMPARE(figure.panels.at(1).y.name, "Pressure");
        const Figure whole = draw(view(file, "z"), {{"limits-from", "whole"}});
        QCOMPARE(width(whole.panels.at(0)), width(whole.panels.at(1)));
    }

    void coloursDivergeOnlyWhereZeroIsTheMiddle()
    {
        const auto diverges = [&](const std::string& formula) {
            return colourScaleOf(*draw(view(m_globe, formula)).panels[0].map).diverges;
        };
        QVERIFY(diverges("place") && diverges("(place + 1e6)'"));
        QVERIFY(!diverges("place + 70000") && !diverges("air [degC] = place/3000"));
    }
};

HALOCLINE_SUITE(MapFigures)
#include "tst_maps.moc"
