#include "compute/service/plain_view.h"

#include "compute/cpu/cpu_device.h"
#include "compute/engine/staging.h"
#include "compute/field/derived.h"
#include "compute/field/result.h"
#include "compute/formula/cell_sizes.h"
#include "compute/formula/quantities.h"
#include "compute/io/arrays/sources.h"

#include <mutex>

namespace halocline {
namespace {

/// Gives the values of nodes for as long as any array of the view lives.
struct NodeReader {
    explicit NodeReader(Dataset opened)
        : dataset(std::move(opened))
    {
    }

    Values read(NodeId node, const Box& box)
    {
        const std::scoped_lock lock(mutex);
        Job job;
        Engine engine(job, [&](const Workload&) -> Device& { return *cpu; });
        const KnownMeans none;
        return Staging(engine, formulas.graph(), none).valuesOf({node, {box.begin(), box.end()}});
    }

    Dataset dataset;
    Quantities formulas{dataset, {}};
    std::unique_ptr<Device> cpu = makeCpuDevice();
    std::mutex mutex;
};

struct GridArray {
    std::string name, units, description, standardName;
};

SourcePtr withoutHalos(const Variable& field, const Shape& shape)
{
    const SourcePtr stored = field.columnMajor ? transposedSource(field.source) : field.source;
    Shape granule = field.source->granule();
    if (field.columnMajor)
        std::ranges::reverse(granule);
    return computedSource(stored->type(), shape, granule, [stored, dims = field.dims](Box box, std::byte* out) {
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            box[axis] = {box[axis].begin + dims[axis].halo.low, box[axis].end + dims[axis].halo.low};
        stored->read(box, out);
    });
}

class PlainView {
public:
    explicit PlainView(const Dataset& dataset)
        : m_reader(std::make_shared<NodeReader>(dataset))
        , m_graph(m_reader->formulas.graph())
        , m_known(m_reader->formulas.grid())
        , m_view{
              .name = dataset.name, .format = dataset.format, .notes = dataset.gridNotes, .warnings = dataset.warnings}
    {
        m_taken = dataset.fieldNames();
        for (const Dimension& axis : dataset.axes())
            m_taken.push_back(axis.key());
    }

    Dataset make()
    {
        for (const Variable& field : m_reader->dataset.variables)
            if (!field.auxiliary)
                addField(field);
        for (const std::string& warning : m_known.warnings())
            addOnce(m_view.warnings, warning);
        return std::move(m_view);
    }

private:
    [[nodiscard]] Variable variableAt(NodeId node, Scalar type) const
    {
        Variable variable;
        for (const Dimension* dim : m_graph[node].grid)
            variable.dims.push_back(resultAxis(*dim, Range{0, dim->size}));
        const auto read = [reader = m_reader, node, type](const Box& box, std::byte* out) {
            const Values values = reader->read(node, box);
            if (type == Scalar::Float32)
                std::ranges::copy(values, reinterpret_cast<float*>(out));
            else
                std::ranges::copy(values, reinterpret_cast<double*>(out));
        };
        variable.source = computedSource(type, variable.shape(), Shape(variable.dims.size(), 1), read);
        return variable;
    }

    void addField(const Variable& field)
    {
        const NodeId node = m_reader->formulas.field(field);
        const bool isMasked = m_graph[node].kind == Term::Kind::Apply && !isComplex(field.source->type());
        Variable plain = variableAt(node, field.source->type());
        if (!isMasked)
            plain.source = withoutHalos(field, plain.shape());
        plain.name = field.name;
        plain.units = field.units;
        plain.description = field.description;
        if (field.attributes.contains("standard_name"))
            plain.attributes["standard_name"] = field.attributes.at("standard_name");

        const Grid grid = m_graph[node].grid;
        Names coordinates = addPlaces(field, grid);
        if (isMasked)
            coordinates.push_back(add(m_graph[node].args[1], {"mask", "1", "1 in the water, and 0 on land"}, field));
        Names measures;
        for (const auto& [key, name] : addMeasures(field, grid)) {
            coordinates.push_back(name);
            measures.push_back(fmt::format("{}: {}", key, name));
        }
        for (const auto& [key, words] : {std::pair{"coordinates", coordinates}, {"cell_measures", measures}})
            if (!words.empty())
                plain.attributes[key].text = join(words, " ");
        m_view.variables.push_back(std::move(plain));
    }

