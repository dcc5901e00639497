#include "tests/support/reference.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;
using namespace halocline::test::reference;

namespace {

struct Expression {
    std::string text;
    Field value;
};

/// Builds a random formula and its serial answer together.
class Generator {
public:
    explicit Generator(int seed)
        : m_random(seed, 2)
        , m_mesh(randomMesh(m_random, 12))
    {
        for (const int bits : {0, 8, 4, 2})
            addField(bits);
        m_over[m_random.below(3)] = m_over[3] = true;
    }

    Expression formula(int depth)
    {
        if (depth == 0)
            return m_fields[m_random.below(4)];
        const Expression a = formula(depth - 1);
        const auto unary = [&](const char* form, const std::function<Real(Real)>& function) {
            return Expression{fmt::format(fmt::runtime(form), a.text),
                              combined(a.value, a.value, [&](Real x, Real) { return function(x); })};
        };
        const auto binary = [&](const char* form, const std::function<Real(Real, Real)>& function) {
            const Expression b = formula(static_cast<int>(m_random.below(depth)));
            return Expression{fmt::format(fmt::runtime(form), a.text, b.text), combined(a.value, b.value, function)};
        };
        const std::size_t axis = 1 + m_random.below(3);
        switch (m_random.below(12)) {
        case 0: return binary("({} + {})", std::plus{});
        case 1: return binary("({} - 2*{})", [](Real x, Real y) { return x - 2 * y; });
        case 2: return unary("sin({})", [](Real x) { return std::sin(x); });
        case 3: return binary("(({} + 1) * ({} + 0))", [](Real x, Real y) { return (x + 1) * y; });
        case 4: return binary("max({}, {})", [](Real x, Real y) { return std::max(x, y); });
        case 5: return binary("atan2({}, 9 + {})", [](Real x, Real y) { return std::atan2(x, 9 + y); });
        case 6: return unary("sqrt(1 + abs({}))", [](Real x) { return std::sqrt(1 + std::abs(x)); });
        case 7: return unary("(-{}^2 / 3)", [](Real x) { return -x * x / 3; });
        case 8:
            return unary("where({0} > 0.1 or not {0} >= -0.3, {0}, tanh({0}))",
                         [](Real x) { return x > 0.1 || x < -0.3 ? x : std::tanh(x); });
        case 9: return {fmt::format("({}')", a.text), prime(a.value, a.value, cellSizes(a.value, m_over), m_over)};
        default: return {fmt::format("dd{}({})", "tzyx"[axis], a.text), derivative(a.value, axis)};
        }
    }

    [[nodiscard]] Axes over() const { return m_over; }

    Dataset dataset;

private:
    void addField(int bits)
    {
        const Storage storage = randomStorage(m_random);
        const std::string name(1, "Tuvw"[m_fields.size()]);
        m_fields.push_back({name, randomField(m_mesh, {false, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0},
                                              m_random, storage, 0, 0)});
        dataset.variables.push_back(stored(name, m_fields.back().value, storage));
    }

    Random m_random;
    Mesh m_mesh;
    Axes m_over{};
    std::vector<Expression> m_fields;
};

/// The largest error of ddz(sin(3z)) away from the walls.
double derivativeError(Index cells, double stretch, bool fromFaces)
{
    Mesh mesh{Axis{{0, 1}}, Axis{}, Axis{{0, 1}}, Axis{{0, 1}}};
    for (Index i = 0; i <= cells; ++i) {
        const double s = static_cast<double>(i) / static_cast<double>(cells);
        mesh[1].faces.push_back(s + stretch * s * (1 - s));
    }
    const Field field = sampled(mesh, {false, fromFaces, false, false},
                                [&](const Point& p) { return std::sin(3 * mesh[1].node(p[1], fromFaces)); });
    const Result result = run({.variables = {stored("f", field, {})}},
                              {.quantities = {"abs(ddz(f) - 3*cos(3*z))"}, .select = {"z=1:-1"}});
    return std::ranges::max(result.variables[0].values());
}

} // namespace

class FormulaProperties : public QObject {
    Q_OBJECT

private slots:
    void randomFormulasMatchASerialEvaluator_data() { addSeedRows(400, 20); }

    void randomFormulasMatchASerialEvaluator()
    {
        QFETCH(int, seed);
        Generator generator(seed);
        const auto [text, value] = generator.formula(2 + seed % 3);
        const Field ones = cellSizes(value, {});
        const std::vector<double> whole = mean(value, ones, {});
        const double scale = std::max({1.0, std::ranges::max(whole), -std::ranges::min(whole)});
        const std::string over = axisList(generator.over());
        const Request everywhere{
            .quantities = {text}, .over = "none", .primesAbout = over, .memory = seed % 2 == 0 ? "" : "16K"};
        const Request averaged{.quantities = {text}, .over = over, .memory = seed % 2 == 0 ? "16K" : ""};
        const std::string fault
            = firstMismatch(run(generator.dataset, everywhere, currentDevice()).variables[0].values(), whole, 1e-11,
                            scale)
              + firstMismatch(run(generator.dataset, averaged, currentDevice()).variables[0].values(),
                              mean(value, cellSizes(value, generator.over()), generator.over()), 1e-11, scale);
        QVERIFY2(fault.empty(), fmt::format("{} over {}: {}", text, over, fault).c_str());
    }

    /// The CPU fuses curls, splits sums of squares and shares levels between cells; random formulas seldom do all.
    void squaredCurlsMatchASerialEvaluator_data() { addSeedRows(60, 2); }
    void squaredCurlsMatchASerialEvaluator()
    {
        QFETCH(int, seed);
        Random random(seed);
        const Mesh mesh = randomMesh(random, 40);
        Dataset dataset;
        std::vector<Field> velocity;
        for (const std::size_t axis : {3, 2, 1}) {
            Storage storage = randomStorage(random);
            storage.columnMajor = seed % 7 == 0;
            Axes onFaces{};
            onFaces[axis] = true;
            velocity.push_back(randomField(mesh, onFaces, random, storage, 1, seed % 5 == 0 ? 0.01 : 0));
            dataset.variables.push_back(stored({"-wvu"[axis]}, velocity.back(), storage));
        }
        const auto squared = [&](std::size_t a, std::size_t b, Real sign) {
            return combined(derivative(velocity[a], 3 - b), derivative(velocity[b], 3 - a),
                            [sign](Real first, Real second) { return std::pow(first + sign * second, 2); });
        };
        const Field total = combined(combined(squared(1, 0, -1), squared(2, 1, 1), std::plus()), squared(0, 2, -1),
                                     [](Real sum, Real last) { return sum + 3 * last; });
        const Axes over{false, false, true, true};
        const Request request{.quantities = {"(ddx(v) - ddy(u))^2 + (ddy(w) + ddz(v))^2 + 3*(ddz(u) - ddx(w))^2"}};
        VERIFY_CLOSE(run(dataset, request, currentDevice()).variables[0].values(),
                     mean(total, cellSizes(total, over), over), 1e-12);
    }

    void derivativesConvergeAtSecondOrder()
    {
        for (const double stretch : {0.0, 0.6})
            for (const bool fromFaces : {false, true})
                VERIFY_NEAR(
                    std::log2(derivativeError(64, stretch, fromFaces) / derivativeError(128, stretch, fromFaces)), 2,
                    0.03);
    }
};

HALOCLINE_SUITE(FormulaProperties)
#include "tst_formula_properties.moc"
