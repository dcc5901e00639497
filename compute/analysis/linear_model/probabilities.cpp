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
    RunProbabilities(Tails tails, std::span<const double> f, std::span<const double> effects, Tail tail,
                     const std::optional<NullMaxima>& maxima)
        : m_tails(std::move(tails))
        , m_f(f)
        , m_effects(effects)
        , m_tail(tail)
        , m_maxima(maxima)
        , m_scores(f.size())
        , m_t(effects.size())
        , m_familyWise(maxima ? f.size() : 0)
    {
    }

    void finish(Index voxel)
    {
        double strength = m_tails.minusLog10[voxel];
        if (m_effects.empty()) {
            m_scores[voxel] = scoreOfKnownTail(m_tails.p[voxel], strength);
        } else {
            m_t[voxel] = std::copysign(std::sqrt(m_f[voxel]), m_effects[voxel]);
            m_scores[voxel]
                = std::copysign(scoreOfKnownTail(m_tails.p[voxel] / 2, strength + std::log10(2.0)), m_effects[voxel]);
        }
        if (m_tail != Tail::Both) {
            const bool agrees = (m_effects[voxel] > 0) == (m_tail == Tail::Greater);
            const double half = m_tails.p[voxel] / 2;
            m_tails.p[voxel] = agrees ? half : 1 - half;
            m_tails.minusLog10[voxel]
                = agrees ? strength + std::log10(2.0) : 0 - std::log1p(-half) * std::numbers::log10e;
            strength *= agrees ? 1 : -1;
        }
        if (m_maxima)
            m_familyWise[voxel] = m_maxima->p(strength);
    }

    /// Those that do not apply are empty.
    std::array<std::pair<Statistic, Values>, 5> take()
    {
        return {{{Statistic::P, std::move(m_tails.p)},
                 {Statistic::LogP, std::move(m_tails.minusLog10)},
                 {Statistic::Score, std::move(m_scores)},
                 {Statistic::T, std::move(m_t)},
                 {Statistic::FamilyWiseP, std::move(m_familyWise)}}};
    }

private:
    Tails m_tails;
    std::span<const double> m_f, m_effects;
    Tail m_tail;
    const std::optional<NullMaxima>& m_maxima;
    Values m_scores, m_t, m_familyWise;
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
        RunProbabilities found(upperTails(f, read(Statistic::Df1, run), read(Statistic::Df2, run), job), f,
                               read(Statistic::Effect, run), tail, maxima);
        inParallel(job, std::ssize(f), 4096, [&](Index first, Index end) {
            for (Index voxel = first; voxel < end; ++voxel)
                found.finish(voxel);
        });
        for (auto& [statistic, values] : found.take())
            if (!values.empty())
                sinks.try_emplace(statistic, Scalar::Float64, shape, room).first->second.take(run, std::move(values));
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
