#include "compute/grid/conventions.h"

#include "compute/core/error.h"
#include "compute/field/units.h"
#include "compute/formula/tokens.h"
#include "compute/grid/facts.h"
#include "compute/grid/overlap.h"
#include "compute/grid/projection.h"
#include "compute/grid/spherical_cells.h"

#include <algorithm>

namespace halocline {
namespace {

using enum GridQuantity;

/// Within this many metres a map is flat to 0.1%, and stored angles would only add their rounding.
constexpr double flatExtent = 200e3;

Values scaled(Values values, double factor)
{
    std::ranges::transform(values, values.begin(), [&](double value) { return factor * value; });
    return values;
}

/// Whether most of some sample sizes are more than 0.
bool areUsable(const Values& sizes)
{
    const auto positive = std::ranges::count_if(sizes, [](double size) { return size > 1e-20; });
    return positive > 0 && positive >= std::ranges::count_if(sizes, [](double size) { return size <= 1e-20; });
}

bool isSmallMap(const Variable& field)
{
    return std::ranges::all_of(std::array{Role::X, Role::Y}, [&](Role role) {
        const Dimension& dim = *field.axis(role);
        const double extent
            = dim.nodes.empty() ? dim.spacing * static_cast<double>(dim.size) : dim.nodes.back() - dim.nodes.front();
        return std::abs(extent) * Units(dim.units).inMetres().value_or(HUGE_VAL) < flatExtent;
    });
}

class HorizontalGrid {
public:
    explicit HorizontalGrid(Dataset& dataset, bool statesLengths = false)
        : m_dataset(dataset)
        , m_radius(statedRadius(dataset).value_or(earthRadius))
        , m_statesLengths(statesLengths)
    {
    }

    /// Gives the pair's facts to the dataset, and to the fields that name it.
    void describe(const Positions& positions, bool isStored)
    {
        m_facts.clear();
        addAngles(Longitude, positions.longitude, isStored);
        addAngles(Latitude, positions.latitude, isStored);
        try {
            addSizes(positions, isStored);
        } catch (const Error& error) {
            m_facts.push_back({Area, Provenance::Assumed, "", equalAreasWarning(error.what())});
        }
        std::ranges::copy(m_facts, std::back_inserter(m_dataset.facts));
        for (Variable& field : m_dataset.variables)
            if (contains(field.attributes.words("coordinates"), positions.latitude.name))
                std::ranges::copy(m_facts, std::back_inserter(field.facts));
    }

    static std::string equalAreasWarning(std::string_view cause)
    {
        return fmt::format("{} So the cells count as equal; give their areas with --grid or --weights.", cause);
    }

private:
    void addAngles(GridQuantity what, const Variable& angles, bool isStored)
    {
        const std::string name
            = isStored ? quotedName(angles.name) : addInternal(m_dataset, angles.dims, angles.source);
        m_facts.push_back({what, isStored ? Provenance::Stated : Provenance::Derived,
                           fmt::format("{}*{}", name, degreesPerUnit(angles)), angles.name});
    }

    void addSizes(const Positions& positions, bool isStored)
    {
        if (positions.isLattice() && (axesSuffice(positions) || (isStored && isSmallMap(positions.latitude))))
            return;
        const bool hasCorners = addCornerAreas(positions);
        if (positions.isLattice())
            addLatticeSizes(positions, hasCorners);
        else if (!hasCorners && !Units(positions.dims().back().units).inMetres())
            throw Error("The file places the cells of {}, but has neither their areas nor their corners.",
                        positions.dims().back().name);
    }

    /// Whether the axes are the longitudes and latitudes, if only of a rotated sphere. A rotation keeps distances, and
    /// the nominal axes of a tripolar grid do not.
    [[nodiscard]] static bool axesSuffice(const Positions& positions)
    {
        const Dimension& x = *positions.latitude.axis(Role::X);
        const Dimension& y = *positions.latitude.axis(Role::Y);
        if (y.metric != Metric::Latitude || x.metric != Metric::Longitude)
            return false;
        return std::ranges::all_of(std::array{Index{0}, y.size - 1}, [&](Index row) {
            const Values east = degreesOf(positions.longitude, stripOf(positions, Role::Y, row, 1));
            const Values north = degreesOf(positions.latitude, stripOf(positions, Role::Y, row, 1));
            for (Index i = 1; i < x.size; ++i) {
                const double nominal = arcBetween(x.node(0), y.node(row), x.node(i), y.node(row));
                if (std::abs(arcBetween(east[0], north[0], east[i], north[i]) - nominal) > 0.01 * nominal + 1e-4)
                    return false;
            }
            return true;
        });
    }

    bool addCornerAreas(const Positions& positions)
    {
        const Variable* east = realField(m_dataset, positions.longitude.attributes.text("bounds"));
        const Variable* north = realField(m_dataset, positions.latitude.attributes.text("bounds"));
        Shape shape = positions.latitude.shape();
        shape.push_back(east && !east->dims.empty() ? east->dims.back().size : 0);
        if (!east || !north || shape.back() < 3 || east->shape() != shape || north->shape() != shape)
            return false;
        Positions corners{*east, *north};
        corners.longitude.units = east->units.empty() ? positions.longitude.units : east->units;
        corners.latitude.units = north->units.empty() ? positions.latitude.units : north->units;
        const auto areasIn = [corners, count = shape.back(), radius = m_radius](const Box& box) {
            return scaled(polygonAreas(degreesOf(corners.longitude, box), degreesOf(corners.latitude, box), count),
                          radius * radius);
        };
        Box sample = wholeBox(shape);
        sample[0] = {shape[0] / 2, std::min(shape[0] / 2 + (shape.size() > 2 ? 1 : 64), shape[0])};
        if (!areUsable(areasIn(sample)))
            return false;
        const std::string areas
            = addLazyInternal(m_dataset, positions.dims(), [=] { return areasIn(wholeBox(shape)); });
        m_facts.push_back({Area, Provenance::Derived, areas, "cell area (from the cells' corners)"});
        return true;
    }

