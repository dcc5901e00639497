#include "compute/analysis/linear_model/cluster_test.h"

#include "compute/core/parallel.h"
#include "compute/core/scoped_value.h"
#include "compute/statistics/distributions.h"
#include "compute/statistics/scores.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/info.h>

#include <future>
#include <numbers>

namespace halocline {
namespace {

/// Turns the size of a voxel's evidence into that of its score. The score of an F may be negative.
class EvidenceScores {
public:
    explicit EvidenceScores(const TestDesign& design)
        : m_rootOfFreedom(std::sqrt(static_cast<float>(design.basis.df2())))
        , m_ofComplete([score = design.isSigned ? scoreOfBothTails : scoreOfTail,
                        df1 = static_cast<double>(design.basis.df1()), df2 = static_cast<double>(design.basis.df2())](
                           double x) { return score(minusLog10Tail(x * x / df1, df1, df2)); },
                       std::sqrt(static_cast<double>(design.basis.df1())) + reach)
        , m_ofOthers([score = design.isSigned ? scoreOfBothTails
                                              : scoreOfTail](double x) { return score(x * x * std::numbers::log10e); },
                     reach)
    {
    }

    [[nodiscard]] float of(float size, FitKind kind) const
    {
        return kind == FitKind::FitComplete ? m_ofComplete(size * m_rootOfFreedom) : m_ofOthers(size);
    }

    /// No evidence up to this size passes the score.
    [[nodiscard]] float sizeUnder(double score, FitKind kind) const
    {
        float size = 0;
        for (int halvings = 0; halvings < 11; ++halvings)
            if (const float larger = size + std::ldexp(2.0F, -halvings); of(larger, kind) < score - 1e-3)
                size = larger;
        return size;
    }

private:
    static constexpr double reach = 6;

    float m_rootOfFreedom;
    ScoreCurve m_ofComplete, m_ofOthers;
};

/// A voxel of a shuffle's map.
struct Raised {
    float height;
    std::int32_t place;
};

/// By radix on 22 bits of the height, and then among the few that those do not tell apart. That takes a
/// quarter of the time of Boost's spreadsort.
void sortDownward(std::span<Raised> voxels, std::vector<Raised>& spare)
{
    constexpr unsigned bits = 11;
    constexpr unsigned digit = (1U << bits) - 1;
    static constexpr float reach = 4;
    const auto rankOf = [](Raised voxel) {
        constexpr int lowest = (1 << 2 * bits) - 1;
        return static_cast<unsigned>(std::max(lowest - static_cast<int>(voxel.height * (lowest / reach)), 0));
    };
    std::array<std::uint32_t, digit + 1> low{};
    std::array<std::uint32_t, digit + 1> high{};
    for (const Raised voxel : voxels) {
        ++low[rankOf(voxel) & digit];
        ++high[rankOf(voxel) >> bits];
    }
    std::exclusive_scan(low.begin(), low.end(), low.begin(), 0U);
    std::exclusive_scan(high.begin(), high.end(), high.begin(), 0U);
    spare.resize(std::max(spare.size(), voxels.size()));
    for (const Raised voxel : voxels)
        spare[low[rankOf(voxel) & digit]++] = voxel;
    for (const Raised voxel : std::span(spare).first(voxels.size()))
        voxels[high[rankOf(voxel) >> bits]++] = voxel;
    // Any run of one rank is sorted as a whole, since ties, and all heights past the reach, can be many.
    for (auto first = voxels.begin(); first != voxels.end();) {
        first = std::is_sorted_until(first, voxels.end(), [](Raised a, Raised b) { return a.height > b.height; });
        if (first == voxels.end())
            break;
        const unsigned rank = rankOf(*first);
        const auto differs = [&](Raised voxel) { return rankOf(voxel) != rank; };
        const auto begin = std::find_if(std::reverse_iterator(first), voxels.rend(), differs).base();
        first = std::find_if(first, voxels.end(), differs);
        std::ranges::sort(begin, first, std::greater(), &Raised::height);
    }
}

/// One thread's work on the maps of shuffles.
class MapMeasurer {
public:
    MapMeasurer(const ClusterRule& rule, const Lattice& lattice, const EvidenceScores& scores)
        : m_rule(rule)
        , m_scores(scores)
        , m_tree(lattice)
    {
    }

