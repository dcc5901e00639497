#include "tests/support/reference.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;
using namespace halocline::test::reference;

namespace {

constexpr double tolerance = 1e-12;

/// One seeded request on staggered fields, with the answers of the serial reference.
class Case {
public:
    explicit Case(int seed)
        : m_random(seed)
        , m_mesh(randomMesh(m_random, seed % 5 == 0 ? 300 : 21))
    {
        for (std::size_t axis = 0; axis < 4; ++axis)
            m_over[axis] = (seed >> axis & 1) != 0;
        const Storage storage = randomStorage(m_random);
        const double gaps = m_random.below(3) == 0 ? 0.15 : 0;
        m_offset = m_random.below(2) == 0 ? 20 : storage.single ? 1e4 : 1e9;
        m_temperature = randomField(m_mesh, {}, m_random, storage, m_offset, gaps);
        m_w = randomField(m_mesh, {false, true, false, false}, m_random, storage, 0, gaps);
        m_u = randomField(m_mesh, {false, false, false, true}, m_random, storage, 5, 0);
        m_area = sampled(m_mesh, {}, [&](const Point&) { return 1 + m_random.below(4); });
        m_wet = sampled(m_mesh, {}, [&](const Point&) { return m_random.below(5) > 0; });
        for (const auto& [name, field] :
             {std::pair{"T", &m_temperature}, {"w", &m_w}, {"u", &m_u}, {"area", &m_area}, {"wet", &m_wet}})
            dataset.variables.push_back(stored(name, *field, storage));
        request = {.over = axisList(m_over),
                   .weights = m_random.below(4) == 0 ? "area" : "",
                   .mask = m_random.below(4) == 0 ? "wet" : "",
                   .memory = m_random.below(2) == 0 ? "24K" : ""};
    }

    void expectStatistics()
    {
        const Field t = masked(m_temperature);
        request.stats = "std,min,max,count";
        request.quantities = {"T", "w"};
        expect("T", t);
        expect("w", masked(m_w));
        expect("min(T)", t,
               [](const auto& values, const auto&) -> Real { return values.empty() ? gap : std::ranges::min(values); });
        expect("max(T)", t,
               [](const auto& values, const auto&) -> Real { return values.empty() ? gap : std::ranges::max(values); });
        expect("count(w)", masked(m_w), [](const auto& values, const auto&) { return values.size(); });
        expect("std(T)", flux(m_temperature, m_temperature),
               [](const auto& values, const auto& weights) { return std::sqrt(weightedMean(values, weights)); });
    }

    void expectProducts()
    {
        request.quantities = {"w*T", "T*u"};
        expect("w*T", masked(combined(m_w, m_temperature, std::multiplies{})));
        expect("T*u", masked(combined(m_temperature, m_u, std::multiplies{})));
        if (request.over == "none")
            return;
        request.quantities.insert(request.quantities.end(), {"T'T'", "w'T'", "T'w'", "u'T'", "T'^3", "u'^2 + w'^2"});
        expect("T'T'", flux(m_temperature, m_temperature));
        expect("w'T'", flux(m_w, m_temperature));
        expect("T'w'", flux(m_temperature, m_w));
        expect("u'T'", flux(m_u, m_temperature));
        const Field t = departure(m_temperature, m_temperature);
        expect("T'^3", combined(t, t, [](Real a, Real) { return a * a * a; }));
        expect("u'^2 + w'^2", combined(flux(m_u, m_u), flux(m_w, m_w), std::plus{}));
    }

    Dataset dataset;
    Request request;
    std::map<std::string, std::vector<double>> expected;

private:
    [[nodiscard]] Field masked(const Field& field) const
    {
        return request.mask.empty()
                   ? field
                   : combined(field, m_wet, [](Real value, Real wet) { return wet == 1 ? value : gap; });
    }

    [[nodiscard]] Field weightsFor(const Field& field) const
    {
        return request.weights.empty() ? cellSizes(field, m_over) : moved(m_area, field.onFaces);
    }
    [[nodiscard]] Field departure(const Field& field, const Field& other) const
    {
        return prime(masked(field), other, weightsFor(field), m_over);
    }

    [[nodiscard]] Field flux(const Field& a, const Field& b) const
    {
        return combined(departure(a, b), departure(moved(b, a.onFaces), a), std::multiplies{});
    }

    void expect(const std::string& column, const Field& field, const Reducer& reduce = weightedMean)
    {
        const std::vector<Real> values = reduced(field, weightsFor(field), m_over, reduce);
        expected[column] = {values.begin(), values.end()};
    }

    Random m_random;
    Mesh m_mesh;
    Axes m_over{};
    double m_offset = 0;
    Field m_temperature, m_w, m_u, m_area, m_wet;
};

Mesh unitMesh(const Shape& cells)
{
    Mesh mesh;
    for (std::size_t axis = 0; axis < mesh.size(); ++axis)
        for (Index i = 0; i <= cells[axis]; ++i)
            mesh[axis].faces.push_back(static_cast<double>(i));
    return mesh;
}

void verify(const Case& test, const std::string& device)
{
    const Result result = run(test.dataset, test.request, device);
    for (const auto& [column, values] : test.expected) {
        const std::string fault = firstMismatch(result.at(column).values(), values, tolerance, 1);
        QVERIFY2(fault.empty(), fmt::format("{} over {}: {}", column, test.request.over.text(), fault).c_str());
    }
}

} // namespace

