#include "compute/analysis/analyses.h"
#include "compute/analysis/linear_model/cluster_test.h"
#include "compute/analysis/linear_model/peak_tables.h"
#include "compute/analysis/linear_model/permutation_test.h"
#include "compute/analysis/linear_model/probabilities.h"
#include "compute/analysis/linear_model/smoothing.h"
#include "compute/analysis/linear_model/underlay.h"
#include "compute/core/scoped_value.h"

#include <algorithm>

namespace halocline {
namespace {

/// With fewer, no family-wise p can be under 0.05.
constexpr Index fewLabellings = 21;

MapPlaces placesOf(const Dataset& dataset, const Grid& grid, const Region& region, const std::string& sampleAxis)
{
    MapPlaces places{.geometry = dataset.geometry};
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        const Dimension& dim = *grid[axis];
        if (dim.key() != sampleAxis)
            places.axes.push_back({dim, region[axis]});
        if (dim.isSpatial() && (dim.key() == sampleAxis || dim.isResampled()))
            places.geometry.reset();
    }
    return places;
}

/// Smoothed samples, as a quantity that a pass can stream.
struct SmoothedStudy {
    SmoothedStudy(Variable samples, Engine& engine)
        : dataset{.variables = {std::move(samples)}}
        , study(dataset, request, engine)
    {
    }

    Dataset dataset;
    Request request{.analysis = Analysis::Fmap, .weights = "none"};
    Study study;
};

/// A linear model at every voxel, or the best of many groupings.
class FmapRun {
public:
    FmapRun(const Dataset& dataset, const Request& request, Engine& engine)
        : m_request(request)
        , m_engine(engine)
        , m_study(dataset, request, engine)
        , m_quantity(m_study.quantities().front())
        , m_tables(dataset, request, grid(), m_study.selection())
        , m_groupings(m_tables.groupings())
    {
        if (request.quantities.size() > 1)
            throw UsageError("fmap tests one quantity at a time.");
        // The mask has notes of its own.
        m_study.keep(m_quantity.patch.node);
        m_result = m_study.result({m_quantity});
        m_result.report.places = placesOf(dataset, grid(), m_quantity.patch.region, m_tables.axis());
        m_tables.describe(m_result);
        m_design = (isScan() ? sharedDesignOf : testDesignOf)(m_tables, request, m_quantity.heading, m_result);
        m_like = {.units = m_study.graph()[m_quantity.patch.node].units.text(),
                  .dims = m_study.keptAxes(m_quantity.patch, {m_tables.axis()}),
                  .quantity = m_quantity.heading};
        const double mapCount = 13 + (m_design.isSigned ? 3 : 0) + (request.tfce ? 2 : 0) + (*request.cluster ? 2 : 0);
        m_room = roomFor(engine, 8 * mapCount * static_cast<double>(product(m_like.shape())));
    }

    Result run()
    {
        prepare();
        VoxelStream stream
            = m_smoothed ? VoxelStream(m_smoothed->study, m_smoothed->study.quantities()[0].patch, m_tables.axis())
                         : VoxelStream(m_study, m_quantity.patch, m_tables.axis());
        VoxelMaps tests(stream.domain(), m_room, ownMaps());
        ScanOutcome outcome;
        if (isScan())
            outcome = scanGroupings(m_tables, m_design, m_rearrangements, stream, tests, m_result.warnings);
        else
            outcome.maxima = testVoxels(stream, tests);
        tests.describe(m_quantity.heading, m_result);
        // The others of a team have only their own voxels.
        if (m_engine.job().team->rank() > 0)
            return std::move(m_result);

        m_maps.merge(tests.finish(m_like.shape()));
        addProbabilities(m_maps, m_design.tail, outcome.maxima, m_room, m_engine.job());
        m_maps[Statistic::Q] = falseDiscoveryMap(*m_maps.at(Statistic::P), std::max<Index>(std::ssize(m_groupings), 1),
                                                 m_room, m_engine.job());
        const std::vector<Cluster> clusters = m_rule ? findClusters() : std::vector<Cluster>();
        addVariables();
        m_result.report.peaks = isScan() ? groupingPeaks(m_result, outcome, m_tables, stream) : localPeaks(m_result);
        if (m_rule && m_rule->forming)
            m_result.report.clusters = clusterTable(m_result, clusters);
        return std::move(m_result);
    }

private:
    [[nodiscard]] const Grid& grid() { return m_study.graph()[m_quantity.patch.node].grid; }
    [[nodiscard]] bool isScan() const { return m_groupings.size() > 1; }