    /// Raises the two to the largest of one shuffle of a batch.
    void measure(const std::vector<ClusterTest::MapPart>& parts, Index shuffle, double& size, double& tfce)
    {
        m_counts = {};
        for (const ClusterTest::MapPart& part : parts)
            collect(part, shuffle);
        for (std::size_t sign = 0; sign < m_rule.signs.size(); ++sign) {
            const std::span voxels = std::span(m_raised[sign]).first(m_counts[sign]);
            growTree(voxels);
            for (std::size_t step = 0; m_rule.forming && step < voxels.size() && m_heights[step] > *m_rule.forming;
                 ++step)
                size = std::max<double>(size, m_tree.sizes()[step]);
            if (!m_rule.tfce || voxels.empty())
                continue;
            m_tree.enhance(m_heights);
            tfce = std::max(tfce, std::ranges::max(m_heights));
        }
    }

private:
    /// Signs are as good as random, so nothing here branches on one.
    void collect(const ClusterTest::MapPart& part, Index shuffle)
    {
        const auto* evidence = reinterpret_cast<const float*>(part.evidence.get()) + shuffle * part.places->size();
        const auto floor = static_cast<float>(m_rule.floor());
        const FitKind kind = part.kind;
        const float least = m_scores.sizeUnder(floor, part.kind);
        for (std::size_t sign = 0; sign < 2; ++sign)
            m_raised[sign].resize(std::max(m_raised[sign].size(), m_counts[sign] + part.places->size() + 1));
        Raised* up = &m_raised[0][m_counts[0]];
        Raised* down = &m_raised[1][m_counts[1]];
        const float negative = m_rule.isSigned ? 0 : -HUGE_VALF;
        for (const std::int32_t place : *part.places) {
            const float own = *evidence++;
            if (!(std::abs(own) > least))
                continue;
            const float height = std::min<float>(m_scores.of(std::abs(own), kind), ClusterRule::highestScore);
            *up = {height, place};
            *down = {height, place};
            const auto counts = static_cast<Index>(height > floor);
            const auto isDown = static_cast<Index>(own < negative);
            up += counts * (1 - isDown);
            down += counts * isDown;
        }
        m_counts
            = {static_cast<std::size_t>(up - m_raised[0].data()), static_cast<std::size_t>(down - m_raised[1].data())};
    }

    void growTree(std::span<Raised> voxels)
    {
        sortDownward(voxels, m_spare);
        m_places.resize(voxels.size());
        m_heights.resize(voxels.size());
        std::ranges::transform(voxels, m_places.begin(), &Raised::place);
        std::ranges::transform(voxels, m_heights.begin(), &Raised::height);
        m_tree.grow(m_places);
    }

