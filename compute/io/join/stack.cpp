#include "compute/io/join/stack.h"

#include "compute/core/error.h"
#include "compute/io/arrays/sources.h"

#include <fmt/ranges.h>

namespace halocline {
namespace {

/// Samples may have been taken at different times.
bool samePlaces(const Dimension& a, const Dimension& b)
{
    const auto near = [&](double x, double y) { return std::abs(x - y) <= a.coordinateNoise() + b.coordinateNoise(); };
    return a.key() == b.key() && a.halo == b.halo && a.location == b.location
           && (a.role == Role::Time || std::ranges::equal(a.nodes, b.nodes, near));
}

const Variable& counterpart(const Dataset& first, const Variable& field, const Dataset& other)
{
    const bool soleArrays = first.variables.size() == 1 && other.variables.size() == 1;
    const Variable* found = soleArrays ? other.variables.data() : other.find(field.name);
    return found ? *found : throw Error("{} lacks the field '{}' that {} has.", other.name, field.name, first.name);
}

} // namespace

void requireSameGrid(const Dataset& first, const Variable& field, const Dataset& other, const Variable& otherField)
{
    const auto shapeOf = [](const Dataset& file, const Variable& variable) {
        return fmt::to_string(fmt::join(file.asListed(variable.shape()), "×"));
    };
    std::string difference;
    if (field.shape() != otherField.shape())
        difference = fmt::format("is {}, and {} is {}", shapeOf(other, otherField), first.name, shapeOf(first, field));
    else if (first.geometry && other.geometry && first.geometry->orientation() != other.geometry->orientation())
        difference = fmt::format("is oriented {}, and {} is {}", other.geometry->orientation(), first.name,
                                 first.geometry->orientation());
    else if (first.fastestFirst != other.fastestFirst || first.geometry.has_value() != other.geometry.has_value()
             || !(first.geometry ? first.geometry->sameGridAs(*other.geometry)
                                 : std::ranges::equal(field.dims, otherField.dims, samePlaces)))
        difference = fmt::format("lies on another grid than {}", first.name);
    if (!difference.empty())
        throw Error("{} {}. Their voxels are not the same places, so resample them onto one grid first.", other.name,
                    difference);
}

Dataset stackSamples(const std::vector<Dataset>& files)
{
    Dataset stack = files.front();
    stack.name = andMore(files.front().name, files.size());
    for (const Dataset& file : files) {
        if (contains(stack.sampleFiles, file.name))
            throw UsageError("{} is given twice.", file.name);
        stack.sampleFiles.push_back(file.name);
    }
    for (Variable& field : stack.variables) {
        if (field.auxiliary)
            continue;
        std::vector<Layer> layers;
        for (const Dataset& file : files) {
            const Variable& own = counterpart(files.front(), field, file);
            requireSameGrid(files.front(), field, file, own);
            layers.push_back({own.columnMajor ? transposedSource(own.source) : own.source});
        }
        field.source = stackedSource(std::move(layers));
        field.columnMajor = false;
        field.dims.insert(field.dims.begin(),
                          {.name = "sample", .size = std::ssize(files), .why = {.role = "one for each file"}});
    }
    return stack;
}

} // namespace halocline
