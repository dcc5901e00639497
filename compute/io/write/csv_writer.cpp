#include "compute/io/write/csv_writer.h"
#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "compute/field/values.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <fmt/format.h>
#include <map>

namespace halocline {
namespace {

void appendCell(fmt::memory_buffer& line, double value, const Names& labels)
{
    if (!std::isnan(value) && !labels.empty())
        line.append(csvText(labels[static_cast<std::size_t>(value)]));
    else if (!std::isnan(value))
        fmt::format_to(std::back_inserter(line), "{}", value);
    line.push_back(',');
}

/// An axis of the table: every position that any variable has along it.
struct TableAxis {
    std::string name;
    std::vector<const Dimension*> variants;
    // Both stay empty if there is one variant.
    Values nodes;
    std::vector<Shape> indices; ///< For each variant and row, its own index or -1.
    std::optional<TimeUnits> dates; ///< If it is written as dates.

    [[nodiscard]] Index rows() const { return indices.empty() ? variants[0]->size : std::ssize(nodes); }
    [[nodiscard]] Index indexOf(std::size_t variant, Index row) const
    {
        return indices.empty() ? row : indices[variant][row];
    }

    /// Past the last if none looks like it.
    [[nodiscard]] std::size_t variantLike(const Dimension& axis) const
    {
        return std::ranges::find_if(variants, [&](const Dimension* each) { return looksAlike(*each, axis); })
               - variants.begin();
    }

    void appendCoordinate(fmt::memory_buffer& line, Index row) const
    {
        const Names& labels = variants[0]->labels;
        const double coordinate = indices.empty() ? variants[0]->node(row) : nodes[row];
        if (dates)
            line.append(dates->dateText(coordinate).value_or("") + ",");
        else if (labels.empty())
            appendCell(line, coordinate, {});
        else
            appendCell(line, static_cast<double>(row), labels);
    }

    /// Where there are no coordinates, centres and faces interleave by their indices on the grid.
    static double placeOnGrid(const Dimension& axis, Index i)
    {
        const double steps = axis.hasCoordinates() ? static_cast<double>(i) : axis.node(i) - axis.node(0);
        return static_cast<double>(axis.first) + steps - (axis.location == Location::Face ? 0.5 : 0);
    }

    void layOut()
    {
        if (variants.size() == 1)
            return;
        const bool byCoordinate = std::ranges::all_of(variants, &Dimension::hasCoordinates);
        const Dimension& longest = *std::ranges::max(variants, {}, &Dimension::size);
        const double direction = longest.node(longest.size - 1) < longest.node(0) ? -1 : 1;
        // Rows sort by position. A repeated coordinate gets a row each time.
        std::map<std::pair<double, Index>, std::vector<std::pair<std::size_t, Index>>> sorted;
        for (std::size_t variant = 0; variant < variants.size(); ++variant) {
            const Dimension& axis = *variants[variant];
            std::map<double, Index> repeats;
            for (Index i = 0; i < axis.size; ++i) {
                double position = byCoordinate ? direction * axis.node(i) : placeOnGrid(axis, i);
                if (std::isnan(position))
                    position = HUGE_VAL;
                sorted[{position, repeats[position]++}].emplace_back(variant, i);
            }
        }
        indices.assign(variants.size(), Shape(sorted.size(), -1));
        for (const auto& [position, members] : sorted) {
            for (const auto& [variant, i] : members)
                indices[variant][nodes.size()] = i;
            nodes.push_back(variants[members[0].first]->node(members[0].second));
        }
    }
};

std::vector<TableAxis> tableAxes(const Dataset& dataset)
{
    std::vector<TableAxis> axes;
    for (const Variable& variable : dataset.variables) {
        if (variable.auxiliary)
            continue;
        auto insertAt = axes.begin();
        for (const Dimension& axis : variable.dims) {
            auto known = std::ranges::find(axes, axis.key(), &TableAxis::name);
            if (known == axes.end())
                known = axes.insert(insertAt, TableAxis{axis.key()});
            if (known->variantLike(axis) == known->variants.size())
                known->variants.push_back(&axis);
            insertAt = known + 1;
        }
    }
    std::ranges::for_each(axes, &TableAxis::layOut);
    return axes;
}

/// Finds a variable's value for a row, and reads it a run at a time. It repeats along the axes that it lacks.
class CellFinder {
public:
    CellFinder(const Variable& variable, const std::vector<TableAxis>& axes)
        : m_variable(variable)
        , m_reader(*variable.source)
        , m_runs(runsOf(variable.source->shape(), usualRun))
    {
        const Shape strides = denseStrides(variable.source->shape());
        for (std::size_t own = 0; own < variable.dims.size(); ++own) {
            const auto axis = std::ranges::find(axes, variable.dims[own].key(), &TableAxis::name);
            m_steps.push_back({&*axis, axis - axes.begin(), axis->variantLike(variable.dims[own]),
                               strides[variable.storageAxis(own)]});
        }
    }

    /// -1 if the variable has no point there.
    [[nodiscard]] Index offset(const Shape& row) const
    {
        Index offset = 0;
        for (const Step& step : m_steps) {
            const Index index = step.axis->indexOf(step.variant, row[step.place]);
            if (index < 0)
                return -1;
            offset += index * step.stride;
        }
        return offset;
    }

