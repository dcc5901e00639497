#include "compute/device/anova.h"
#include "compute/statistics/vectors.h"
#include "tests/support/noise.h"

#include <numbers>
#include <numeric>

using namespace halocline;
using namespace halocline::test;

namespace {

constexpr Index rowCount = 12;
constexpr Index rowLength = 37;
constexpr std::array groupStarts{0, 5, 12};

double atPoint(const Values& values, Index row, Index column)
{
    return values[row * rowLength + column];
}

std::complex<double> dftOfRow(const Values& values, Index row, Index bin)
{
    std::complex<double> sum;
    for (Index i = 0; i < rowLength; ++i)
        sum += std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i * bin) / rowLength)
               * atPoint(values, row, i);
    return sum;
}

/// Of the first five samples against the others, with a mean of 0 and squares that sum to 1.
Values unitContrast()
{
    Values contrast(rowCount, -5 / std::sqrt(420.0));
    std::fill_n(contrast.begin(), 5, 7 / std::sqrt(420.0));
    return contrast;
}

/// The share of a column's variance that the groups explain, when each row takes the label of `order[row]`.
double explainedShare(const Values& values, Index column, std::span<const int> order)
{
    double sum = 0;
    double squares = 0;
    double along = 0;
    for (Index row = 0; row < rowCount; ++row) {
        const double value = atPoint(values, row, column);
        sum += value;
        squares += value * value;
        along += value * unitContrast()[order[row]];
    }
    return along * along / (squares - sum * sum / rowCount);
}

double fOfShare(double share)
{
    return (rowCount - 2) * share / (1 - share);
}

} // namespace

/// Each primitive of each device against plain loops, on sizes that fit no vector or warp.
class Primitives : public QObject {
    Q_OBJECT