/// The low four bits of a seed are its averaged axes, so every 16 seeds cover every subset.
class ProfileProperties : public QObject {
    Q_OBJECT

private slots:
    void statisticsMatchTheReference_data() { addSeedRows(320, 32); }
    void statisticsMatchTheReference()
    {
        QFETCH(int, seed);
        Case test(seed);
        test.expectStatistics();
        verify(test, currentDevice());
    }

    void productsMatchTheReference_data() { addSeedRows(320, 32); }
    void productsMatchTheReference()
    {
        QFETCH(int, seed);
        Case test(seed + 1024);
        test.expectProducts();
        verify(test, currentDevice());
    }

    void longRowsAndManySplitsMatchTheReference_data() { addDeviceRows(); }
    void longRowsAndManySplitsMatchTheReference()
    {
        Random random(7);
        for (const Shape& cells : {Shape{2, 2, 3, 9001}, Shape{2, 300, 401, 3}, Shape{2, 4, 1100, 131}}) {
            const Mesh mesh = unitMesh(cells);
            const Storage storage{.halos = {Halo{}, {1, 0}, {0, 1}, {1, 2}}};
            const Field field = randomField(mesh, {}, random, storage, 1e6, 0);
            for (const Axes over : {Axes{true, true, true, true}, {false, true, true, false}}) {
                const Field ones = cellSizes(field, {});
                const Field departure = prime(field, field, ones, over);
                const Result result = run({.variables = {stored("T", field, storage)}},
                                          {.quantities = {"T", "T'T'"}, .over = axisList(over)}, currentDevice());
                VERIFY_CLOSE(result.variables[0].values(), mean(field, ones, over), tolerance);
                VERIFY_CLOSE(result.variables[1].values(),
                             mean(combined(departure, departure, std::multiplies{}), ones, over), tolerance);
            }
        }
    }

    /// The CPU folds runs of rows that it reads in place. These runs end early, at the end of an axis.
    void fluxesOfFieldsInTwoPrecisionsMatchTheReference()
    {
        Random random(11);
        const Mesh mesh = unitMesh({2, 3, 75, 131});
        Dataset dataset;
        std::map<char, Field> fields;
        for (const char* name : {"a", "b", "c"}) {
            const Storage storage{.halos = {Halo{}, {1, 0}, {0, 1}, {*name - 'a', 2}}, .single = *name == 'b'};
            dataset.variables.push_back(
                stored(name, fields[*name] = randomField(mesh, {}, random, storage, 100, 0), storage));
        }
        const Field ones = cellSizes(fields['a'], {});
        for (const Axes over :
             {Axes{false, false, true, true}, {true, true, true, true}, {false, true, true, false}, {true, true}}) {
            const Result result
                = run(dataset, {.quantities = {"a'a'", "a'b'", "b'c'", "a'c'"}, .over = axisList(over)});
            const auto departure = [&](char name) { return prime(fields[name], fields[name], ones, over); };
            for (const Variable& flux : result.variables)
                VERIFY_CLOSE(
                    flux.values(),
                    mean(combined(departure(flux.name[0]), departure(flux.name[2]), std::multiplies{}), ones, over),
                    1e-10);
        }
    }

    /// The CPU joins short rows that are kept, with or without a halo between them.
    void aShortFastestAxisThatIsKeptMatchesTheReference()
    {
        Random random(9);
        const Mesh mesh = unitMesh({2, 30, 48, 11});
        const Axes over{false, true, true, false};
        for (const auto [halo, gaps] : {std::pair{0, 0.0}, {0, 0.1}, {2, 0.0}}) {
            const Storage storage{.halos = {Halo{}, {}, {}, {halo, halo}}};
            const Field field = randomField(mesh, {}, random, storage, 1e6, gaps);
            const Field ones = cellSizes(field, {});
            const Field departure = prime(field, field, ones, over);
            const Result result = run({.variables = {stored("T", field, storage)}},
                                      {.quantities = {"T", "T'T'"}, .over = axisList(over), .stats = "min"});
            const auto least = reduced(field, ones, over, [](auto& values, auto&) { return std::ranges::min(values); });
            VERIFY_CLOSE(result.at("T").values(), mean(field, ones, over), tolerance);
            VERIFY_CLOSE(result.at("min(T)").values(), {least.begin(), least.end()}, 0);
            VERIFY_CLOSE(result.at("T'T'").values(),
                         mean(combined(departure, departure, std::multiplies{}), ones, over), tolerance);
        }
    }
};

HALOCLINE_SUITE(ProfileProperties)
#include "tst_profile_properties.moc"
