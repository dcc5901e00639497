#include "compute/analysis/analyses.h"
#include "compute/analysis/linear_model/peak_tables.h"
#include "compute/analysis/linear_model/permutation_test.h"
#include "compute/analysis/study.h"
#include "compute/io/formats/open.h"
#include "compute/io/join/stack.h"
#include "compute/statistics/false_discovery.h"
#include "compute/statistics/tails.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostPermutations = 10'000'000;

void checkOptions(const Request& request, const GroupedSamples& samples)
{
    if (request.quantities.size() > 1)
        throw UsageError("fmap tests one quantity at a time.");
    if (request.welch && !request.covariates.empty())
        throw UsageError("Welch's F has no form with covariates. Leave out --welch or --covariate.");
    if (samples.groupings() > 1 && (request.welch || !request.permutations.empty()))
        throw UsageError("--welch and --permutations take one grouping, and there are {}. Name one with --column.",
                         samples.groupings());
    if (!request.blocks.empty() && request.permutations.empty())
        throw UsageError("--blocks restricts shuffles, so it needs --permutations.");
    if (samples.groupings() == 1 || samples.count() < 3)
        samples.requireTestable(samples.grouping(0));
}

void testOneGrouping(const Request& request, const GroupedSamples& samples, VoxelStream& stream, VoxelMaps& maps,
                     Result& result)
{
    const SortedDesign design(samples.grouping(0), samples.covariates().columns);
    std::optional<PermutationTest> permutations;
    if (const Index wanted = wholeNumber("permutations", request.permutations, 0, 0, mostPermutations); wanted > 0)
        permutations.emplace(design, samples.blocks(), wanted,
                             wholeNumber("seed", request.seed, 0, 0, std::numeric_limits<Index>::max()), request.welch);
    std::vector<double> basis = flattened(design.model.nuisance);
    if (!basis.empty())
        std::ranges::copy(flattened(design.model.contrasts), std::back_inserter(basis));

    stream.forEachSlab(
        design.samples, basis, permutations ? permutations->flopsPerValue() : 4, [&](const VoxelSlab& slab) {
            std::vector<Index> irregular
                = maps.take(slab, {slab.kernel, design.groupStarts, std::ssize(design.covariates), request.welch});
            if (request.welch)
                irregular = combinedOffsets({Walk(std::ssize(slab.voxels), 0, 1)});
            const Vectors values = permutations || !basis.empty() ? slab.values(irregular) : Vectors();
            for (std::size_t i = 0; i < values.size() && !basis.empty(); ++i)
                maps.set(slab.voxels[irregular[i]], testVoxel(values[i], design.groupOf, design.covariates));
            if (permutations)
                permutations->add(slab, values);
        });
    maps.share(stream.team());
    if (permutations) {
        maps.familyWiseP = permutations->familyWiseP(maps.f, stream.job());
        result.notes.push_back(permutations->description());
    }
}

void countVoxels(const VoxelMaps& maps, Result& result)
{
    const auto untested = std::ranges::count_if(maps.f, [](double f) { return std::isnan(f); });
    const auto empty = std::ranges::count_if(maps.mean, [](double mean) { return std::isnan(mean); });
    result.notes.push_back(fmt::format("{} voxels tested.", std::ssize(maps.f) - untested));
    for (const auto& [count, what] :
         {std::pair{untested - empty, "are constant or have too few samples, and are left out"},
          {empty, "are masked or have no data"},
          {maps.partial, "lack some samples, and use the rest"}})
        if (count > 0)
            result.notes.back() += fmt::format(" {} {}.", count, what);
}

Values underlayOf(const std::string& path, const Dataset& dataset, const Column& like, const Result& result)
{
    const Dataset file = openFile(path);
    const Variable& image = *file.find(onlyField(file));
    Variable grid = dataset.variables.front();
    std::erase_if(grid.dims, [&](const Dimension& dim) { return dim.key() == result.groups.axis; });
    requireSameGrid(dataset, grid, file, image);
    if (image.shape() != like.shape() || image.columnMajor)
        throw UsageError("--underlay needs a map of the whole image, in the same storage order.");
    return image.source->readDoubles(wholeBox(image.shape()));
}

