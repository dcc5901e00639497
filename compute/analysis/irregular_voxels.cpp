#include "compute/analysis/irregular_voxels.h"

#include "compute/cpu/sample_ops.h"
#include "compute/device/anova.h"
#include "compute/statistics/voxel_test.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <map>

namespace halocline {
namespace {

constexpr Index panelWidth = panelBytes / sizeof(double);
constexpr Index voxelsPerPanel = panelWidth / 3;
constexpr Index shufflesAtOnce = 32;

/// A row for each sample: for a few voxels, whether it is there, its distance from their mean, and the square of that.
std::vector<double> panelOf(std::span<const std::vector<double>> voxels)
{
    std::vector<double> panel(voxels[0].size() * panelWidth);
    for (double* column = panel.data(); const std::vector<double>& values : voxels) {
        Spread spread;
        for (const double value : values)
            if (!std::isnan(value))
                spread.add(1, value);
        for (double* row = column++; const double value : values) {
            if (!std::isnan(value)) {
                row[0] = 1;
                row[voxelsPerPanel] = value - spread.mean;
                row[2 * voxelsPerPanel] = std::pow(value - spread.mean, 2);
            }
            row += panelWidth;
        }
    }
    return panel;
}

/// From the sums of a panel's rows for each group. Nothing where a group is so tight that they have lost its spread.
template <bool welch>
std::optional<double> fFromSums(std::span<const double> sums, Index voxel)
{
    Anova<welch> anova;
    for (std::size_t i = voxel; i < sums.size(); i += panelWidth) {
        const double count = sums[i];
        const double sum = sums[i + voxelsPerPanel];
        const double squares = sums[i + 2 * voxelsPerPanel];
        if (count > 1 && !(sum * sum < 0.999 * count * squares))
            return std::nullopt;
        count > 1 ? anova.add(count, 0, sum, squares) : anova.add(count, sum, 0, 0);
    }
    std::array<double, anovaOutputs> out{};
    anova.finish(0, out.data(), 1);
    return out[AnovaF];
}

/// A shuffle's labels, and the samples in the order of the groups that it gives them.
struct Relabelling {
    std::vector<int> groupOf, positions;
};

Relabelling relabelled(const SortedDesign& design, const std::vector<int>& order)
{
    Relabelling result{picked(design.groupOf, order), order};
    for (int position = 0; position < std::ssize(order); ++position)
        result.positions[order[position]] = position;
    return result;
}

/// Without covariates, F follows from sums over the groups.
class BySums {
public:
    BySums(const SortedDesign& design, const Vectors& voxels, bool welch)
        : m_design(design)
        , m_voxels(voxels)
        , m_welch(welch)
    {
        for (const Box& part : tiles({{0, std::ssize(voxels)}}, {voxelsPerPanel}))
            m_panels.push_back(panelOf(std::span(voxels).subspan(part[0].begin, part[0].size())));
    }

    void operator()(const std::vector<std::vector<int>>& orders, double* largest) const
    {
        std::vector<Relabelling> shuffles;
        for (const std::vector<int>& order : orders)
            shuffles.push_back(relabelled(m_design, order));
        std::vector<double> sums((m_design.groupStarts.size() - 1) * panelWidth);
        for (std::size_t first = 0; const std::vector<double>& panel : m_panels) {
            for (std::size_t index = 0; index < shuffles.size(); ++index) {
                m_ops.sumGroups(panel.data(), shuffles[index].positions.data(), m_design.groupStarts, sums.data());
                for (Index voxel = 0; voxel < voxelsPerPanel && first + voxel < m_voxels.size(); ++voxel) {
                    const auto f = m_welch ? fFromSums<true>(sums, voxel) : fFromSums<false>(sums, voxel);
                    const double own
                        = f ? *f : testVoxel(m_voxels[first + voxel], shuffles[index].groupOf, {}, m_welch).f;
                    largest[index] = own > largest[index] ? own : largest[index];
                }
            }
            first += voxelsPerPanel;
        }
    }

private:
    const SortedDesign& m_design;
    const Vectors& m_voxels;
    bool m_welch;
    SampleOps m_ops = SampleOps::best();
    Vectors m_panels;
};

/// With covariates, each shuffle needs a model for each pattern of gaps.
class ByModels {
public:
    ByModels(const SortedDesign& design, const Vectors& voxels)
        : m_design(design)
    {
        std::map<std::vector<bool>, std::size_t> patterns;
        for (const std::vector<double>& values : voxels) {
            std::vector<bool> gaps(values.size());
            std::transform(values.begin(), values.end(), gaps.begin(), [](double value) { return std::isnan(value); });
            const std::size_t pattern = patterns.try_emplace(gaps, patterns.size()).first->second;
            m_residuals.resize(patterns.size());
            m_residuals[pattern].push_back(residualsWithGaps(values, design.covariates));
        }
    }

    void operator()(const std::vector<std::vector<int>>& orders, double* largest) const
    {
        for (const std::vector<int>& order : orders) {
            const std::vector<int> groupOf = picked(m_design.groupOf, order);
            const Vectors covariates = atSamples(m_design.covariates, order);
            for (const Vectors& alike : m_residuals) {
                const Model model(wherePresent(groupOf, alike[0]), covariates);
                for (const std::vector<double>& values : alike)
                    *largest = std::fmax(*largest, testVoxel(values, model).f);
            }
            ++largest;
        }
    }

private:
    const SortedDesign& m_design;
    std::vector<Vectors> m_residuals;
};

template <class Raise>
void forEachBatch(const Shuffles& shuffles, const Job& job, std::vector<double>& largest, const Raise& raise)
{
    tbb::task_arena(job.threads > 0 ? job.threads : tbb::task_arena::automatic).execute([&] {
        tbb::parallel_for(Index{0}, shuffles.count(), shufflesAtOnce, [&](Index first) {
            job.throwIfStopped();
            std::vector<std::vector<int>> orders;
            for (Index shuffle = first; shuffle < std::min(first + shufflesAtOnce, shuffles.count()); ++shuffle)
                orders.push_back(shuffles.at(shuffle));
            raise(orders, &largest[first]);
        });
    });
}

} // namespace

void shuffleOnHost(const SortedDesign& design, const Shuffles& shuffles, const Vectors& voxels, bool welch,
                   const Job& job, std::vector<double>& largest)
{
    // In parts, so that a batch is short enough to cancel, and its panels stay in the cache.
    const Index most = std::max<Index>(
        (design.covariates.empty() ? Index{1} << 18 : Index{1} << 15) / std::ssize(design.samples), 1);
    for (const Box& part : tiles({{0, std::ssize(voxels)}}, {most})) {
        const Vectors some(voxels.begin() + part[0].begin, voxels.begin() + part[0].end);
        if (design.covariates.empty())
            forEachBatch(shuffles, job, largest, BySums(design, some, welch));
        else
            forEachBatch(shuffles, job, largest, ByModels(design, some));
    }
}

} // namespace halocline
