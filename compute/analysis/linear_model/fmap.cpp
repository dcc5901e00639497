#include "compute/analysis/analyses.h"
#include "compute/analysis/linear_model/peak_tables.h"
#include "compute/analysis/linear_model/permutation_test.h"
#include "compute/analysis/study.h"
#include "compute/io/formats/open.h"
#include "compute/io/join/stack.h"
#include "compute/request/field_in_file.h"
#include "compute/statistics/false_discovery.h"
#include "compute/statistics/tails.h"

#include <algorithm>

namespace halocline {
namespace {

using Maps = std::map<Statistic, SourcePtr>;

void checkDesign(const Request& request, const GroupedSamples& samples)
{
    if (request.quantities.size() > 1)
        throw UsageError("fmap tests one quantity at a time.");
    if (samples.groupings() > 1 && (request.welch || request.permutations.isGiven()))
        throw UsageError("--welch and --permutations take one grouping, and there are {}. Name one with --column.",
                         samples.groupings());
    if (samples.groupings() == 1 && *request.map == Statistic::Best)
        throw UsageError("--map best needs more than one grouping.");
    if (samples.groupings() == 1 || samples.count() < 3)
        samples.requireTestable(samples.grouping(0));
}

void testOneGrouping(const Request& request, const SortedDesign& design, std::optional<PermutationTest>& permutations,
                     VoxelStream& stream, VoxelMaps& maps)
{
    std::vector<double> basis = flattened(design.model.nuisance);
    if (!basis.empty())
        std::ranges::copy(flattened(design.model.contrasts), std::back_inserter(basis));
    Merges merges = maps.merges();
    if (permutations)
        std::ranges::copy(permutations->merges(), std::back_inserter(merges));

    const double flopsPerValue = permutations ? permutations->flopsPerValue() : 4;
    stream.run(design.samples, basis, flopsPerValue, merges, [&](const VoxelSlab& slab) {
        SlabTests tests(slab, {slab.kernel, design.groupStarts, std::ssize(design.covariates), request.welch});
        const Shape irregular = request.welch ? indicesIn({0, slab.kernel.voxels()}) : tests.partial();
        const Vectors values = permutations || !basis.empty() ? slab.values(irregular) : Vectors();
        for (std::size_t i = 0; i < values.size() && !basis.empty(); ++i)
            tests.set(irregular[i], testVoxel(values[i], design.groupOf, design.covariates));
        if (permutations)
            permutations->add(slab, values);
        maps.add(slab, tests);
    });
    if (permutations)
        permutations->finish();
}

SourcePtr underlayOf(const std::string& path, const Dataset& dataset, const GroupedSamples& samples,
                     const Variable& like, const Room& room)
{
    const FieldInFile named = FieldInFile::parse(path).value_or(FieldInFile{path, ""});
    const Dataset file = openFile(named.path);
    const Variable& image = file.at(named.field.empty() ? onlyField(file) : named.field);
    Variable grid = dataset.variables.front();
    std::erase_if(grid.dims, [&](const Dimension& dim) { return dim.key() == samples.axis(); });
    requireSameGrid(dataset, grid, file, image);
    if (image.shape() != like.shape() || image.columnMajor || std::ranges::any_of(like.dims, &Dimension::listed))
        throw UsageError("--underlay needs a map of the whole image, in the same storage order.");
    Sink copy(Scalar::Float64, image.shape(), room);
    for (const Box& run : runsOf(image.shape(), usualRun))
        copy.take(run, image.source->readDoubles(run));
    return copy.source(image.shape());
}

/// p, −log10 p and the family-wise p, which each follow from a voxel's own test.
void addProbabilities(Maps& maps, const std::optional<PermutationTest>& permutations, const Room& room, const Job& job)
{
    const Shape shape = maps.at(Statistic::F)->shape();
    RunReader f(*maps.at(Statistic::F));
    RunReader df1(*maps.at(Statistic::Df1));
    RunReader df2(*maps.at(Statistic::Df2));
    std::map<Statistic, Sink> sinks;
    const auto put = [&](Statistic statistic, const Box& run, Values values) {
        sinks.try_emplace(statistic, Scalar::Float64, shape, room).first->second.take(run, std::move(values));
    };
    for (const Box& run : runsOf(shape, usualRun)) {
        const std::span observed = f.read(run);
        Tails tails = upperTails(observed, df1.read(run), df2.read(run), job);
        put(Statistic::P, run, std::move(tails.p));
        put(Statistic::LogP, run, std::move(tails.minusLog10));
        if (permutations)
            put(Statistic::FamilyWiseP, run, permutations->familyWiseP(observed, job));
    }
    for (auto& [statistic, sink] : sinks)
        maps[statistic] = sink.source(shape);
}

/// This ranks the whole map, and so holds it in memory. The least p of many groupings is a p value again after
/// Bonferroni's factor.
SourcePtr falseDiscoveryMap(const ArraySource& p, Index groupings, const Room& room, const Job& job)
{
    Sink q(Scalar::Float64, p.shape(), room);
    q.take(wholeBox(p.shape()), falseDiscoveryRates(RunReader(p).readAll(), static_cast<double>(groupings), job));
    return q.source(p.shape());
}

void addVariables(const Maps& maps, const Variable& like, const Request& request, const GroupedSamples& samples,
                  Result& result)
{
    using enum Statistic;
    for (const Statistic statistic : {F, P, Q, Df1, Df2, Eta2, FamilyWiseP, Best, LogP, Mean, Underlay}) {
        if (!maps.contains(statistic))
            continue;
        const bool isImage = statistic == Mean || statistic == Underlay;
        Variable& map = result.variables.emplace_back(like);
        map.name = nameOf(statistic);
        map.units = isImage ? like.units : "1";
        map.source = maps.at(statistic);
        map.auxiliary = (isImage || statistic == LogP) && statistic != *request.map;
        map.statistic = statistic;
        for (Index index = 0; statistic == Best && index < samples.groupings(); ++index)
            map.labels.push_back(samples.groupingName(index));
    }
    if (maps.contains(Best))
        result.notes.emplace_back(
            "Each voxel shows its grouping of least p. q allows for the number of groupings, and p does not.");
}

std::string methodOf(const Request& request, const std::string& quantity, const GroupedSamples& samples)
{
    const std::string by = samples.groupings() == 1 ? samples.groupingName(0)
                                                    : fmt::format("the best of {} groupings", samples.groupings());
    const std::string allowing = request.covariates.empty() ? "" : ", allowing for " + join(request.covariates);
    return fmt::format("{}F of {} by {}{}", request.welch ? "Welch's " : "", quantity, by, allowing);
}

/// A one-way analysis of variance at every voxel, for one grouping of the samples or the best of many.
Result fmap(const Dataset& dataset, const Request& request, Engine& engine)
{
    Study study(dataset, request, engine);
    const Study::Quantity quantity = study.quantities().front();
    const Node& node = study.graph()[quantity.patch.node];
    const GroupedSamples samples(dataset, request, node.grid, study.selection());
    checkDesign(request, samples);
    Result result = study.result({quantity});
    result.report.method = methodOf(request, quantity.heading, samples);
    samples.describe(result);

    constexpr double bytesPerVoxel = 96;
    const Variable like{.units = node.units.text(),
                        .dims = study.keptAxes(quantity.patch, {samples.axis()}),
                        .quantity = quantity.heading};
    const Room room = roomFor(engine, bytesPerVoxel * static_cast<double>(product(like.shape())));
    Maps maps;
    if (!request.underlay.empty())
        maps[Statistic::Underlay] = underlayOf(request.underlay, dataset, samples, like, room);

    VoxelStream stream(study, quantity.patch, samples.axis());
    VoxelMaps tests(stream.domain(), room, samples.groupings() > 1);
    std::optional<SortedDesign> design;
    std::optional<PermutationTest> permutations;
    if (samples.groupings() > 1) {
        result.report.peaks
            = groupingPeaks(scanGroupings(samples, stream, tests, result.warnings), samples, stream, like.dims);
    } else {
        design.emplace(samples.grouping(0), samples.covariates().columns);
        if (*request.permutations > 0)
            result.notes.push_back(
                permutations.emplace(*design, samples.blocks(), *request.permutations, *request.seed, request.welch)
                    .description());
        testOneGrouping(request, *design, permutations, stream, tests);
    }
    result.notes.push_back(tests.tally());
    // The others of a team have only their own voxels.
    if (engine.job().team->rank() > 0)
        return result;

    maps.merge(tests.finish(like.shape()));
    addProbabilities(maps, permutations, room, engine.job());
    maps[Statistic::Q] = falseDiscoveryMap(*maps.at(Statistic::P), samples.groupings(), room, engine.job());
    addVariables(maps, like, request, samples, result);
    if (!result.report.peaks)
        result.report.peaks = localPeaks(result);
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