void addColumns(VoxelMaps maps, const VoxelStream& stream, const GroupedSamples& samples, Column blank, Result& result)
{
    const auto add = [&](const std::string& name, Values values, bool hidden = false) {
        Column& column = result.columns.emplace_back(blank);
        column.name = column.statistic = name;
        column.values = stream.inGridOrder(std::move(values));
        column.units = name == "mean" ? blank.units : "1";
        column.hidden = hidden;
    };
    Tails tails = upperTails(maps.f, maps.df1, maps.df2, stream.job());
    // The least p of many groupings is a p value again after Bonferroni's factor.
    Values q = falseDiscoveryRates(tails.p, static_cast<double>(samples.groupings()), stream.job());
    add("F", std::move(maps.f));
    add("p", std::move(tails.p));
    add("q", std::move(q));
    add("df1", std::move(maps.df1));
    add("df2", std::move(maps.df2));
    add("eta2", std::move(maps.eta2));
    if (!maps.familyWiseP.empty())
        add("p_fwe", std::move(maps.familyWiseP));
    if (!maps.best.empty()) {
        add("best", std::move(maps.best));
        for (Index index = 0; index < samples.groupings(); ++index)
            result.columns.back().labels.push_back(samples.groupingName(index));
        result.notes.emplace_back(
            "Each voxel shows its grouping of least p. q allows for the number of groupings, and p does not.");
    }
    add("logp", std::move(tails.minusLog10), true);
    add("mean", std::move(maps.mean), true);
}

/// A one-way analysis of variance at every voxel, for one grouping of the samples or the best of many.
Result fmap(const Dataset& dataset, const Request& request, Engine& engine)
{
    Study study(dataset, request, engine);
    const Study::Quantity quantity = study.quantities().front();
    const Node& node = study.graph()[quantity.patch.node];
    const GroupedSamples samples(dataset, request, node.grid, study.selection());
    checkOptions(request, samples);
    Result result = study.result({quantity});
    result.method = fmt::format("{}F of {} by {}{}{}", request.welch ? "Welch's " : "", quantity.heading,
                                samples.groupings() == 1 ? samples.groupingName(0)
                                                         : fmt::format("the best of {} groupings", samples.groupings()),
                                request.covariates.empty() ? "" : ", allowing for ", join(request.covariates));
    samples.describe(result);

    VoxelStream stream(study, engine, quantity.patch, samples.axis());
    VoxelMaps maps(stream.voxels());
    std::vector<GroupingPeak> peaks;
    if (samples.groupings() == 1)
        testOneGrouping(request, samples, stream, maps, result);
    else
        peaks = scanGroupings(samples, stream, maps, result);
    countVoxels(maps, result);
    addColumns(std::move(maps), stream, samples,
               {.quantity = quantity.heading,
                .units = node.units.text(),
                .axes = study.keptAxes(quantity.patch, {samples.axis()})},
               result);
    if (!request.underlay.empty()) {
        Column underlay = result.columns.back();
        underlay.name = "underlay";
        underlay.values = underlayOf(request.underlay, dataset, underlay, result);
        result.columns.push_back(std::move(underlay));
    }
    if (!request.map.empty() && request.map != thresholdedMapName)
        result.columns[&result.column(request.map) - result.columns.data()].hidden = false;
    result.peaks = std::make_shared<Result>(
        peaks.empty() ? localPeaks(result) : groupingPeaks(peaks, samples, stream, result.columns[0].axes));
    return result;
}

} // namespace

AnalysisEntry describeFmap()
{
    return {Analysis::Fmap, "fmap", fmap, "One-way ANOVA at every voxel, with corrected p values",
            "halocline fmap sub-*.nii.gz --groups participants.tsv --column group -o F.nii.gz\n"
            "halocline fmap sub-*.nii.gz --groups participants.tsv --column group --covariate age --permutations 5000 "
            "--threshold \"p_fwe<0.05\" -o F.png\n"
            "halocline fmap sub-*.nii.gz --groups study.bed --peaks snps.csv -o best.nc"};
}

} // namespace halocline
