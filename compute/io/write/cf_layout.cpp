#include "compute/io/write/cf_layout.h"

#include "compute/field/dates.h"
#include "compute/field/derived.h"

#include <fmt/format.h>

#include <algorithm>

namespace halocline {
namespace {

void addText(AttributeList& attributes, const char* name, const std::string& text)
{
    if (!text.empty())
        attributes.emplace_back(name, Attribute{.text = text});
}

AttributeList attributesOfAxis(const Dimension& axis)
{
    AttributeList attributes;
    addText(attributes, "units", axis.nodeUnits());
    if (intervalUnits(axis.nodeUnits()) != axis.nodeUnits())
        addText(attributes, "calendar", nameOf(axis.calendar));
    addText(attributes, "long_name", axis.caption);
    addText(attributes, "axis", std::array{"X", "Y", "Z", "T", ""}[static_cast<std::size_t>(axis.role)]);
    if (axis.role == Role::Z)
        addText(attributes, "positive", axis.downward ? "down" : "up");
    if (axis.isSpatial()) {
        addText(attributes, "halocline_location", nameOf(axis.location));
        addText(attributes, "halocline_topology", axis.isPeriodic() ? "periodic" : "bounded");
    }
    const std::vector extents{static_cast<double>(axis.halo.low), static_cast<double>(axis.halo.high)};
    if (axis.halo != Halo())
        attributes.emplace_back("halocline_halo", Attribute{.numbers = extents, .isInteger = true});
    if (axis.halo != Halo() || axis.isPeriodic())
        attributes.emplace_back("halocline_length",
                                Attribute{.numbers = {static_cast<double>(axis.size)}, .isInteger = true});
    return attributes;
}

SourcePtr nodesOf(const std::shared_ptr<const Dimension>& axis)
{
    return computedSource(Scalar::Float64, {axis->size}, {1}, [axis](const Box& box, std::byte* out) {
        for (Index i = box[0].begin; i < box[0].end; ++i)
            reinterpret_cast<double*>(out)[i - box[0].begin] = axis->node(i);
    });
}

SourcePtr boundsOf(const Dimension& axis)
{
    Values bounds = axis.bounds;
    for (Index i = 0; axis.bounds.empty() && i < axis.size; ++i)
        bounds.insert(bounds.end(), {axis.edges[i], axis.edges[i + 1]});
    return memorySource(std::move(bounds), {axis.size, 2});
}

class CfNamer {
public:
    CfNamer(std::shared_ptr<const Dataset> dataset, CfContent content)
        : m_dataset(std::move(dataset))
        , m_content(content)
    {
    }

    std::vector<CfLayout::Array> arrays()
    {
        // Centres come first, so that they get the plain names.
        for (const Variable& variable : m_dataset->variables)
            for (const Dimension& axis : variable.dims)
                if (axis.location == Location::Centre)
                    dimension(axis);
        for (const Variable& variable : m_dataset->variables)
            if (m_content == CfContent::Model || !isComplex(variable.source->type()))
                add(variable);
        return std::move(m_arrays);
    }

private:
    /// Axes that look alike share a dimension.
    std::string dimension(const Dimension& axis)
    {
        for (const auto& [known, name] : m_axes)
            if (looksAlike(*known, axis) && known->halo == axis.halo)
                return name;
        const bool needsSuffix = axis.location == Location::Face && contains(m_names, axis.key());
        const std::string name = legalName(needsSuffix ? axis.key() + "_face" : axis.key());
        m_arrays.push_back({name,
                            {name},
                            attributesOfAxis(axis),
                            nodesOf({m_dataset, &axis}),
                            axis.keepsName ? axis.labels : Names(),
                            true});
        if (m_content == CfContent::Model && axis.hasCoordinates() && (axis.isStretched() || !axis.bounds.empty())) {
            const std::string bounds = legalName(name + "_bounds");
            addText(m_arrays.back().attributes, "bounds", bounds);
            m_arrays.push_back({bounds, {name, "bounds"}, {}, boundsOf(axis)});
        }
        return m_axes.emplace_back(&axis, name).second;
    }

    void add(const Variable& variable)
    {
        CfLayout::Array array{.dimensions = Names(variable.dims.size()), .source = variable.source};
        for (std::size_t dim = 0; dim < variable.dims.size(); ++dim)
            array.dimensions[variable.storageAxis(dim)] = dimension(variable.dims[dim]);
        array.name = legalName(variable.name);
        addText(array.attributes, "long_name", variable.description.empty() ? variable.name : variable.description);
        addText(array.attributes, "units", variable.units);
        addText(array.attributes, "labels", join(variable.labels, "\n"));
        addText(array.attributes, "parseval_ratio", variable.parseval ? fmt::format("{}", *variable.parseval) : "");
        if (m_content == CfContent::Model)
            std::ranges::copy(variable.attributes, std::back_inserter(array.attributes));
        m_arrays.push_back(std::move(array));
    }

    /// As typed where NetCDF allows it, and never one that is taken.
    std::string legalName(const std::string& typed)
    {
        constexpr std::size_t longest = 200;
        std::size_t length = std::min(typed.size(), longest);
        while (length < typed.size() && (static_cast<unsigned char>(typed[length]) & 0xC0) == 0x80)
            --length;
        std::string name = trimmed(typed.substr(0, length));
        std::ranges::replace_if(
            name, [](unsigned char letter) { return letter == '/' || letter < ' ' || letter == 127; }, '_');
        if (const unsigned char first = name[0]; first < 128 && std::isalnum(first) == 0 && first != '_')
            name.insert(0, "_");
        std::string unique = name;
        for (int serial = 2; contains(m_names, unique); ++serial)
            unique = fmt::format("{}_{}", name, serial);
        return m_names.emplace_back(unique);
    }

    std::shared_ptr<const Dataset> m_dataset;
    CfContent m_content;
    Names m_names;
    std::vector<std::pair<const Dimension*, std::string>> m_axes;
    std::vector<CfLayout::Array> m_arrays;
};

} // namespace

CfLayout cfLayoutOf(const std::shared_ptr<const Dataset>& dataset, const NetcdfAttributes& attributes,
                    CfContent content)
{
    CfLayout layout{.arrays = CfNamer(dataset, content).arrays()};
    addText(layout.attributes, "Conventions", "CF-1.8");
    addText(layout.attributes, "source", attributes.source);
    addText(layout.attributes, "title", attributes.title);
    addText(layout.attributes, "comment", trimmed(join(dataset->notes, " ") + " " + join(dataset->warnings, " ")));
    addText(layout.attributes, "halocline_recipe", attributes.recipe);
    return layout;
}

} // namespace halocline
