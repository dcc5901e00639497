#include "compute/request/model_kinds.h"

#include <cmath>

namespace halocline {

/// Programs differ on what an interaction means without its parts.
ModelFormula ModelText::parse(const std::string& text)
{
    ModelFormula model = ModelFormula::parse(text);
    ModelFormula whole = model;
    for (const ModelTerm& term : model.terms)
        whole.add(term);
    for (const ModelTerm& term : whole.terms)
        if (std::ranges::count(model.terms, term) == 0)
            throw UsageError("has an interaction without its part {}. Add that, or write * in place of :.",
                             model.nameOf(term));
    return model;
}

Statistic MapName::parse(const std::string& text)
{
    std::vector maps(mapStatistics.begin(), mapStatistics.end());
    maps.push_back(Statistic::Thresholded);
    Names names;
    for (const Statistic map : maps)
        names.push_back(nameOf(map));
    return maps[placeAmong(names, text)];
}

ClusterForming::Value ClusterForming::parse(const std::string& text)
{
    if (text == "none")
        return std::nullopt;
    constexpr std::array statistics{Statistic::P, Statistic::Score, Statistic::T, Statistic::F};
    auto test = Threshold::parse(text, statistics);
    const bool isP = test && test->tested == Statistic::P;
    if (!test || !(test->limit > 0) || (isP ? test->limit >= 0.5 : test->side == Threshold::Side::Below))
        throw UsageError("is not understood. Write a p under 0.5, as in p<0.001, or a size, as in score>3.1, t>3 or "
                         "F>10. --tail chooses the signs.");
    return test;
}

SmoothingWidths::Value SmoothingWidths::parse(const std::string& text)
{
    Value widths;
    for (const std::string& entry : split(text, ",")) {
        const Names sides = split(entry, "=");
        const double width = parseNumber(sides.back()).value_or(-1);
        const bool isNew = widths.emplace(sides.size() == 2 ? sides[0] : "", width).second;
        if (sides.size() > 2 || !(width >= 0 && std::isfinite(width)) || !isNew)
            throw UsageError("is not understood. Write a width, such as 6, or one for each axis, such as x=2,y=2.");
    }
    std::erase_if(widths, [](const auto& entry) { return entry.first.empty() && entry.second == 0; });
    return widths;
}

Index CountOrShare::of(Index all) const
{
    return static_cast<Index>(isShare ? std::ceil(amount * static_cast<double>(all) - 1e-9) : amount);
}

CountOrShare SampleCount::parse(const std::string& text)
{
    if (!text.ends_with('%'))
        return {static_cast<double>(wholeNumberIn(text, 0, std::numeric_limits<int>::max()))};
    const double percent = parseNumber(trimmed(text.substr(0, text.size() - 1))).value_or(-1);
    if (!(percent >= 0 && percent <= 100))
        throw UsageError("must be a count, or a percentage from 0% to 100%.");
    return {percent / 100, true};
}

} // namespace halocline