    /// Those that the axes alone do not give.
    Names addPlaces(const Variable& field, const Grid& grid)
    {
        using enum GridQuantity;
        static const std::vector<std::pair<GridQuantity, GridArray>> places{
            {Longitude, {"lon", "degrees_east", "longitude", "longitude"}},
            {Latitude, {"lat", "degrees_north", "latitude", "latitude"}},
            {Height, {"height", "m", "height", "altitude"}},
            {Pressure, {"pressure", "Pa", "pressure", "air_pressure"}}};
        Names names;
        for (const auto& [what, array] : places) {
            if (!m_known.nearest(what, grid, &field))
                continue;
            NodeId& floating = m_places.try_emplace(what, noNode).first->second;
            floating = floating == noNode ? gridQuantity(m_known, array.name) : floating;
            if (const NodeId node = known([&] { return m_graph.place(floating, grid); }); node != noNode)
                names.push_back(add(node, array, field));
        }
        return names;
    }

    std::map<std::string, std::string> addMeasures(const Variable& field, const Grid& grid)
    {
        const auto hasPlaces = [](const Dimension* dim) { return dim->isHorizontal() && dim->hasCoordinates(); };
        if (!m_known.mentions(GridQuantity::Area, &field) && !m_known.mentions(GridQuantity::Dx, &field)
            && std::ranges::count_if(grid, hasPlaces) < 2)
            return {};
        std::map<std::string, std::string> names;
        const NodeId area = known([&] { return counted(cellArea(m_known, grid, &field), field, grid, false); });
        if (area != noNode)
            names["area"] = add(area, {"area", unitsOf(area, "m2"), "area that counts in a mean"}, field);
        const NodeId volume = !field.spans(Role::Z) ? noNode : known([&] {
            return counted(cellVolume(m_known, grid, &field), field, grid, true);
        });
        if (volume != noNode)
            names["volume"] = add(volume, {"volume", unitsOf(volume, "m3"), "volume that counts in a mean"}, field);
        return names;
    }

    /// A volume is that of the open part of its cell already.
    NodeId counted(NodeId size, const Variable& field, const Grid& grid, bool isVolume)
    {
        for (const WeightRule& rule : field.weights)
            if (!isVolume || std::ranges::count(rule.axes, Role::Z) == 0)
                size = m_graph.apply(Op::Multiply, {size, m_graph.place(m_reader->formulas.ofGrid(rule.formula), grid)},
                                     m_graph[size].units);
        return size;
    }

    /// Sizes from facts are in metres, and those from axes in the units of their coordinates.
    [[nodiscard]] std::string unitsOf(NodeId size, const char* inMetres) const
    {
        return m_graph[size].fields.empty() ? m_graph[size].units.text() : inMetres;
    }

    /// None where the grid does not give it, or only by an assumption, whose warning is kept.
    NodeId known(const std::function<NodeId()>& build)
    {
        const std::size_t before = m_known.warnings().size();
        try {
            const NodeId node = build();
            for (const std::string& warning : m_known.warnings())
                addOnce(m_view.warnings, warning);
            return m_known.dropWarningsAfter(before) ? noNode : node;
        } catch (const UsageError&) {
            return noNode;
        }
    }

    /// Its name ends in the axes along which it lies on faces, as in area_x.
    std::string add(NodeId node, const GridArray& array, const Variable& field)
    {
        if (m_names.contains(node))
            return m_names.at(node);
        std::string faces;
        for (const Dimension& dim : field.dims)
            faces += dim.location == Location::Face && axisOf(m_graph[node].grid, dim.key()) ? dim.key() : "";
        std::ranges::sort(faces);
        const std::string stem = faces.empty() ? array.name : array.name + "_" + faces;
        Variable& variable = m_view.variables.emplace_back(variableAt(node, Scalar::Float64));
        variable.name = stem;
        for (int serial = 2; contains(m_taken, variable.name); ++serial)
            variable.name = fmt::format("{}_{}", stem, serial);
        variable.units = array.units;
        variable.description = array.description;
        if (!array.standardName.empty())
            variable.attributes["standard_name"].text = array.standardName;
        return m_names[node] = m_taken.emplace_back(variable.name);
    }

    std::shared_ptr<NodeReader> m_reader;
    Graph& m_graph;
    KnownGrid& m_known;
    Dataset m_view;
    Names m_taken;
    std::map<NodeId, std::string> m_names;
    std::map<GridQuantity, NodeId> m_places;
};

} // namespace

Dataset plainViewOf(const Dataset& dataset)
{
    return PlainView(dataset).make();
}

} // namespace halocline