    /// Those that the slabs give beside the usual ones.
    [[nodiscard]] std::vector<Statistic> ownMaps() const
    {
        if (isScan())
            return {Statistic::Best};
        return m_design.isSigned ? std::vector{Statistic::Effect, Statistic::StandardError} : std::vector<Statistic>();
    }

    /// Whatever can be refused comes before the images are read.
    void prepare()
    {
        const Statistic map = *m_request.map;
        const bool needsSign = map == Statistic::T || map == Statistic::Effect || map == Statistic::StandardError;
        if ((map == Statistic::Best && !isScan()) || (needsSign && !m_design.isSigned))
            throw UsageError("--map {} needs {}.", nameOf(map), optionsThatGive(map));
        if (m_request.tfce || *m_request.cluster)
            m_result.notes.push_back(m_rule.emplace(m_request, m_design, m_like.dims).description());
        if (*m_request.permutations > 0)
            chooseRearrangements();
        if (!m_request.underlay.empty())
            m_maps[Statistic::Underlay]
                = underlayAt(m_request.underlay, m_result.report.places, m_like.shape(), m_room);
        if (!m_request.smooth->empty())
            m_smoothed.emplace(smoothedSamples(m_study, m_quantity.patch, m_tables.axis(), *m_request.smooth, m_result),
                               m_engine);
        if (std::optional<ModelReport>& model = m_result.report.model) {
            model->masksByMeanImage = m_study.formulas().masksByMeanImage();
            model->smoothed = m_smoothed ? std::optional(m_smoothed->dataset.variables[0]) : std::nullopt;
        }
    }

    void chooseRearrangements()
    {
        const Rearrangements& chosen
            = m_rearrangements.emplace(m_design.scheme, *m_request.permutations, *m_request.seed);
        m_result.notes.push_back(fmt::format("Family-wise p is {}.", chosen.description()));
        if (chosen.isExact() && chosen.count() < fewLabellings)
            m_result.warnings.push_back(fmt::format(
                "The design and its blocks leave only {} labelling{}, so no family-wise p can be under {:.2g}.",
                chosen.count(), chosen.count() == 1 ? "" : "s", 1 / static_cast<double>(chosen.count())));
    }

    /// Gives the largest strength of each rearrangement, if there are any.
    std::optional<NullMaxima> testVoxels(VoxelStream& stream, VoxelMaps& maps)
    {
        if (m_rearrangements)
            return m_rule ? testWithClusters(stream, maps) : testWithShuffles(stream, maps);
        stream.run(m_design.samples, 4, maps.merges(), [&](const VoxelSlab& slab) {
            SlabTests tests(slab, m_design);
            tests.fit(SlabTests::Keep::None);
            maps.add(slab, tests);
        });
        return std::nullopt;
    }

    NullMaxima testWithShuffles(VoxelStream& stream, VoxelMaps& maps)
    {
        PermutationTest shuffles(m_design, *m_rearrangements);
        Merges merges = maps.merges();
        std::ranges::copy(shuffles.merges(), std::back_inserter(merges));
        stream.run(m_design.samples, flopsOfShuffles(), merges, [&](const VoxelSlab& slab) {
            SlabTests tests(slab, m_design);
            const std::vector<FittedVoxels> fitted = tests.fit(shuffles.needs());
            if (tests.testsAny())
                shuffles.add(slab, fitted);
            maps.add(slab, tests);
        });
        return shuffles.finish();
    }

