#include "app/window/choices.h"

#include "compute/service/describe.h"

namespace halocline {

bool Choices::operator==(const Choices& other) const
{
    const auto decided = [](const Choices& each) {
        return std::tie(each.quantities, each.runs, each.settings, each.pages, each.composed, each.composedLook);
    };
    return decided(*this) == decided(other);
}

bool fitsDataset(const Choices& choices, const Dataset& dataset)
{
    Request request{.axes = setting(choices.settings.common, "axes"),
                    .library = setting(choices.settings.common, "library"),
                    .weights = "none"};
    request.quantities = choices.quantities.formulas;
    try {
        const std::vector<Dimension> axes = withOverrides(dataset, request).axes();
        const auto wasThere
            = [&](const Dimension& axis) { return choices.settings.axes.contains("use " + axis.key()); };
        for (const std::string& quantity : choices.quantities.chosen)
            if (!dataset.find(quantity))
                explainQuantity(dataset, request, quantity);
        return !choices.quantities.chosen.empty() && 2 * axes.size() == choices.settings.axes.size()
               && std::ranges::all_of(axes, wasThere);
    } catch (const Error&) {
        return false;
    }
}

Choices trimmedTo(const Dataset& dataset, Choices choices)
{
    std::erase_if(choices.quantities.locations, [&](const auto& entry) { return !dataset.find(entry.first); });
    const bool hasNewLevels = choices.settings.common.contains("levels") || choices.settings.common.contains("layers");
    const Request withRoles{.axes = setting(choices.settings.common, "axes")};
    for (const auto& [key, whole] : chosenSpans(dataset, withRoles)) {
        std::string& part = choices.settings.axes.at("select " + key);
        Request request = withRoles;
        request.select = {join({key, part}, "=")};
        if (!part.empty() && !(key == "z" && hasNewLevels) && !whole.axis.haloUnknown
            && !chosenSpans(dataset, request).at(key).chosen)
            part.clear();
    }
    return choices;
}

} // namespace halocline
