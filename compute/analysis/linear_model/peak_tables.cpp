#include "compute/analysis/linear_model/peak_tables.h"

#include "compute/statistics/distributions.h"
#include "compute/statistics/scores.h"

#include <algorithm>
#include <ranges>

namespace halocline {
namespace {

constexpr std::size_t mostPeaks = 100;

struct Strengths {
    std::span<const double> values;
    const std::vector<Dimension>& dims;
    Shape strides = denseStrides(shapeOf(dims));

    [[nodiscard]] Index indexAlong(std::size_t axis, Index voxel) const
    {
        return voxel / strides[axis] % dims[axis].size;
    }

    /// Of a plateau, the first voxel.
    [[nodiscard]] bool beatsNeighbours(Index voxel, std::size_t axis = 0, Index offset = 0) const
    {
        if (axis == dims.size())
            return !(values[voxel + offset] > values[voxel] || (offset < 0 && values[voxel + offset] == values[voxel]));
        const Index index = indexAlong(axis, voxel);
        const Index reach = dims[axis].listed ? 0 : 1;
        for (Index other = std::max<Index>(index - reach, 0); other <= std::min(index + reach, dims[axis].size - 1);
             ++other)
            if (!beatsNeighbours(voxel, axis + 1, offset + (other - index) * strides[axis]))
                return false;
        return true;
    }

    /// The strongest first.
    [[nodiscard]] Shape peaks() const
    {
        Shape found;
        const auto strengthOf = [&](Index peak) { return values[peak]; };
        // Once the list is full, nearly every voxel is too weak to need a look at its neighbours.
        double weakest = -1;
        for (Index voxel = 0; voxel < std::ssize(values); ++voxel) {
            if (!(values[voxel] > weakest) || !beatsNeighbours(voxel))
                continue;
            found.insert(std::ranges::upper_bound(found, values[voxel], std::greater{}, strengthOf), voxel);
            found.resize(std::min(found.size(), mostPeaks));
            if (found.size() == mostPeaks)
                weakest = values[found.back()];
        }
        return found;
    }
};

/// A table with a row for each of some voxels of a map. A row whose voxel is -1 has no place.
class PeakTable {
public:
    PeakTable(const Result& map, const std::string& heading, Shape voxels, Names labels = {})
        : m_map(map)
        , m_voxels(std::move(voxels))
        , m_axis{.name = heading, .size = std::ssize(m_voxels), .firstNumber = 1, .labels = std::move(labels)}
    {
    }

    Variable& add(const std::string& name, const std::function<double(Index row)>& value)
    {
        Values values(m_voxels.size());
        std::ranges::transform(indicesIn({0, m_axis.size}), values.begin(), value);
        return m_table.variables.emplace_back(variableOf(name, {m_axis}, std::move(values)));
    }

    void add(Statistic statistic, const std::function<double(Index row)>& value)
    {
        add(nameOf(statistic), value).statistic = statistic;
    }

    void addMap(const Variable& map)
    {
        RunReader reader(*map.source);
        add(map.statistic, [&](Index row) {
            Box box;
            for (const Index index : indicesInMap(m_voxels[row]))
                box.push_back({index, index + 1});
            return reader.read(box)[0];
        });
    }

    /// Along the map's axes, the fastest first.
    void addCoordinates()
    {
        const std::vector<Dimension>& dims = m_map.variables[0].dims;
        for (std::size_t axis = dims.size(); axis-- > 0;) {
            if (m_map.report.places.isOriented() && dims[axis].isSpatial())
                addWorldCoordinate(dims[axis].role);
            else
                addOfVoxel(dims[axis].key(), [&](Index voxel) { return dims[axis].node(indicesInMap(voxel)[axis]); });
        }
    }

    Dataset finish()
    {
        const MapPlaces& places = m_map.report.places;
        for (const Role role : {Role::X, Role::Y, Role::Z})
            if (places.isOriented() && !m_table.find(nameOf(role)))
                addWorldCoordinate(role);
        for (std::size_t axis = 0; axis < 3 && places.isOriented(); ++axis)
            addOfVoxel(std::string(1, "ijk"[axis]), [&](Index voxel) { return places.inImage(voxel)[axis]; });
        addOfVoxel("voxel", [](Index voxel) { return static_cast<double>(voxel); }).auxiliary = true;
        return std::move(m_table);
    }

private:
    [[nodiscard]] Shape indicesInMap(Index voxel) const
    {
        Shape indices = m_map.variables[0].shape();
        for (Index& index : indices | std::views::reverse)
            index = std::exchange(voxel, voxel / index) % index;
        return indices;
    }

