#include "compute/cpu/fourier/line_fft.h"
#include "tests/support/noise.h"

#include <numbers>

using namespace halocline;
using namespace halocline::test;

class LongLines : public QObject {
    Q_OBJECT

    /// The largest error of some bins against the definition, over their usual size.
    template <class Real>
    static double errorAt(Index length)
    {
        const Values parts = noise(2 * length, length);
        std::vector<std::complex<Real>> line(length);
        std::ranges::copy(parts, reinterpret_cast<Real*>(line.data()));
        std::vector<std::complex<Real>> bins(length);
        typename LineFft<Real>::Work work;
        LineFft<Real>(length).run(line.data(), bins.data(), work);
        double worst = 0;
        for (const Index bin : {Index{0}, 1 % length, length / 3, length / 2, length - 1}) {
            std::complex<double> sum;
            for (Index i = 0; i < length; ++i)
                sum += std::complex<double>(line[i])
                       * std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i * bin % length) / length);
            worst = std::max(worst, std::abs(sum - std::complex<double>(bins[bin])));
        }
        return worst / std::sqrt(length);
    }

private slots:
    void matchTheDefinitionAtEveryKindOfLength()
    {
        Shape lengths = indicesIn({1, 140});
        // Smooth; prime; twice, four and eight times a prime; and the product of two primes.
        lengths.insert(lengths.end(), {8192, 10'000, 10'007, 20'014, 40'028, 80'056, 10'403, 131'074});
        for (const Index length : lengths) {
            QVERIFY2(errorAt<float>(length) < 3e-6, std::to_string(length).c_str());
            QVERIFY2(errorAt<double>(length) < 2e-13, std::to_string(length).c_str());
        }
    }

    void theRowsOfAPlaneMayBeLongOrFew()
    {
        for (const Shape& shape : {Shape{3, 200}, {2, 67}, {21, 9000}, {35, 30}}) {
            Values wave;
            forEachIndex(shape, [&](const Shape& at) {
                wave.push_back(std::cos(2 * std::numbers::pi * (1.0 * at[0] / shape[0] + 7.0 * at[1] / shape[1])));
            });
            const Result result = run({.variables = {arrayOf("a", shape, wave)}},
                                      {.analysis = Analysis::Spectrum, .periodic = "x,y", .along = "x,y"});
            // All of the variance, 1/2, is in one bin.
            const Values density = result.variables[0].values();
            VERIFY_NEAR(std::ranges::max(density), 0.5 * static_cast<double>(product(shape)), 1e-12);
            QCOMPARE((std::ranges::max_element(density) - density.begin()) % (shape[1] / 2 + 1), 7);
        }
    }
};

HALOCLINE_SUITE(LongLines)
#include "tst_line_fft.moc"