    Values m_values = noise(rowCount * rowLength, 1);
    std::vector<int> m_inOrder{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    std::vector<int> m_shuffled{7, 2, 11, 0, 9, 4, 1, 10, 6, 3, 8, 5};
    Device* m_device = nullptr;
    Buffer m_uploaded;
    Program m_program;
    Job m_job;

    /// `outputs` makes those of the program from the value at a point.
    Kernel kernelOf(const std::function<std::vector<ValueId>(ProgramBuilder&, ValueId)>& outputs)
    {
        m_device = &sharedDevice(currentDevice());
        m_uploaded = m_device->upload(Buffer(Buffer(), m_values.data()), 8 * std::ssize(m_values));
        ProgramBuilder code;
        m_program = code.extract(outputs(code, code.load(0)));
        return {&m_program,
                {{m_uploaded.get(), false, {Walk(rowCount, 0, rowLength), Walk(rowLength, 0, 1)}}},
                {rowCount, rowLength}};
    }

    SampleKernel samples()
    {
        return {kernelOf([](ProgramBuilder&, ValueId value) { return std::vector{value}; }), 0, m_inOrder, {}};
    }

    [[nodiscard]] Values shares(std::span<const int> order) const
    {
        Values all;
        for (Index column = 0; column < rowLength; ++column)
            all.push_back(explainedShare(m_values, column, order));
        return all;
    }

private slots:
    void cleanup() { m_uploaded.reset(); }

    void reduce_data() { addDeviceRows(); }
    void reduce()
    {
        const Kernel kernel = kernelOf([](ProgramBuilder& code, ValueId value) {
            return std::vector{code.apply(Op::Multiply, value, value), value};
        });
        Values expected(2 * rowCount);
        for (Index row = 0; row < rowCount; ++row) {
            const auto line = std::span(m_values).subspan(row * rowLength, rowLength);
            expected[row] = std::inner_product(line.begin(), line.end(), line.begin(), 0.0);
            expected[rowCount + row] = std::ranges::min(line);
        }
        VERIFY_CLOSE(m_device->reduce({kernel, {false, true}, {Reduction::Sum, Reduction::Min}}, m_job), expected,
                     1e-14);
    }

    void transform_data() { addDeviceRows(); }
    void transform()
    {
        const Kernel kernel
            = kernelOf([](ProgramBuilder& code, ValueId value) { return std::vector{value, code.constant(0)}; });
        Values expected;
        for (Index point = 0; point < rowCount * rowLength; ++point) {
            const std::complex<double> bin = dftOfRow(m_values, point / rowLength, point % rowLength);
            expected.insert(expected.end(), {bin.real(), bin.imag()});
        }
        const BlockPool::Block out = m_device->hostBlock(8 * std::ssize(expected));
        m_device->transform({kernel, {false, true}}, out.get(), m_job);
        VERIFY_CLOSE(std::span(reinterpret_cast<const double*>(out.get()), expected.size()), expected, 1e-13);
    }

    void power_data() { addDeviceRows(); }
    void power()
    {
        const Values window(rowLength, 1);
        const PowerTask task{.kernel = kernelOf([](ProgramBuilder& code, ValueId value) {
                                 return std::vector{value, code.constant(1)};
                             }),
                             .axes = {PowerTask::Axis::Averaged, PowerTask::Axis::Transformed},
                             .detrend = Detrend::None,
                             .windows = {window}};
        Values expected(rowLength / 2 + 1);
        for (Index bin = 0; bin < std::ssize(expected); ++bin)
            for (Index row = 0; row < rowCount; ++row)
                expected[bin] += std::norm(dftOfRow(m_values, row, bin));
        const PowerSums sums = m_device->power(task, m_job);
        VERIFY_CLOSE(sums.power, expected, 1e-13);
        QCOMPARE(sums.totals[PowerSums::Weight], 12.0);
    }

    void bin_data() { addDeviceRows(); }
    void bin()
    {
        const Kernel kernel = kernelOf([](ProgramBuilder& code, ValueId value) {
            return std::vector{code.apply(Op::LessEqual, code.constant(0.5), value), code.constant(1)};
        });
        const auto above = std::ranges::count_if(m_values, [](double value) { return value >= 0.5; });
        const auto unit = static_cast<Index>(BinTask::unit);
        QCOMPARE(m_device->bin({kernel, {true, true}, 2}, m_job),
                 (Shape{(std::ssize(m_values) - above) * unit, 0, above * unit, 0}));
    }

    void groupStatistics_data() { addDeviceRows(); }
    void groupStatistics()
    {
        const GroupTask task{samples(), groupStarts};
        const BlockPool::Block out = m_device->hostBlock(8 * rowLength * anovaOutputs);
        auto* const found = reinterpret_cast<double*>(out.get());
        m_device->groupStatistics(task, found, m_job);
        Values expected = shares(m_inOrder);
        VERIFY_CLOSE(std::span(found + AnovaEta2 * rowLength, rowLength), expected, 1e-13);
        std::ranges::transform(expected, expected.begin(), fOfShare);
        VERIFY_CLOSE(std::span(found + AnovaF * rowLength, rowLength), expected, 1e-13);
    }

    void scan_data() { addDeviceRows(); }
    void scan()
    {
        const Values contrast = unitContrast();
        const ScanTask task{samples(), 1, 1, 0, contrast};
        const ScanResult found = m_device->scan(task, m_job);
        const Values expected = shares(m_inOrder);
        VERIFY_CLOSE(found.best, expected, 1e-13);
        QCOMPARE(found.peakVoxels, Shape{std::ranges::max_element(expected) - expected.begin()});
    }

    void largestShares_data() { addDeviceRows(); }
    void largestShares()
    {
        const Values contrast = unitContrast();
        const ShuffleTask task{samples(), contrast, m_shuffled};
        VERIFY_CLOSE(m_device->largestShares(task, m_job), {std::ranges::max(shares(m_shuffled))}, 1e-13);
    }

    void fitVoxelsAndRefit_data() { addDeviceRows(); }
    void fitVoxelsAndRefit()
    {
        const Values mean(rowCount, 1 / std::sqrt(rowCount));
        const Values rows = flattened(Vectors{mean, unitContrast()});
        const std::vector<int> listed = firstIndices(rowLength);
        FitTask task{samples(), listed, FitKind::FitComplete, 1};
        task.basis = rows;
        Values found(fitting::fitOutputs * rowLength);
        const VoxelColumns columns = m_device->fitVoxels(task, found.data(), m_job);
        VERIFY_CLOSE(std::span(found).subspan(fitting::FitEta2 * rowLength, rowLength), shares(m_inOrder), 1e-13);

        Values expected = shares(m_shuffled);
        std::ranges::transform(expected, expected.begin(), [](double share) { return std::sqrt(share / (1 - share)); });
        const BlockPool::Block block = m_device->hostBlock(4 * rowLength);
        const std::span map(reinterpret_cast<float*>(block.get()), rowLength);
        const Values moved = picked(unitContrast(), m_shuffled);
        VERIFY_CLOSE(m_device->refit({columns, mean, moved, 2, 1}, map.data(), m_job), {std::ranges::max(expected)},
                     1e-13);
        std::ranges::transform(map, map.begin(), [](float evidence) { return std::abs(evidence); });
        VERIFY_CLOSE(Values(map.begin(), map.end()), expected, 1e-7);
    }
};

HALOCLINE_SUITE(Primitives)
#include "tst_primitives.moc"
