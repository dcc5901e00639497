#include "compute/statistics/design_matrix.h"

#include "compute/core/error.h"

#include <algorithm>

namespace halocline {
namespace {

/// Each entry of `a` with each of `b`.
template <class Entry, class Combine>
std::vector<Entry> allPairs(const std::vector<Entry>& a, const std::vector<Entry>& b, Combine combine)
{
    std::vector<Entry> pairs;
    for (const Entry& left : a)
        for (const Entry& right : b)
            pairs.push_back(combine(left, right));
    return pairs;
}

std::vector<double> entrywiseProduct(std::vector<double> a, const std::vector<double>& b)
{
    std::ranges::transform(a, b, a.begin(), std::multiplies());
    return a;
}

Names columnNamesOf(const Predictor& predictor)
{
    Names names;
    for (std::size_t level = 0; level + 1 < predictor.labels.size(); ++level)
        names.push_back(fmt::format("{}[{}]", predictor.name, predictor.labels[level]));
    return predictor.isFactor() ? names : Names{predictor.name};
}

std::size_t widthOf(const Predictor& predictor)
{
    return predictor.isFactor() ? predictor.labels.size() - 1 : 1;
}

} // namespace

DesignMatrix::DesignMatrix(ModelFormula model, std::vector<Predictor> given, Index samples)
    : formula(std::move(model))
    , predictors(std::move(given))
    , columns{std::vector<double>(samples, 1)}
    , names{"mean"}
    , termOf(1)
{
    for (const ModelTerm& term : formula.terms) {
        double width = 1;
        for (const int place : term)
            width *= static_cast<double>(widthOf(predictors[place]));
        if (width >= static_cast<double>(samples))
            throw Error("The term {} needs {} columns, which leave no degree of freedom among {} samples.",
                        formula.nameOf(term), width, samples);
        Vectors own{columns[0]};
        Names ownNames{""};
        for (const int place : term) {
            own = allPairs(own, predictors[place].coded(), entrywiseProduct);
            ownNames
                = allPairs(ownNames, columnNamesOf(predictors[place]), [](const std::string& a, const std::string& b) {
                      return a.empty() ? b : join({a, b}, ":");
                  });
        }
        columns.insert(columns.end(), own.begin(), own.end());
        names.insert(names.end(), ownNames.begin(), ownNames.end());
        termOf.resize(columns.size(), term);
    }
}

Vectors DesignMatrix::weightsOfTerm(const ModelTerm& term) const
{
    Vectors weights;
    for (std::size_t column = 0; column < columns.size(); ++column)
        if (termOf[column] == term)
            weights.emplace_back(columns.size())[column] = 1;
    return weights;
}

std::vector<double> DesignMatrix::weightsAt(const std::vector<std::pair<int, int>>& levelOfPredictor) const
{
    Vectors codes;
    for (const Predictor& predictor : predictors)
        codes.emplace_back(widthOf(predictor));
    ModelTerm slopes;
    for (const auto& [place, level] : levelOfPredictor) {
        codes[place] = predictors[place].isFactor() ? predictors[place].codeOf(level) : std::vector{1.0};
        if (!predictors[place].isFactor())
            slopes.push_back(place);
    }
    std::ranges::sort(slopes);
    std::vector<double> weights{slopes.empty() ? 1.0 : 0.0};
    for (const ModelTerm& term : formula.terms) {
        std::vector<double> own{std::ranges::includes(term, slopes) ? 1.0 : 0.0};
        for (const int place : term)
            own = allPairs(own, codes[place], std::multiplies());
        weights.insert(weights.end(), own.begin(), own.end());
    }
    return weights;
}

} // namespace halocline
