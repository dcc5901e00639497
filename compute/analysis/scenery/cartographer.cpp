#include "compute/analysis/scenery/cartographer.h"

#include "compute/analysis/scenery/charting.h"
#include "compute/cpu/cpu_device.h"
#include "compute/engine/staging.h"
#include "compute/formula/cell_sizes.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostChartedCells = Index{1} << 23;
constexpr std::size_t mostKeptCharts = 4;

bool areSame(const Cartographer::Survey& a, const Cartographer::Survey& b)
{
    const auto sameBits = [](const Values& x, const Values& y) {
        return std::ranges::equal(x, y, [](double u, double v) { return u == v || (std::isnan(u) && std::isnan(v)); });
    };
    return std::tie(a.projection, a.mesh, a.rows, a.columns) == std::tie(b.projection, b.mesh, b.rows, b.columns)
           && sameBits(a.longitudes, b.longitudes) && sameBits(a.latitudes, b.latitudes);
}

bool keepsPlane(const Variable& variable)
{
    const auto isDrawn = [](const Dimension& dim) { return dim.size > 1 && !dim.listed && !dim.bins.areSpectral(); };
    const auto count = [&](auto test) {
        return std::ranges::count_if(variable.dims, [&](const Dimension& dim) { return test(dim) && isDrawn(dim); });
    };
    const auto sides = count([](const Dimension& dim) { return dim.role == Role::X || dim.role == Role::Y; });
    return sides == 2 || (sides == 0 && count([](const Dimension& dim) { return dim.isMesh; }) == 1);
}

/// Reads the longitudes and latitudes of one quantity's cells.
class PlaceReader {
public:
    PlaceReader(Study& study, const Patch& patch, const Result& result)
        : m_study(study)
        , m_grid(study.graph()[patch.node].grid)
        , m_region(patch.region)
        , m_result(result)
    {
        const auto mesh = std::ranges::find_if(m_grid, &Dimension::isMesh);
        m_y = findAxis(m_grid, "y");
        m_x = findAxis(m_grid, "x");
        if (m_x < 0 && m_y < 0 && mesh != m_grid.end())
            m_x = static_cast<int>(mesh - m_grid.begin());
    }

    /// Null for a lattice.
    [[nodiscard]] const Dimension* mesh() const { return m_y < 0 && m_x >= 0 ? m_grid[m_x] : nullptr; }

    [[nodiscard]] Cartographer::Survey survey(Projection projection) const
    {
        Cartographer::Survey found{.projection = projection,
                                   .mesh = mesh() ? m_result.name + "/" + mesh()->name : "",
                                   .rows = m_y < 0 ? Shape{0} : drawnIndices(m_y, 1),
                                   .columns = drawnIndices(m_x, 2)};
        if (hasAngles() && std::ssize(found.rows) * std::ssize(found.columns) <= mostChartedCells) {
            found.longitudes = read("lon", found, true);
            found.latitudes = read("lat", found, true);
        }
        return found;
    }

    /// As the nests of WRF can.
    [[nodiscard]] bool moves(const Cartographer::Survey& last) const
    {
        const int time = findAxis(m_grid, "time");
        if (time < 0 || m_region[time].size() < 2 || last.longitudes.empty() || !m_result.report.drawn.empty())
            return false;
        const auto differs = [](double a, double b) { return std::abs(a - b) > 0; };
        return !std::ranges::equal(read("lon", last, false), last.longitudes, std::not_fn(differs))
               || !std::ranges::equal(read("lat", last, false), last.latitudes, std::not_fn(differs));
    }

private:
    [[nodiscard]] bool hasAngles() const
    {
        KnownGrid& known = m_study.formulas().grid();
        const bool onAxes = m_y >= 0 && m_grid[m_x]->metric == Metric::Longitude && m_grid[m_x]->hasCoordinates()
                            && m_grid[m_y]->metric == Metric::Latitude && m_grid[m_y]->hasCoordinates();
        return onAxes
               || (known.nearest(GridQuantity::Longitude, m_grid, nullptr)
                   && known.nearest(GridQuantity::Latitude, m_grid, nullptr));
    }

    /// A field view has its own: thinned, ascending, and with a halo that no chart shows.
    [[nodiscard]] Shape drawnIndices(int axis, std::size_t placeInView) const
    {
        if (m_result.report.drawn.empty())
            return m_region[axis].members();
        const DrawnAxis& drawn = m_result.report.drawn[placeInView];
        Shape indices;
        for (const Index cell : indicesIn(drawn.interior))
            indices.push_back(drawn.cells[cell].begin);
        return indices;
    }

