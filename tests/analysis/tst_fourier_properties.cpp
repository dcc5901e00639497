#include "tests/support/reference.h"
#include "tests/support/suite.h"

#include <numbers>

using namespace halocline;
using namespace halocline::test;
using namespace halocline::test::reference;

namespace {

using Complex = std::complex<Real>;
constexpr Real turn = 2 * std::numbers::pi_v<Real>;

/// The definition, one axis at a time.
std::vector<Complex> directDft(std::vector<Complex> values, const Shape& shape, Axes along, bool inverse = false)
{
    const Shape strides = denseStrides(shape);
    for (std::size_t axis = 0; axis < 4; ++axis) {
        const Index n = along[axis] ? shape[axis] : 0;
        std::vector<Complex> roots(n);
        for (Index i = 0; i < n; ++i)
            roots[i] = std::polar<Real>(inverse ? 1.0L / n : 1, (inverse ? turn : -turn) * i / n);
        const std::vector<Complex> before = values;
        for (Index point = 0; n > 0 && point < std::ssize(values); ++point) {
            const Index k = point / strides[axis] % n;
            values[point] = 0;
            for (Index i = 0; i < n; ++i)
                values[point] += before[point + (i - k) * strides[axis]] * roots[i * k % n];
        }
    }
    return values;
}

Mesh evenMesh(const Shape& cells)
{
    Mesh mesh;
    for (std::size_t axis = 0; axis < 4; ++axis)
        for (Index i = 0; i <= cells[axis]; ++i)
            mesh[axis].faces.push_back(static_cast<double>(i) * (axis == 2 ? 0.75 : 0.5));
    return mesh;
}

Axes axesOf(int bits)
{
    return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
}

Field detrended(Field field, Axes along, const std::string& detrend)
{
    const Shape shape = field.shape();
    const Field ones = cellSizes(field, {});
    field = detrend == "none" ? field : prime(field, field, ones, along);
    for (std::size_t axis = 0; axis < 4 && detrend == "linear"; ++axis) {
        if (!along[axis])
            continue;
        const Field lever
            = sampled(*field.mesh, {}, [&](const Point& p) { return p[axis] - (shape[axis] - 1) / 2.0L; });
        const Field moments = combined(field, lever, std::multiplies{});
        const Field meanMoment = combined(moments, prime(moments, moments, ones, along), std::minus{});
        field = combined(
            field,
            combined(meanMoment, lever, [&](Real m, Real x) { return x * m * 12 / (shape[axis] * shape[axis] - 1); }),
            std::minus{});
    }
    return field;
}

/// The one-sided density by its definition, keyed by the kept indices and then the signed bins or the ring.
std::vector<double> density(const Field& raw, Axes along, Axes over, const Request& request)
{
    const Shape shape = raw.shape();
    const Field field = detrended(raw, along, request.detrend.text());
    const Field window = sampled(*raw.mesh, {}, [&](const Point& p) {
        Real w = 1;
        for (std::size_t axis = 0; axis < 4; ++axis)
            w *= along[axis] && request.window == "hamming" ? 0.54L - 0.46L * std::cos(turn * p[axis] / shape[axis])
                                                            : 1;
        return w;
    });
    const std::vector<Real> windowed = combined(field, window, std::multiplies{}).values;
    const std::vector<Complex> bins = directDft({windowed.begin(), windowed.end()}, shape, along);
    Real scale = static_cast<Real>(windowed.size())
                 / std::inner_product(window.values.begin(), window.values.end(), window.values.begin(), 0.0L);
    Real ringWidth = 0;
    std::size_t last = 0;
    const auto binWidth = [&](std::size_t axis) { return 1 / (shape[axis] * (*raw.mesh)[axis].width(0, false)); };
    for (std::size_t axis = 0; axis < 4; ++axis) {
        scale /= over[axis]    ? shape[axis]
                 : along[axis] ? shape[axis] * shape[axis] * (request.radial ? 1 : binWidth(axis))
                               : 1;
        ringWidth = along[axis] ? std::max(ringWidth, binWidth(axis)) : ringWidth;
        last = along[axis] ? axis : last;
    }
    std::map<Shape, Real> sums;
    auto bin = bins.begin();
    forEachIndex(shape, [&](const Shape& index) {
        Shape key(8);
        Real radius = 0;
        for (std::size_t axis = 0; axis < 4; ++axis) {
            const Index k
                = 2 * index[axis] < shape[axis] + (axis == last ? 1 : 0) ? index[axis] : index[axis] - shape[axis];
            key[axis] = along[axis] || over[axis] ? 0 : index[axis];
            key[4 + axis] = along[axis] && !request.radial ? k : 0;
            radius = along[axis] ? std::hypot(radius, k * binWidth(axis)) : radius;
        }
        const Real power = std::norm(*bin++) * scale;
        if (request.radial) {
            key.back() = std::llround(radius / ringWidth + 1e-12L);
            sums[key] += power / ringWidth;
        } else if (key[4 + last] >= 0) {
            sums[key] += power * (index[last] == 0 || 2 * index[last] == shape[last] ? 1 : 2);
        }
    });
    std::vector<double> values(sums.size());
    std::ranges::transform(sums, values.begin(), [](const auto& entry) { return static_cast<double>(entry.second); });
    return values;
}

void verifySpectrum(const Shape& cells, Axes along, Random& random, const std::string& device,
                    std::optional<bool> single = {})
{
    const Mesh mesh = evenMesh(cells);
    Storage storage = randomStorage(random);
    storage.single = single.value_or(storage.single);
    const Field field = randomField(mesh, {}, random, storage, 1000, 0);
    Axes over{};
    for (std::size_t axis = 0; axis < 4; ++axis)
        over[axis] = !along[axis] && random.below(3) > 0;
    const Request request{.analysis = Analysis::Spectrum,
                          .over = axisList(over),
                          .along = axisList(along),
                          .radial = !along[0] && std::ranges::count(along, true) > 1 && random.below(2) == 0,
                          .window = random.below(2) == 0 ? "hamming" : "none",
                          .detrend = std::array{"mean", "mean", "linear", "none"}[random.below(4)]};
    const Result result = run({.variables = {stored("T", field, storage)}}, request, device);
    const double tolerance = storage.single ? 1e-5 : 1e-12;
    VERIFY_CLOSE(result.variables[0].values(), density(field, along, over, request), tolerance, 1e-6);
    VERIFY_NEAR(result.variables[0].parseval.value(), 1, tolerance);
}

Variable complexField(const Field& real, const Field& imaginary, const Storage& storage)
{
    Variable variable = stored("z", real, storage);
    const Shape shape = variable.source->shape();
    const std::vector<double> a = variable.source->readDoubles(wholeBox(shape));
    const std::vector<double> b = stored("z", imaginary, storage).source->readDoubles(wholeBox(shape));
    std::vector<std::complex<double>> values(a.size());
    std::ranges::transform(a, b, values.begin(), [](double x, double y) { return std::complex(x, y); });
    variable.source = storage.single
                          ? memorySource(std::vector<std::complex<float>>(values.begin(), values.end()), shape)
                          : memorySource(values, shape);
    return variable;
}

} // namespace

