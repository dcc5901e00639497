#include "compute/bench/spectrum_workloads.h"

#include "compute/bench/profile_workloads.h"
#include "compute/bench/random_field.h"

#include <numeric>

namespace halocline {
namespace {

using Complex = std::complex<double>;
using Line = std::vector<Complex>;

constexpr double transformTolerance = 1e-5;

Line directDft(const Line& line)
{
    const std::size_t n = line.size();
    Line roots(n);
    Line bins(n);
    for (std::size_t i = 0; i < n; ++i)
        roots[i] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(n));
    for (std::size_t k = 0; k < n; ++k)
        for (std::size_t i = 0, turn = 0; i < n; ++i, turn = turn + k - (turn + k >= n ? n : 0))
            bins[k] += Complex(line[i].real() * roots[turn].real() - line[i].imag() * roots[turn].imag(),
                               line[i].real() * roots[turn].imag() + line[i].imag() * roots[turn].real());
    return bins;
}

template <class Plane>
Line lineOf(const Plane& plane, Index side, Index which, bool alongX)
{
    Line line(side);
    for (Index i = 0; i < side; ++i)
        line[i] = plane[alongX ? which * side + i : i * side + which];
    return line;
}

double errorAtLevel(const Result& result, const std::vector<double>& expected)
{
    const Values found = result.variables[0].values();
    double worst = 0;
    for (std::size_t k = 0; k < expected.size(); ++k) {
        const double error = std::abs(found[checkedLevel * expected.size() + k] - expected[k]);
        worst = error <= worst ? worst : error;
    }
    return worst / std::ranges::max(expected);
}

Trial cubeTrial(Index side, Request request)
{
    request.analysis = Analysis::Spectrum;
    return {.dataset = {.variables = {randomCube<float>("T", side)}},
            .request = std::move(request),
            .floorBytes = 4 * std::pow(side, 3),
            .tolerance = transformTolerance};
}

Trial spectrumAlong(Index side, bool alongX)
{
    Trial trial = cubeTrial(side, {.along = alongX ? "x" : "y", .window = "hann"});
    trial.error = [=, field = trial.dataset.variables[0]](const Result& result) {
        const std::vector<double> plane = levelOf(field, checkedLevel);
        const auto n = static_cast<double>(side);
        std::vector<double> expected(side / 2 + 1);
        for (Index which = 0; which < side; ++which) {
            Line line = lineOf(plane, side, which, alongX);
            const Complex mean = std::accumulate(line.begin(), line.end(), Complex()) / n;
            for (Index i = 0; i < side; ++i)
                line[i] = (line[i] - mean) * std::pow(std::sin(std::numbers::pi * static_cast<double>(i) / n), 2);
            line = directDft(line);
            for (Index k = 0; k < side; ++k)
                expected[std::min(k, side - k)] += std::norm(line[k]) / (0.375 * n * n);
        }
        return errorAtLevel(result, expected);
    };
    return trial;
}

} // namespace

Trial middleAxisTransform(Index shrink)
{
    const Shape shape{13, 256 / shrink, 1024 / shrink};
    const std::vector<float> parts = randomValues<float>(2 * product(shape), 1);
    auto values = largeVector<std::complex<float>>(product(shape));
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = {parts[2 * i], parts[2 * i + 1]};
    const Walk checked(shape[1], 12 * shape[1] * shape[2] + 5, shape[2]);
    Line line;
    for (const Index offset : combinedOffsets({checked}))
        line.emplace_back(values[offset]);
    const auto error = [checked, expected = directDft(line)](const Result& result) {
        const Values real = result.at(Statistic::Real).values();
        const Values imaginary = result.at(Statistic::Imaginary).values();
        double squares = 0;
        for (Index k = 0; k < checked.size(); ++k)
            squares += std::norm(Complex(real[checked.at(k)], imaginary[checked.at(k)]) - expected[k]);
        return std::sqrt(squares) / std::abs(expected[0]);
    };
    return {{.variables = {makeVariable("data", memorySource(std::move(values), shape))}},
            {.analysis = Analysis::Fft, .along = "y"},
            16 * static_cast<double>(product(shape)),
            error,
            transformTolerance};
}

Trial spectrumAlongX(Index shrink)
{
    return spectrumAlong(512 / shrink, true);
}

Trial spectrumAlongY(Index shrink)
{
    return spectrumAlong(512 / shrink, false);
}

Trial radialSpectrum(Index shrink)
{
    const Index side = 512 / shrink;
    Trial trial = cubeTrial(side, {.along = "x,y", .radial = true});
    trial.error = [side, field = trial.dataset.variables[0]](const Result& result) {
        const std::vector<double> plane = levelOf(field, checkedLevel);
        Line rows;
        for (Index j = 0; j < side; ++j)
            std::ranges::copy(directDft(lineOf(plane, side, j, true)), std::back_inserter(rows));
        const auto ringOf = [side](Index i, Index j) {
            return std::lround(std::hypot(std::min(i, side - i), std::min(j, side - j)));
        };
        std::vector<double> expected(ringOf(side / 2, side / 2) + 1);
        for (Index i = 0; i < side; ++i) {
            const Line column = directDft(lineOf(rows, side, i, false));
            for (Index j = i == 0 ? 1 : 0; j < side; ++j)
                expected[ringOf(i, j)] += std::norm(column[j]) / std::pow(side, 3);
        }
        return errorAtLevel(result, expected);
    };
    return trial;
}

} // namespace halocline