    [[nodiscard]] Values read(const char* angle, const Cartographer::Survey& cells, bool atLastTime) const
    {
        Graph& graph = m_study.graph();
        Patch patch{graph.place(gridQuantity(m_study.formulas().grid(), angle), m_grid), {}};
        Shape extents;
        for (const Dimension* dim : graph[patch.node].grid) {
            const int axis = findAxis(m_grid, dim->key());
            const Range span = axis < 0 ? Range{0, 1} : m_region[axis].span();
            const Index one = dim->role == Role::Time && atLastTime ? span.end - 1 : span.begin;
            const bool isWhole = axis >= 0 && (axis == m_x || axis == m_y);
            extents.push_back(patch.region.emplace_back(isWhole ? Range{0, dim->size} : Range{one, one + 1}).size());
        }
        const auto strideOf = [&](int axis) {
            const int own = axis < 0 ? -1 : findAxis(graph[patch.node].grid, m_grid[axis]->key());
            return own < 0 || extents[own] == 1 ? 0 : denseStrides(extents)[own];
        };
        const Values all = Staging(m_study.engine(), graph, m_study.means().known()).valuesOf(patch);
        const std::array strides{strideOf(m_y), strideOf(m_x)};
        Values some;
        for (const Index row : cells.rows)
            for (const Index column : cells.columns)
                some.push_back(all[row * strides[0] + column * strides[1]]);
        return some;
    }

    Study& m_study;
    Grid m_grid;
    Region m_region;
    const Result& m_result;
    int m_x = -1;
    int m_y = -1;
};

std::optional<Outlines> outlinesOf(const Cartographer::Survey& survey, const Dataset& dataset, const Dimension* mesh)
{
    if (auto cells = mesh ? meshOutlines(dataset, *mesh) : std::nullopt)
        return someOf(std::move(*cells), survey.columns);
    std::vector<MapPoint> centres;
    for (std::size_t cell = 0; cell < survey.longitudes.size(); ++cell) {
        const MapPoint centre{survey.longitudes[cell], survey.latitudes[cell]};
        centres.push_back(std::abs(centre.y) <= 90.001 && std::abs(centre.x) < 1000 ? centre : MapPoint());
    }
    if (centres.empty() || (!mesh && std::min(survey.rows.size(), survey.columns.size()) < 2))
        return std::nullopt;
    return mesh ? squaresAround(std::move(centres))
                : latticeOutlines(std::move(centres), std::ssize(survey.rows), std::ssize(survey.columns));
}

} // namespace

std::shared_ptr<const Chart> Cartographer::chartOfSurvey(const Survey& survey, const Dataset& dataset,
                                                         const Dimension* mesh)
{
    for (const auto& [earlier, chart] : m_kept)
        if (areSame(earlier, survey))
            return chart;
    const std::optional<Outlines> outlines = outlinesOf(survey, dataset, mesh);
    // Idealised runs give every cell one place.
    if (!outlines
        || !(outlines->cells.high.x > outlines->cells.low.x && outlines->cells.high.y > outlines->cells.low.y))
        return nullptr;
    m_kept.emplace_front(survey, std::make_shared<const Chart>(chartOf(*outlines, survey.projection)));
    m_kept.resize(std::min(m_kept.size(), mostKeptCharts));
    return m_kept.front().second;
}

std::map<std::string, std::shared_ptr<const Chart>> Cartographer::chart(const Dataset& dataset, const Request& request,
                                                                        Result& result)
{
    std::map<std::string, std::shared_ptr<const Chart>> charts;
    if (*request.projection == Projection::None || request.path.isGiven() || dataset.geometry
        || std::ranges::none_of(result.variables, keepsPlane))
        return charts;
    Job job{.memory = Index{1} << 30};
    const auto cpu = makeCpuDevice();
    Engine engine(job, [&](const Workload&) -> Device& { return *cpu; });
    Study study(dataset, request, engine);
    for (const auto& [heading, patch] : study.quantities()) {
        const auto isOwn
            = [&](const Variable& variable) { return variable.quantity == heading && keepsPlane(variable); };
        if (request.analysis != Analysis::Fmap && std::ranges::none_of(result.variables, isOwn))
            continue;
        const PlaceReader reader(study, patch, result);
        const Survey survey = reader.survey(*request.projection);
        if (auto chart = chartOfSurvey(survey, dataset, reader.mesh()))
            charts[heading] = std::move(chart);
        if (charts.contains(heading) && reader.moves(survey))
            addOnce(result.warnings, "The grid moves. The map shows it where it lies at the last selected time.");
    }
    return charts;
}

} // namespace halocline