    void append(fmt::memory_buffer& line, const Shape& row)
    {
        const Index place = offset(row);
        appendCell(line, place < 0 ? gap : valueAt(place), m_variable.labels);
    }

private:
    struct Step {
        const TableAxis* axis;
        Index place;
        std::size_t variant;
        Index stride;
    };

    double valueAt(Index offset)
    {
        if (offset < m_start || offset >= m_start + std::ssize(m_values)) {
            const auto start = [&](const Box& run) { return startOf(run, m_variable.source->shape()); };
            const Box& run = *std::prev(std::ranges::upper_bound(m_runs, offset, {}, start));
            m_start = start(run);
            m_values = m_reader.read(run);
        }
        return m_values[offset - m_start];
    }

    const Variable& m_variable;
    std::vector<Step> m_steps;
    RunReader m_reader;
    std::vector<Box> m_runs;
    Index m_start = 0;
    std::span<const double> m_values;
};

class CsvTable {
public:
    CsvTable(const Dataset& dataset, const CsvStyle& style)
        : m_axes(tableAxes(dataset))
    {
        const auto addHeading = [&](const std::string& name, const std::string& units) {
            m_headings.push_back(csvText(style.units && !units.empty() ? fmt::format("{} [{}]", name, units) : name));
        };
        for (TableAxis& axis : m_axes) {
            const Dimension& dim = *axis.variants[0];
            axis.dates = style.dates ? TimeUnits::parse(dim.nodeUnits(), dim.calendar) : std::nullopt;
            addHeading(axis.name, axis.dates ? "" : dim.nodeUnits());
            m_rows.push_back(axis.rows());
        }
        for (const Variable& variable : dataset.variables) {
            if (variable.auxiliary || isComplex(variable.source->type()))
                continue;
            addHeading(variable.name, variable.units);
            m_finders.emplace_back(variable, m_axes);
        }
    }

    [[nodiscard]] const Names& headings() const { return m_headings; }
    [[nodiscard]] std::size_t axisCount() const { return m_axes.size(); }

    /// `columns` holds its own headings, and perhaps others.
    void writeRows(const std::string& start, const Names& columns, std::ostream& out)
    {
        Shape own = indicesIn({0, std::ssize(columns)});
        if (columns != m_headings)
            for (Index& column : own)
                column = std::ranges::find(m_headings, columns[column]) - m_headings.begin();
        fmt::memory_buffer line;
        forEachIndex(m_rows, [&](const Shape& row) {
            if (!out
                || std::ranges::all_of(m_finders, [&](const CellFinder& finder) { return finder.offset(row) < 0; }))
                return;
            line.clear();
            line.append(start);
            for (const Index column : own)
                appendColumn(line, column, row);
            line[line.size() - 1] = '\n';
            out.write(line.data(), std::ssize(line));
        });
    }

private:
    void appendColumn(fmt::memory_buffer& line, Index column, const Shape& row)
    {
        if (column < std::ssize(m_axes))
            m_axes[column].appendCoordinate(line, row[column]);
        else if (column < std::ssize(m_headings))
            m_finders[column - std::ssize(m_axes)].append(line, row);
        else
            line.push_back(',');
    }

    std::vector<TableAxis> m_axes;
    Names m_headings;
    Shape m_rows;
    std::vector<CellFinder> m_finders;
};

/// The axes of every table, and then their variables.
Names unitedHeadings(const std::deque<CsvTable>& tables)
{
    Names all;
    for (const CsvTable& table : tables)
        for (const std::string& heading : std::span(table.headings()).first(table.axisCount()))
            addOnce(all, heading);
    for (const CsvTable& table : tables)
        for (const std::string& heading : table.headings())
            addOnce(all, heading);
    return all;
}

} // namespace

std::string csvText(const std::string& text)
{
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    if (cell.find_first_of(",\"\r\n") == std::string::npos)
        return cell;
    return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

void writeCsv(const Dataset& dataset, std::ostream& out, const CsvStyle& style)
{
    CsvTable table(dataset, style);
    out << join(table.headings(), ",") << '\n';
    table.writeRows("", table.headings(), out);
}

void writeCsv(const std::vector<std::pair<std::string, const Dataset*>>& runs, std::ostream& out, const CsvStyle& style)
{
    std::deque<CsvTable> tables;
    for (const auto& [name, dataset] : runs) {
        tables.emplace_back(*dataset, style);
        if (tables.back().headings() != tables[0].headings() && !style.unitesColumns)
            throw UsageError("The runs cannot share a table, as {} has the columns {} and {} has {}. Select or average "
                             "the axis that only one has.",
                             runs[0].first, join(tables[0].headings(), ","), name, join(tables.back().headings(), ","));
    }
    const Names columns = style.unitesColumns ? unitedHeadings(tables) : tables[0].headings();
    out << "run," << join(columns, ",") << '\n';
    for (std::size_t run = 0; run < runs.size(); ++run)
        tables[run].writeRows(csvText(runs[run].first) + ",", columns, out);
}

} // namespace halocline