    const ClusterRule& m_rule;
    const EvidenceScores& m_scores;
    ComponentTree m_tree;
    std::array<std::vector<Raised>, 2> m_raised; ///< Of positive evidence, and of negative.
    std::array<std::size_t, 2> m_counts{}; ///< Of those that are in use.
    std::vector<Raised> m_spare;
    std::vector<std::int32_t> m_places;
    Values m_heights;
};

Lattice latticeOfDomain(const ClusterRule& rule, const Domain& domain)
{
    return {domain.reversed ? std::vector(rule.axes.rbegin(), rule.axes.rend()) : rule.axes, rule.connectivity};
}

} // namespace

ClusterTest::ClusterTest(const TestDesign& design, const Rearrangements& rearrangements, const ClusterRule& rule,
                         VoxelStream& stream)
    : m_design(design)
    , m_rearrangements(rearrangements)
    , m_rule(rule)
    , m_stream(stream)
    , m_lattice(latticeOfDomain(rule, stream.domain()))
    , m_model(design, rearrangements)
    , m_holdsAll(stream.pass().job().team->size() == 1)
    , m_strengths(rearrangements.count(), noStrength)
    , m_sizes(rearrangements.count())
    , m_tfce(rearrangements.count())
{
}

ClusterTest::HeldVoxels ClusterTest::placed(const VoxelSlab& slab, const FittedVoxels& fitted) const
{
    const Shape cells = slab.pass.domain().cellsIn(slab.box);
    std::vector<std::int32_t> places;
    for (const int voxel : fitted.listed)
        places.push_back(m_lattice.placeOf(cells[voxel]));
    return {fitted.columns, std::make_shared<const std::vector<std::int32_t>>(std::move(places))};
}

void ClusterTest::hold(const VoxelSlab& slab, const std::vector<FittedVoxels>& fitted)
{
    for (const FittedVoxels& part : fitted) {
        m_bytes += part.columns.bytes();
        m_voxels += part.columns.voxels;
        m_holdsAll = m_holdsAll && m_bytes <= slab.pass.job().memory / 3;
        if (m_holdsAll)
            m_held.push_back(placed(slab, part));
        else
            m_held.clear();
    }
}

/// Enough to keep the threads busy. If each batch costs a pass over the data, as many as fit.
Index ClusterTest::batchSize() const
{
    const Job& job = m_stream.pass().job();
    const Index voxels = job.team->size() == 1 ? m_voxels : m_stream.domain().cellCount();
    const Index fitting = std::min(job.memory / 8 / (4 * voxels + 1),
                                   shufflesInBatch(std::ssize(m_design.samples) * m_model.movingRows(), job));
    const Index enough = std::max<Index>({32, Index{4} * tbb::info::default_concurrency(), (1 << 20) / (voxels + 1)});
    return std::clamp<Index>(fitting, 1, m_holdsAll ? enough : 16 * enough);
}

std::vector<ClusterTest::MapPart> ClusterTest::mapsOf(Range shuffles)
{
    const Pass& pass = m_stream.pass();
    std::vector<MapPart> parts;
    const auto add = [&](const HeldVoxels& voxels) {
        const BlockPool::Block evidence = pass.device().hostBlock(4 * shuffles.size() * voxels.columns.voxels);
        m_model.refit(pass, voxels.columns, shuffles, m_strengths, reinterpret_cast<float*>(evidence.get()));
        parts.push_back({voxels.columns.kind, voxels.places, evidence});
    };
    std::ranges::for_each(m_held, add);
    if (m_holdsAll)
        return parts;
    const ScopedValue<Team*> alone(pass.job().team, &Team::alone());
    const ScopedValue<std::function<void(double)>> quiet(pass.job().progress, {});
    m_stream.run(m_design.samples, 0, {}, [&](const VoxelSlab& slab) {
        for (const FittedVoxels& fitted : SlabTests(slab, m_design).fit(SlabTests::Keep::All))
            add(placed(slab, fitted));
    });
    return parts;
}

/// While the host finds the clusters of one batch, a GPU makes the maps of the next.
void ClusterTest::shuffleAlone(Range shuffles)
{
    Job& job = m_stream.pass().job();
    const EvidenceScores scores(m_design);
    tbb::enumerable_thread_specific<MapMeasurer> measurers([&] { return MapMeasurer(m_rule, m_lattice, scores); });
    const auto measure
        = [&, limits = Job{.stop = job.stop, .threads = job.threads}](Range batch, const std::vector<MapPart>& parts) {
              inParallel(limits, batch.size(), 1, [&](Index own, Index) {
                  limits.throwIfStopped();
                  measurers.local().measure(parts, own, m_sizes[batch.begin + own], m_tfce[batch.begin + own]);
              });
          };
    const auto policy = m_stream.pass().device().info().isHost ? std::launch::deferred : std::launch::async;
    std::future<void> measuring;
    const auto await = [&] {
        const Stopwatch watch(job.timings.compute);
        if (measuring.valid())
            measuring.get();
    };
    for (const Box& some : tiles({shuffles}, {batchSize()})) {
        std::vector<MapPart> parts = mapsOf(some[0]);
        await();
        job.report(static_cast<double>(some[0].begin - shuffles.begin) / static_cast<double>(shuffles.size()));
        measuring = std::async(policy, measure, some[0], std::move(parts));
    }
    await();
}

ClusterMaxima ClusterTest::run()
{
    Team& team = *m_stream.pass().job().team;
    const Index count = m_rearrangements.count();
    const Range own{count * team.rank() / team.size(), count * (team.rank() + 1) / team.size()};
    if (own.size() > 0)
        shuffleAlone(own);
    m_held.clear();
    mergeOver(team, {byLargest(m_strengths), byLargest(m_sizes), byLargest(m_tfce)});
    const bool isExact = m_rearrangements.isExact();
    return {{std::move(m_strengths), isExact}, {std::move(m_sizes), isExact}, {std::move(m_tfce), isExact}};
}

} // namespace halocline