/// Every 15 seeds cover every subset of four axes.
class FourierProperties : public QObject {
    Q_OBJECT

    static Shape randomCells(Random& random)
    {
        return {2 + random.below(3), 2 + random.below(6), 2 + random.below(8), 2 + random.below(18)};
    }

private slots:
    void spectraMatchADirectDft_data() { addSeedRows(150, 30); }
    void spectraMatchADirectDft()
    {
        QFETCH(int, seed);
        Random random(seed);
        verifySpectrum(randomCells(random), axesOf(1 + seed % 15), random, currentDevice());
    }

    void longAndPowerOfTwoLengthsMatchADirectDft_data() { addDeviceRows(); }
    void longAndPowerOfTwoLengthsMatchADirectDft()
    {
        Random random(5);
        const std::vector<std::pair<Shape, int>> cases{
            {{1, 2, 75, 16}, 8},  {{2, 1, 5, 64}, 8},  {{1, 2, 7, 512}, 8},  {{1, 1, 3, 2048}, 8},
            {{1, 2, 32, 150}, 4}, {{1, 2, 512, 9}, 4}, {{128, 1, 2, 11}, 1}, {{1, 2, 32, 16}, 12},
            {{2, 2, 16, 64}, 12}, {{1, 16, 32, 9}, 6}, {{1, 1, 2, 2053}, 8}, {{1, 3, 101, 40}, 4}};
        for (const auto& [cells, axes] : cases)
            for (const bool single : {true, false})
                verifySpectrum(cells, axesOf(axes), random, currentDevice(), single);
        verifySpectrum({1, 1, 2, 4096}, axesOf(8), random, currentDevice(), true);
    }

    /// The lengths 3·2ⁿ and 5·2ⁿ, and planes that take several chunks, tiles and members.
    void lengthsThatABlockTransformsMatchADirectDft_data() { addDeviceRows(); }
    void lengthsThatABlockTransformsMatchADirectDft()
    {
        Random random(7);
        const std::vector<std::pair<Shape, int>> cases{
            {{1, 2, 9, 12}, 8},    {{1, 1, 21, 384}, 8},  {{1, 1, 384, 7}, 4},   {{1, 2, 5, 320}, 8},
            {{1, 1, 640, 3}, 4},   {{1, 1, 2, 1536}, 8},  {{1, 2, 20, 12}, 12},  {{1, 2, 24, 384}, 12},
            {{1, 1, 384, 40}, 12}, {{3, 11, 48, 80}, 12}, {{20, 9, 16, 32}, 12}, {{2, 32, 3, 96}, 10}};
        for (const auto& [cells, axes] : cases)
            for (const bool single : {true, false})
                verifySpectrum(cells, axesOf(axes), random, currentDevice(), single);
    }

