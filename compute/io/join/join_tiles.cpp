#include "compute/io/join/join_tiles.h"

#include "compute/core/error.h"
#include "compute/io/arrays/pieces.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <ranges>
#include <set>

namespace halocline {
namespace {

/// Where the interior of a tile's axis begins, in a measure that grows along it. None if the file does not say.
std::optional<double> startOf(const Dimension& dim)
{
    if (!dim.isSpatial() || dim.haloUnknown || dim.interiorSize() < 1 || !dim.ordered)
        return std::nullopt;
    if (dim.tileStart)
        return *dim.tileStart + dim.halo.low;
    if (!dim.hasCoordinates())
        return std::nullopt;
    return dim.nodes[dim.halo.low] * (dim.size > 1 && dim.stepAfter(0) < 0 ? -1 : 1);
}

Dimension withoutHalo(const Dimension& dim)
{
    return dim.isSpatial() && !dim.haloUnknown ? dim.window({dim.halo.low, dim.size - dim.halo.high}) : dim;
}

/// One axis of a field, as its tiles cut it.
class CutAxis {
public:
    void add(const Dimension& dim) { m_parts.try_emplace(startOf(dim).value_or(0), withoutHalo(dim)); }

    /// Returns whether the parts follow each other without overlap, but for a face that two of them share.
    bool join()
    {
        m_whole = m_parts.begin()->second;
        m_places[m_parts.begin()->first] = {0, m_whole.size};
        if (m_parts.size() > 1) {
            m_whole.topology = m_whole.tileStart ? m_whole.topology : Topology::Unknown;
            m_whole.why.halo = "each tile's own is dropped";
        }
        return std::ranges::all_of(m_parts | std::views::drop(1),
                                   [&](const auto& part) { return append(part.first, part.second); });
    }

    [[nodiscard]] const Dimension& whole() const { return m_whole; }
    [[nodiscard]] bool isCut() const { return m_parts.size() > 1; }

    /// Where the end of a tile's axis goes. None if it differs from the other tiles of its row.
    [[nodiscard]] std::optional<Range> placeOf(const Dimension& dim) const
    {
        const double start = startOf(dim).value_or(0);
        const Dimension own = withoutHalo(dim);
        const Dimension& usual = m_parts.at(start);
        return own.size == usual.size && own.nodes == usual.nodes ? std::optional(m_places.at(start)) : std::nullopt;
    }

private:
    bool append(double start, Dimension next)
    {
        const bool byIndex = next.tileStart.has_value();
        Index begin = byIndex ? static_cast<Index>(start - m_parts.begin()->first) : m_whole.size;
        const bool sharesFace
            = next.location == Location::Face && next.size > 1
              && (byIndex ? begin + 1 == m_whole.size : next.node(0) == m_whole.node(m_whole.size - 1));
        if (sharesFace) {
            next = next.window({1, next.size});
            begin = m_whole.size;
        }
        if (begin < m_whole.size || next.nodes.empty() != m_whole.nodes.empty()
            || (!next.nodes.empty() && !adjoins(next)))
            return false;
        m_places[start] = {begin, begin + next.size};
        m_whole.size = begin + next.size;
        m_whole.bounds.clear();
        m_whole.nodes.insert(m_whole.nodes.end(), next.nodes.begin(), next.nodes.end());
        if (m_whole.edges.empty() || next.edges.empty() || next.location == Location::Face
            || std::abs(next.edges.front() - m_whole.edges.back()) > std::abs(next.width(0)) / 4) {
            m_whole.edges.clear();
        } else {
            m_whole.edges.pop_back();
            m_whole.edges.insert(m_whole.edges.end(), next.edges.begin(), next.edges.end());
        }
        return true;
    }

    /// Levels may be any distance apart.
    [[nodiscard]] bool adjoins(const Dimension& next) const
    {
        const double seam = next.nodes.front() - m_whole.nodes.back();
        const double step = m_whole.size > 1 ? m_whole.stepAfter(m_whole.size - 2)
                            : next.size > 1  ? next.stepAfter(0)
                                             : seam;
        if (next.role != Role::Z && seam / step > 1.75)
            throw Error("Their {} axes do not meet at {:g}, so a tile may be missing.", next.key(),
                        m_whole.nodes.back());
        return seam / step > (next.role == Role::Z ? 0 : 0.5);
    }

