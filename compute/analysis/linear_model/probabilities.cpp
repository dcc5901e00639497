#include "compute/analysis/linear_model/probabilities.h"

#include "compute/core/parallel.h"
#include "compute/statistics/false_discovery.h"
#include "compute/statistics/scores.h"
#include "compute/statistics/tails.h"

#include <numbers>

namespace halocline {
namespace {

/// The maps that follow from one run of tests.
class RunProbabilities {
public:
    /// `effects` is empty for an F.
    RunProbabilities(UpperTails::Tests tests, std::span<const double> effects, Tail tail,
                     const std::optional<NullMaxima>& maxima)
        : m_tails(tests)
        , m_f(tests.f)
        , m_effects(effects)
        , m_tail(tail)
        , m_maxima(maxima)
        , m_p(addMap(Statistic::P))
        , m_minusLog10(addMap(Statistic::LogP))
        , m_scores(addMap(Statistic::Score))
        , m_t(effects.empty() ? nullptr : addMap(Statistic::T))
        , m_familyWise(maxima ? addMap(Statistic::FamilyWiseP) : nullptr)
    {
    }

    void find(Range voxels)
    {
        m_tails.find(voxels, m_p, m_minusLog10);
        // The score of a t is that of one of its tails.
        const double halving = m_t ? std::log10(2.0) : 0;
        for (Index voxel = voxels.begin; voxel < voxels.end; ++voxel)
            m_scores[voxel] = m_minusLog10[voxel] + halving;
        makeScores({m_scores + voxels.begin, m_scores + voxels.end});
        for (Index voxel = voxels.begin; voxel < voxels.end && (m_t || m_maxima); ++voxel)
            finish(voxel);
    }

    [[nodiscard]] const auto& maps() const { return m_maps; }

private:
    /// Not cleared, since one thread would do that while the others wait.
    double* addMap(Statistic statistic)
    {
        return (m_maps[statistic] = std::make_shared_for_overwrite<double[]>(m_f.size())).get();
    }

    void finish(Index voxel)
    {
        double strength = m_minusLog10[voxel];
        if (m_t) {
            m_t[voxel] = std::copysign(std::sqrt(m_f[voxel]), m_effects[voxel]);
            m_scores[voxel] = m_f[voxel] == 0 ? 0 : std::copysign(m_scores[voxel], m_effects[voxel]);
        }
        if (m_tail != Tail::Both) {
            const bool agrees = (m_effects[voxel] > 0) == (m_tail == Tail::Greater);
            const double half = m_p[voxel] / 2;
            m_p[voxel] = agrees ? half : 1 - half;
            m_minusLog10[voxel] = agrees ? strength + std::log10(2.0) : 0 - std::log1p(-half) * std::numbers::log10e;
            strength *= agrees ? 1 : -1;
        }
        if (m_maxima)
            m_familyWise[voxel] = m_maxima->p(strength);
    }

    UpperTails m_tails;
    std::span<const double> m_f, m_effects;
    Tail m_tail;
    const std::optional<NullMaxima>& m_maxima;
    std::map<Statistic, std::shared_ptr<double[]>> m_maps;
    double *m_p, *m_minusLog10, *m_scores, *m_t, *m_familyWise;
};

} // namespace

void addProbabilities(Maps& maps, Tail tail, const std::optional<NullMaxima>& maxima, const Room& room, const Job& job)
{
    const Shape shape = maps.at(Statistic::F)->shape();
    std::map<Statistic, RunReader> readers;
    const auto read = [&](Statistic statistic, const Box& run) {
        return maps.contains(statistic) ? readers.try_emplace(statistic, *maps[statistic]).first->second.read(run)
                                        : std::span<const double>();
    };
    std::map<Statistic, Sink> sinks;
    for (const Box& run : runsOf(shape, usualRun)) {
        const std::span f = read(Statistic::F, run);
        RunProbabilities found({f, read(Statistic::Df1, run), read(Statistic::Df2, run)}, read(Statistic::Effect, run),
                               tail, maxima);
        inParallel(job, std::ssize(f), 1024, [&](Index first, Index end) {
            job.throwIfStopped();
            found.find({first, end});
        });
        for (const auto& [statistic, values] : found.maps())
            sinks.try_emplace(statistic, Scalar::Float64, shape, room).first->second.take(run, values);
    }
    for (auto& [statistic, sink] : sinks)
        maps[statistic] = sink.source(shape);
}

SourcePtr falseDiscoveryMap(const ArraySource& p, Index groupings, const Room& room, const Job& job)
{
    Sink q(Scalar::Float64, p.shape(), room);
    q.take(wholeBox(p.shape()), falseDiscoveryRates(RunReader(p).readAll(), static_cast<double>(groupings), job));
    return q.source(p.shape());
}

} // namespace halocline