    /// A plane's trend is put together from those of its rows, through the transform of the window.
    void planesLoseTheirTrendUnderEveryWindow_data() { addSeedRows(1, 12); }
    void planesLoseTheirTrendUnderEveryWindow()
    {
        QFETCH(int, seed);
        const Shape shape{2, 3, 24, 64};
        Random random(seed);
        std::vector<double> values;
        forEachIndex(shape, [&](const Shape& at) {
            values.push_back(1000 + 0.3 * static_cast<double>(at[2]) - 0.1 * static_cast<double>(at[3])
                             + random.normal());
        });
        values[5 * 64 + 9] = gap;
        const bool single = seed % 2 == 0;
        Variable weights = arrayOf("w", {3}, {2, 0.5, 7});
        const Variable field = arrayOf("T", shape, values, single);
        weights.dims = {field.dims[1]};
        const Request request{.analysis = Analysis::Spectrum,
                              .quantities = {seed % 5 == 0 ? "2*T" : "T"},
                              .over = "z",
                              .weights = seed < 8 ? "w" : "none",
                              .along = "x,y",
                              .radial = seed % 4 < 2,
                              .window = std::array{"hann", "tukey", "blackman", "none"}[seed / 3],
                              .detrend = std::array{"mean", "linear", "none"}[seed % 3],
                              .gaps = "skip"};
        const Dataset dataset{.variables = {field, weights}};
        const Result result = run(dataset, request, currentDevice());
        const Result expected = run(dataset, request);
        QCOMPARE_LT(largestDifference(result, expected), single ? 1e-5 : 1e-12);
        VERIFY_NEAR(result.variables[0].parseval.value(), 1, single ? 1e-5 : 1e-12);
        QCOMPARE(result.warnings, expected.warnings);
    }

    /// The CPU first takes away the mean of a few rows. Here those rows differ from the rest, by little or by much.
    void rowsThatDifferFromTheirPlaneCostNoDigits()
    {
        const Mesh mesh = evenMesh({1, 1, 64, 48});
        Random random(8);
        for (const double raised : {0.5, 300.0}) {
            const Field field = sampled(mesh, {}, [&](const Point& p) {
                return static_cast<float>(1000 + random.normal() + (p[2] % 4 == 0 ? raised : 0));
            });
            for (const char* window : {"none", "hamming"}) {
                const Request request{.analysis = Analysis::Spectrum,
                                      .over = "none",
                                      .along = "x,y",
                                      .window = window,
                                      .detrend = "mean"};
                for (const bool single : {true, false}) {
                    const Result result = run({.variables = {stored("T", field, {.single = single})}}, request);
                    const double tolerance = single ? 1e-6 : 1e-13;
                    VERIFY_CLOSE(result.variables[0].values(), density(field, axesOf(12), {}, request), tolerance);
                    VERIFY_NEAR(result.variables[0].parseval.value(), 1, 10 * tolerance);
                }
            }
        }
    }

    void everyRadixAndLargePrimesMatchADirectDft()
    {
        Random random(6);
        for (const Index length : {49, 60, 127, 250, 262, 384}) {
            for (const bool single : {true, false}) {
                verifySpectrum({1, 1, 19, length}, axesOf(8), random, "cpu", single);
                verifySpectrum({1, 1, length, 19}, axesOf(4), random, "cpu", single);
                verifySpectrum({1, 1, length, 19}, axesOf(12), random, "cpu", single);
            }
        }
    }

    void transformsMatchADirectDft_data() { addSeedRows(150, 30); }
    void transformsMatchADirectDft()
    {
        QFETCH(int, seed);
        Random random(seed, 1);
        const Mesh mesh = evenMesh(randomCells(random));
        const Storage storage = randomStorage(random);
        const bool isReal = random.below(3) == 0;
        const Field real = randomField(mesh, {}, random, storage, 0, 0);
        const Field imaginary = randomField(mesh, {}, random, storage, 0, 0);
        const Axes along = axesOf(1 + seed % 15);
        const Request request{.analysis = Analysis::Fft,
                              .along = axisList(along),
                              .inverse = random.below(2) == 0,
                              .memory = along[0] || random.below(2) == 0 ? "" : "160K"};
        const Result result
            = run({.variables = {isReal ? stored("z", real, storage) : complexField(real, imaginary, storage)}},
                  request, currentDevice());

        std::vector<Complex> values(real.values.size());
        std::ranges::transform(real.values, imaginary.values, values.begin(),
                               [&](Real x, Real y) { return Complex(x, isReal ? 0 : y); });
        std::array<std::vector<double>, 2> expected;
        for (const Complex& bin : directDft(values, real.shape(), along, request.inverse)) {
            expected[0].push_back(static_cast<double>(bin.real()));
            expected[1].push_back(static_cast<double>(bin.imag()));
        }
        for (const std::size_t part : {0, 1})
            VERIFY_CLOSE(result.variables[part].values(), expected[part], storage.single ? 1e-5 : 1e-12, 0.01);
        QVERIFY(result.at(Statistic::Value).source->type()
                == (storage.single ? Scalar::Complex64 : Scalar::Complex128));
    }
};

HALOCLINE_SUITE(FourierProperties)
#include "tst_fourier_properties.moc"
