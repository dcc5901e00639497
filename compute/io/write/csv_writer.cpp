#include "compute/io/write/csv_writer.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cmath>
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

/// An axis of the table: every position that any column has along it.
struct TableAxis {
    std::string name;
    std::vector<const ResultAxis*> variants;
    std::vector<double> values;
    std::vector<std::vector<Index>> indices; ///< For each variant and row, its own index or -1.

    void appendCoordinate(fmt::memory_buffer& line, Index row) const
    {
        const Names& labels = variants[0]->labels;
        appendCell(line, labels.empty() ? values[row] : static_cast<double>(row), labels);
    }

    void layOut()
    {
        if (variants.size() == 1) {
            values = variants[0]->values;
            indices = {combinedOffsets({Walk(std::ssize(values), 0, 1)})};
            return;
        }
        const bool byCoordinate = std::ranges::all_of(variants, &ResultAxis::hasCoordinates);
        const ResultAxis& longest = *std::ranges::max(variants, {}, &ResultAxis::size);
        const double direction = longest.values.back() < longest.values.front() ? -1 : 1;
        // Rows sort by position. A repeated coordinate gets a row each time.
        std::map<std::pair<double, Index>, std::vector<std::pair<std::size_t, Index>>> rows;
        for (std::size_t variant = 0; variant < variants.size(); ++variant) {
            const ResultAxis& axis = *variants[variant];
            std::map<double, Index> repeats;
            for (Index i = 0; i < axis.size(); ++i) {
                const double steps = axis.hasCoordinates ? static_cast<double>(i) : axis.values[i] - axis.values[0];
                const double onGrid
                    = static_cast<double>(axis.first) + steps - (axis.location == Location::Face ? 0.5 : 0);
                const double position = !byCoordinate                ? onGrid
                                        : std::isnan(axis.values[i]) ? HUGE_VAL
                                                                     : direction * axis.values[i];
                rows[{position, repeats[position]++}].emplace_back(variant, i);
            }
        }
        indices.assign(variants.size(), std::vector<Index>(rows.size(), -1));
        for (const auto& [position, members] : rows) {
            for (const auto& [variant, i] : members)
                indices[variant][values.size()] = i;
            values.push_back(variants[members[0].first]->values[members[0].second]);
        }
    }
};

std::vector<TableAxis> tableAxes(const Result& result)
{
    std::vector<TableAxis> axes;
    for (const Column& column : result.columns) {
        auto insertAt = axes.begin();
        for (const ResultAxis& axis : column.axes) {
            auto known = std::ranges::find(axes, axis.name, &TableAxis::name);
            if (known == axes.end())
                known = axes.insert(insertAt, TableAxis{axis.name});
            if (std::ranges::none_of(known->variants, [&](const ResultAxis* variant) { return *variant == axis; }))
                known->variants.push_back(&axis);
            insertAt = known + 1;
        }
    }
    std::ranges::for_each(axes, &TableAxis::layOut);
    return axes;
}

/// Finds a column's value for a row. A column repeats along the axes that it lacks.
class CellFinder {
public:
    CellFinder(const Column& column, const std::vector<TableAxis>& axes)
        : m_column(column)
    {
        const Shape strides = denseStrides(column.shape());
        for (std::size_t own = 0; own < column.axes.size(); ++own) {
            const auto axis = std::ranges::find(axes, column.axes[own].name, &TableAxis::name);
            const auto variant
                = std::ranges::find_if(axis->variants, [&](const ResultAxis* v) { return *v == column.axes[own]; });
            m_steps.push_back({axis - axes.begin(), &axis->indices[variant - axis->variants.begin()], strides[own]});
        }
    }

    /// -1 if the column has no point there.
    [[nodiscard]] Index offset(const Shape& row) const
    {
        Index offset = 0;
        for (const Step& step : m_steps) {
            const Index index = (*step.indices)[row[step.axis]];
            if (index < 0)
                return -1;
            offset += index * step.stride;
        }
        return offset;
    }

    void append(fmt::memory_buffer& line, const Shape& row) const
    {
        const Index place = offset(row);
        appendCell(line, place < 0 ? gap : m_column.at(place), m_column.labels);
    }

private:
    struct Step {
        Index axis;
        const std::vector<Index>* indices;
        Index stride;
    };

    const Column& m_column;
    std::vector<Step> m_steps;
};

} // namespace

std::string csvText(const std::string& text)
{
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    if (cell.find_first_of(",\"\r\n") == std::string::npos)
        return cell;
    return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

void writeCsv(const Result& result, std::ostream& out)
{
    const std::vector<TableAxis> axes = tableAxes(result);
    Names headings;
    Shape rows;
    for (const TableAxis& axis : axes) {
        headings.push_back(csvText(axis.name));
        rows.push_back(std::ssize(axis.values));
    }
    std::vector<CellFinder> finders;
    for (const Column& column : result.columns) {
        if (column.hidden)
            continue;
        headings.push_back(csvText(column.name));
        finders.emplace_back(column, axes);
    }
    out << join(headings, ",") << '\n';
    fmt::memory_buffer line;
    forEachIndex(rows, [&](const Shape& row) {
        if (!out || std::ranges::all_of(finders, [&](const CellFinder& finder) { return finder.offset(row) < 0; }))
            return;
        line.clear();
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            axes[axis].appendCoordinate(line, row[axis]);
        for (const CellFinder& finder : finders)
            finder.append(line, row);
        line[line.size() - 1] = '\n';
        out.write(line.data(), std::ssize(line));
    });
}

} // namespace halocline