    Variable& addOfVoxel(const std::string& name, const std::function<double(Index voxel)>& value)
    {
        return add(name, [&](Index row) { return m_voxels[row] < 0 ? gap : value(m_voxels[row]); });
    }

    void addWorldCoordinate(Role role)
    {
        addOfVoxel(nameOf(role),
                   [&](Index voxel) { return m_map.report.places.inWorld(voxel)[static_cast<std::size_t>(role)]; });
    }

    const Result& m_map;
    Shape m_voxels;
    Dimension m_axis;
    Dataset m_table;
};

void addLoci(PeakTable& peaks, const SampleTable& table, const Shape& columns)
{
    if (table.chromosomes.empty())
        return;
    Names names;
    const auto chromosome = [&](Index row) {
        if (!table.isGenotype(columns[row]))
            return gap;
        const std::string& name = table.chromosomes[columns[row] - table.firstGenotype];
        addOnce(names, name);
        return static_cast<double>(std::ranges::find(names, name) - names.begin());
    };
    Variable& chromosomes = peaks.add("chromosome", chromosome);
    chromosomes.labels = names;
    peaks.add("position", [&](Index row) {
        return table.isGenotype(columns[row]) ? table.positions[columns[row] - table.firstGenotype] : gap;
    });
}

} // namespace

Dataset localPeaks(const Result& map)
{
    const Variable& logP = map.at(Statistic::LogP);
    RunReader reader(*logP.source);
    PeakTable table(map, "peak", Strengths{reader.readAll(), logP.dims}.peaks());
    table.addCoordinates();
    for (const Variable& variable : map.variables)
        if (!variable.auxiliary)
            table.addMap(variable);
    return table.finish();
}

Dataset clusterTable(const Result& map, const std::vector<Cluster>& clusters)
{
    Shape voxels;
    for (const Cluster& cluster : clusters)
        voxels.push_back(cluster.peak);
    PeakTable table(map, "cluster", std::move(voxels));
    table.add("size", [&](Index row) { return static_cast<double>(clusters[row].size); });
    table.add("volume", [&](Index row) { return clusters[row].volume; });
    if (const Variable* p = map.find(Statistic::ClusterP))
        table.addMap(*p);
    table.addCoordinates();
    using enum Statistic;
    for (const Statistic statistic : {T, F, Score, P, FamilyWiseP, Effect, StandardError, Tfce, TfceP})
        if (const Variable* found = map.find(statistic))
            table.addMap(*found);
    return table.finish();
}

Dataset groupingPeaks(const Result& map, const ScanOutcome& scan, const SampleTables& tables, const VoxelStream& stream)
{
    Shape voxels;
    for (const GroupingPeak& peak : scan.peaks)
        voxels.push_back(peak.strength < 0 ? -1 : stream.voxelOf(peak.cell, map.variables[0].dims));
    PeakTable table(map, "grouping", std::move(voxels), map.at(Statistic::Best).labels);
    table.addCoordinates();
    const auto add = [&](Statistic statistic, auto ofTest) {
        table.add(statistic, [&](Index row) { return std::invoke(ofTest, scan.peaks[row].test); });
    };
    const auto strengthOf = [](const VoxelTest& test) { return minusLog10Tail(test.f, test.df1, test.df2); };
    add(Statistic::F, &VoxelTest::f);
    add(Statistic::P, [](const VoxelTest& test) { return upperTail(test.f, test.df1, test.df2); });
    add(Statistic::Df1, &VoxelTest::df1);
    add(Statistic::Df2, &VoxelTest::df2);
    add(Statistic::Eta2, &VoxelTest::eta2);
    add(Statistic::Score, [&](const VoxelTest& test) { return scoreOfTail(strengthOf(test)); });
    if (scan.maxima)
        add(Statistic::FamilyWiseP, [&](const VoxelTest& test) { return scan.maxima->p(strengthOf(test)); });
    addLoci(table, tables.main().table, tables.groupings());
    return table.finish();
}

} // namespace halocline