    void addLatticeSizes(const Positions& positions, bool hasAreas)
    {
        const auto sizesIn = [positions](const Box& box, LatticeMeasure measure) {
            return measureLattice({degreesOf(positions.longitude, box), degreesOf(positions.latitude, box),
                                   box[box.size() - 2].size(), box.back().size()},
                                  measure);
        };
        const Box whole = wholeBox(positions.latitude.shape());
        const Box middle = stripOf(positions, Role::Y, positions.latitude.axis(Role::Y)->size / 2 - 1, 3);
        const auto add = [&](GridQuantity what, LatticeMeasure measure, double scale, const char* noun) {
            if (!areUsable(sizesIn(middle, measure)))
                return false;
            const std::string sizes
                = addLazyInternal(m_dataset, positions.dims(), [=] { return scaled(sizesIn(whole, measure), scale); });
            m_facts.push_back(
                {what, Provenance::Derived, sizes, fmt::format("cell {} (from {})", noun, positions.latitude.name)});
            return true;
        };
        const bool rowsAreX = positions.dims().back().role == Role::X;
        const bool hasRows = add(rowsAreX ? Dx : Dy, LatticeMeasure::AlongRow, m_radius, "length");
        const bool hasColumns = add(rowsAreX ? Dy : Dx, LatticeMeasure::AlongColumn, m_radius, "length");
        if (hasRows && hasColumns && !hasAreas && add(Area, LatticeMeasure::Area, m_radius * m_radius, "area"))
            doubtIfCornersAreLost(m_facts.back(), positions.latitude);
        else if (!hasRows && !hasColumns && !hasAreas && !Units(positions.dims().back().units).inMetres())
            throw Error("{} and {} do not tell the cells apart.", positions.longitude.name, positions.latitude.name);
    }

    /// xarray drops them from a field that is taken out of its dataset.
    void doubtIfCornersAreLost(GridFact& areas, const Variable& latitude) const
    {
        const std::string corners = latitude.attributes.text("bounds");
        if (corners.empty() || m_dataset.find(corners) || m_statesLengths)
            return;
        areas.known = Provenance::Assumed;
        areas.remark = fmt::format("The cells' corners are in {}, which is not at hand, so their areas are estimated "
                                   "from their centres. Give the whole dataset, or the areas with --grid.",
                                   corners);
    }

    Dataset& m_dataset;
    double m_radius;
    bool m_statesLengths;
    GridFacts m_facts;
};

/// One for each pair of x and y that a field with a grid mapping has.
void describeMapped(Dataset& dataset, const Attributes& mapping)
{
    std::vector<std::vector<Dimension>> planes;
    for (const Variable& field : dataset.variables) {
        if (!field.attributes.contains("grid_mapping") || !field.axis(Role::X) || !field.axis(Role::Y))
            continue;
        const std::vector plane{*field.axis(Role::Y), *field.axis(Role::X)};
        if (product(shapeOf(plane)) > 0
            && std::ranges::none_of(planes, [&](const auto& seen) { return lieAlike(seen, plane); }))
            planes.push_back(plane);
    }
    const std::string name = mapping.text("grid_mapping_name");
    for (const std::vector<Dimension>& plane : planes) {
        if (const auto positions = mappedPositions(mapping, plane[1], plane[0])) {
            HorizontalGrid(dataset).describe(*positions, false);
        } else if (plane[0].metric == Metric::Linear) {
            const std::string cause = fmt::format("The scale of the map projection '{}' is unknown.", name);
            assume(dataset, Area, HorizontalGrid::equalAreasWarning(cause));
            for (const GridQuantity length : {Dx, Dy})
                assume(dataset, length, cause + " So lengths are those on the map; give the true ones with --grid.");
        }
    }
}

/// A model that states lengths has its areas too, and ones derived from coordinates must not take their place.
void dropNeedlessAreas(Dataset& dataset)
{
    const auto isDerivedArea
        = [](const GridFact& fact) { return fact.what == Area && fact.known == Provenance::Derived; };
    std::erase_if(dataset.facts, isDerivedArea);
    for (Variable& field : dataset.variables)
        std::erase_if(field.facts, isDerivedArea);
}

} // namespace

void describeHorizontal(Dataset& dataset)
{
    if (const auto radius = statedRadius(dataset))
        forEachDimension(dataset, [&](Dimension& dim) { dim.radius = *radius; });
    const bool statesLengths = knows(dataset, Dx) && knows(dataset, Dy);
    const std::vector<Positions> stored = positionsIn(dataset);
    try {
        if (const auto lattice = std::ranges::find_if(stored, &Positions::isLattice); lattice != stored.end())
            findOverlap(dataset, *lattice);
    } catch (const Error& error) {
        dataset.notes.push_back(fmt::format("Repeated columns were not looked for. {}", error.what()));
    }
    // Found again, since they may have gained a halo.
    for (const Positions& positions : positionsIn(dataset))
        HorizontalGrid(dataset, statesLengths).describe(positions, true);
    if (const Attributes* mapping = gridMappingOf(dataset); mapping && !knows(dataset, Dx))
        describeMapped(dataset, Attributes(*mapping));
    if (statesLengths)
        dropNeedlessAreas(dataset);
}

} // namespace halocline
