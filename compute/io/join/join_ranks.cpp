#include "compute/io/join/join_ranks.h"

#include "compute/core/error.h"
#include "compute/io/arrays/pieces.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

namespace halocline {
namespace {

/// A file's name around its rank.
struct RankName {
    std::string before, after;
    Index rank = 0;
};

std::optional<RankName> rankNameOf(const Dataset& file)
{
    const auto mark = file.name.rfind("_rank");
    if (mark == std::string::npos || !file.namedByRank)
        return std::nullopt;
    const auto end = std::min(file.name.find_first_not_of("0123456789", mark + 5), file.name.size());
    const auto rank = parseInteger(file.name.substr(mark + 5, end - mark - 5));
    if (!rank || file.name.find('/', mark) != std::string::npos)
        return std::nullopt;
    return RankName{file.name.substr(0, mark), file.name.substr(end), *rank};
}

/// The interiors that the ranks have of one axis, by where they start.
using Stretches = std::map<double, Dimension>;

/// Between the ranks of a periodic axis, each is connected on both sides.
Dimension joined(const Stretches& stretches, bool complete)
{
    Dimension whole = stretches.begin()->second;
    for (const auto& [start, next] : stretches | std::views::drop(1)) {
        const double seam = whole.edges.empty() || next.edges.empty() ? 0 : next.edges.front() - whole.edges.back();
        if (std::abs(seam) > std::abs(next.width(0)) / 4)
            throw Error("The ranks' {} axes do not meet, so a rank file may be missing.", whole.key());
        whole.size += next.size;
        whole.nodes.insert(whole.nodes.end(), next.nodes.begin(), next.nodes.end());
        if (whole.edges.empty() || next.edges.empty())
            whole.edges.clear();
        else
            whole.edges.insert(whole.edges.end(), next.edges.begin() + 1, next.edges.end());
    }
    if (stretches.size() > 1) {
        const bool wraps = complete && std::ranges::all_of(stretches, [](const auto& entry) {
                               return entry.second.isPeriodic() || entry.second.joinsBothWays;
                           });
        whole.topology = wraps ? Topology::Periodic : Topology::Bounded;
        whole.why.topology = wraps ? "every rank is connected on both sides" : "the ranks do not close a ring";
    }
    whole.why.halo = "each rank's own is dropped";
    return whole;
}

Variable joined(const std::vector<const Variable*>& parts, bool complete)
{
    Variable whole = *parts[0];
    std::vector<Stretches> axes(whole.dims.size());
    for (const Variable* part : parts)
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            axes[axis].emplace(part->dims[axis].interior().node(0), part->dims[axis].interior());
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        whole.dims[axis] = joined(axes[axis], complete);

    std::map<Box, Piece> pieces;
    Index covered = 0;
    for (const Variable* part : parts) {
        Piece piece{part->source, {}, {}};
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const Dimension inner = part->dims[axis].interior();
            Index begin = 0;
            for (auto before = axes[axis].begin(); before->first < inner.node(0); ++before)
                begin += before->second.size;
            if (inner.nodes != axes[axis].at(inner.node(0)).nodes)
                throw Error("The ranks differ along the {} axis of '{}'.", inner.key(), whole.name);
            piece.place.push_back({begin, begin + inner.size});
            piece.corner.push_back(part->dims[axis].halo.low);
        }
        if (!pieces.emplace(piece.place, piece).second)
            throw Error("Two ranks hold the same part of '{}', such as a mean that each took for itself.", whole.name);
        covered += product(shapeOf(piece.place));
    }
    if (covered != product(whole.shape()))
        throw Error("The ranks leave a hole in '{}', so a rank file may be missing.", whole.name);
    const auto list = pieces | std::views::values;
    whole.source = mosaicSource(whole.shape(), {list.begin(), list.end()});
    return whole;
}

Dataset joined(const RankName& name, const std::map<Index, const Dataset*>& ranks)
{
    Dataset whole = *ranks.begin()->second;
    const Index count = std::ssize(ranks);
    const bool complete = ranks.rbegin()->first + 1 == count
                          && !std::filesystem::exists(fmt::format("{}_rank{}{}", name.before, count, name.after));
    if (!complete)
        whole.warnings.emplace_back("Not every rank file of the run was given, so this is part of its domain.");
    if (count == 1)
        return whole;
    whole.name = fmt::format("{}_rank*{}", name.before, name.after);
    whole.notes.push_back(fmt::format("{} rank files are joined.", count));
    for (Variable& field : whole.variables) {
        std::vector<const Variable*> parts;
        // Internal variables have a name of their own in each file.
        const auto place = static_cast<std::size_t>(&field - whole.variables.data());
        const auto partIn = [&](const Dataset& file) {
            return field.internal && place < file.variables.size() ? &file.variables[place] : file.find(field.path);
        };
        for (const auto& [rank, file] : ranks)
            if (const Variable* part = parts.emplace_back(partIn(*file));
                !part || part->dims.size() != field.dims.size())
                throw Error("{} lacks the field '{}' of the other ranks.", file->name, field.name);
        try {
            field = joined(parts, complete);
        } catch (const Error& error) {
            throw Error("{} cannot be joined. {}", whole.name, error.what());
        }
    }
    return whole;
}

} // namespace

std::vector<Dataset> joinRanks(const std::vector<Dataset>& files)
{
    std::map<std::pair<std::string, std::string>, std::map<Index, const Dataset*>> runs;
    for (const Dataset& file : files)
        if (const auto name = rankNameOf(file))
            runs[{name->before, name->after}][name->rank] = &file;
    std::vector<Dataset> result;
    for (const Dataset& file : files) {
        const auto name = rankNameOf(file);
        if (!name)
            result.push_back(file);
        else if (const auto& ranks = runs[{name->before, name->after}]; ranks.begin()->second == &file)
            result.push_back(joined(*name, ranks));
    }
    return result;
}

} // namespace halocline