    std::map<double, Dimension> m_parts;
    std::map<double, Range> m_places;
    Dimension m_whole;
};

struct TilePart {
    std::string file;
    const Variable* field;
};

/// None unless the parts are tiles. Sets `hasHoles` if they leave any.
std::optional<Variable> joinedTiles(const std::vector<TilePart>& parts, bool& hasHoles)
{
    Variable whole = *parts[0].field;
    std::vector<CutAxis> axes(whole.dims.size());
    std::vector<std::pair<std::string, SourcePtr>> copies;
    for (const auto& [file, part] : parts) {
        if (part->dims.size() != axes.size())
            return std::nullopt;
        copies.emplace_back(file, part->source);
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            axes[axis].add(part->dims[axis]);
    }
    if (!std::ranges::all_of(axes, &CutAxis::join))
        return std::nullopt;
    if (std::ranges::none_of(axes, &CutAxis::isCut)) {
        whole.source = agreedSource(whole.name, std::move(copies));
        return whole;
    }
    std::map<Box, Piece> pieces;
    for (const TilePart& each : parts) {
        const Variable& part = *each.field;
        Piece piece{part.source, {}, {}};
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const auto place = axes[axis].placeOf(part.dims[axis]);
            if (!place || part.columnMajor)
                return std::nullopt;
            piece.place.push_back(*place);
            piece.corner.push_back(part.dims[axis].size - part.dims[axis].halo.high - place->size());
        }
        pieces.try_emplace(piece.place, piece);
    }
    std::ranges::transform(axes, whole.dims.begin(), &CutAxis::whole);
    Index uncovered = product(whole.shape());
    for (const auto& [place, piece] : pieces)
        uncovered -= product(shapeOf(place));
    hasHoles = hasHoles || uncovered > 0;
    const auto list = pieces | std::views::values;
    whole.source = mosaicSource(whole.shape(), {list.begin(), list.end()});
    return whole;
}

std::optional<Dataset> joinedTiles(const std::vector<Dataset*>& files)
{
    std::set<std::vector<double>> corners;
    for (const Dataset* file : files) {
        std::vector<double> corner;
        for (const Dimension& dim : file->axes())
            if (dim.isSpatial())
                corner.push_back(startOf(dim).value_or(0));
        if (!corners.insert(corner).second)
            return std::nullopt;
    }
    Dataset whole = *files[0];
    whole.name = andMore(whole.name, files.size());
    bool hasHoles = false;
    Names names;
    std::map<std::string, std::vector<TilePart>> parts;
    for (const Dataset* file : files) {
        for (const Variable& field : file->variables) {
            if (!parts.contains(field.name))
                names.push_back(field.name);
            parts[field.name].push_back({file->name, &field});
        }
    }
    whole.variables.clear();
    for (const std::string& name : names) {
        auto field = joinedTiles(parts.at(name), hasHoles);
        if (!field)
            return std::nullopt;
        whole.variables.push_back(*std::move(field));
    }
    whole.notes.push_back(fmt::format("{} tiles are joined.", files.size()));
    if (hasHoles)
        whole.warnings.emplace_back("Some tiles were not given, and count as gaps.");
    return whole;
}

/// What the tiles of one instant, or of one stretch of time, have in common. Only some may hold means and slices.
std::string kindOf(const Dataset& file)
{
    const std::vector<Dimension> axes = file.axes();
    std::string kind;
    for (const Variable& field : file.variables)
        if (std::ranges::all_of(axes, [&](const Dimension& dim) { return !dim.isSpatial() || field.axis(dim.role); }))
            kind += fmt::format("{} {}\n", field.name, field.units);
    for (const Dimension& dim : axes)
        if (dim.role == Role::Time)
            kind += fmt::format("{} {} {}\n", dim.size, dim.units, fmt::join(dim.nodes, " "));
    return kind;
}

} // namespace

std::vector<Dataset> joinTiles(std::vector<Dataset> files)
{
    std::map<std::string, std::vector<Dataset*>> groups;
    for (Dataset& file : files)
        if (files.size() > 1 && !file.geometry)
            groups[kindOf(file)].push_back(&file);
    for (const auto& [kind, group] : groups) {
        try {
            auto whole = group.size() > 1 ? joinedTiles(group) : std::nullopt;
            for (Dataset* tile : whole ? group : std::vector<Dataset*>())
                tile->variables.clear();
            if (whole)
                *group[0] = *std::move(whole);
        } catch (const Error& error) {
            throw Error("{} cannot be joined as tiles. {} If they are different grids, resample them onto one first.",
                        andMore(group[0]->name, group.size()), error.what());
        }
    }
    std::erase_if(files, [](const Dataset& file) { return file.variables.empty(); });
    return files;
}

} // namespace halocline