    NullMaxima testWithClusters(VoxelStream& stream, VoxelMaps& maps)
    {
        ClusterTest shuffles(m_design, *m_rearrangements, *m_rule, stream);
        {
            // The shuffles take far longer, and report their own progress.
            const ScopedValue<std::function<void(double)>> quiet(m_engine.job().progress, {});
            stream.run(m_design.samples, flopsOfShuffles(), maps.merges(), [&](const VoxelSlab& slab) {
                SlabTests tests(slab, m_design);
                shuffles.hold(slab, tests.fit(SlabTests::Keep::All));
                maps.add(slab, tests);
            });
        }
        return m_clusterMaxima.emplace(shuffles.run()).strengths;
    }

    /// For each value that is read.
    [[nodiscard]] double flopsOfShuffles() const
    {
        const Index movingRows = std::ssize(m_design.basis.rows) - m_design.fixedRows();
        return 2 * static_cast<double>(m_rearrangements->count() * movingRows);
    }

    std::vector<Cluster> findClusters()
    {
        const VoxelVolumes volumes(m_like.dims, m_result.report.places.geometry);
        std::vector<Cluster> clusters = addClusterMaps(m_maps, *m_rule, m_clusterMaxima, volumes, m_room);
        if (m_rule->forming)
            m_result.notes.push_back(fmt::format("{} cluster{}, with volumes in {}.", clusters.size(),
                                                 clusters.size() == 1 ? "" : "s", volumes.units()));
        return clusters;
    }

    void addVariables()
    {
        using enum Statistic;
        for (const Statistic statistic : mapStatistics) {
            if (!m_maps.contains(statistic))
                continue;
            const bool isImage = statistic == Mean || statistic == Underlay;
            Variable& map = m_result.variables.emplace_back(m_like);
            map.name = nameOf(statistic);
            map.units = isImage ? m_like.units : "1";
            // A slope is per unit of its column, which no table states.
            if (statistic == Effect || statistic == StandardError)
                map.units = m_result.report.model->slope.empty() ? m_like.units : "";
            map.source = m_maps.at(statistic);
            map.auxiliary = (isImage || statistic == LogP) && statistic != *m_request.map;
            map.statistic = statistic;
            for (const Index column : statistic == Best ? m_groupings : Shape())
                map.labels.push_back(m_tables.main().table.headings[column]);
        }
        if (isScan())
            m_result.notes.emplace_back(
                "Each voxel shows its grouping of least p. q and any family-wise p allow for the "
                "number of groupings, and p does not.");
    }

    const Request& m_request;
    Engine& m_engine;
    Study m_study;
    Study::Quantity m_quantity;
    SampleTables m_tables;
    Shape m_groupings;
    Result m_result;
    TestDesign m_design;
    Variable m_like; ///< What the maps have in common.
    Room m_room;
    std::optional<SmoothedStudy> m_smoothed;
    std::optional<ClusterRule> m_rule;
    std::optional<Rearrangements> m_rearrangements;
    std::optional<ClusterMaxima> m_clusterMaxima;
    Maps m_maps;
};

Result fmap(const Dataset& dataset, const Request& request, Engine& engine)
{
    return FmapRun(dataset, request, engine).run();
}

} // namespace

AnalysisEntry describeFmap()
{
    return {Analysis::Fmap, "fmap", fmap, "A linear model at every voxel, with clusters and corrected p values",
            "halocline fmap sub-*.nii.gz --groups participants.tsv --column group -o F.nii.gz\n"
            "halocline fmap sub-*.nii.gz --groups participants.tsv --model \"group + age\" --contrast \"patient - "
            "control\" --mask brain.nii.gz --tfce --permutations 5000 -o \"out_{map}.nii.gz\"\n"
            "halocline fmap con_*.nii --model 1 --cluster \"p<0.001\" --permutations 5000 --clusters clusters.csv "
            "--threshold \"p_cluster<0.05\" --slices z -o t.png\n"
            "halocline fmap sub-*.nii.gz --groups study.bed --additive --peaks snps.csv -o best.nc"};
}

} // namespace halocline
