#include "compute/statistics/hypothesis.h"

#include "compute/core/error.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace halocline {
namespace {

/// A name that a contrast can use.
struct ContrastName {
    std::string text; ///< In lower case.
    int predictor = -1; ///< None for the mean.
    int level = 0;
};

std::vector<ContrastName> contrastNames(const DesignMatrix& design)
{
    std::vector<ContrastName> names;
    for (int place = 0; place < std::ssize(design.predictors); ++place) {
        const Predictor& predictor = design.predictors[place];
        if (!predictor.isFactor()) {
            names.push_back({lowerCase(predictor.name), place});
            names.push_back({"`" + lowerCase(predictor.name) + "`", place});
        }
        for (int level = 0; level < std::ssize(predictor.labels); ++level) {
            names.push_back({lowerCase(predictor.labels[level]), place, level});
            names.push_back({lowerCase(predictor.name + "[" + predictor.labels[level] + "]"), place, level});
        }
    }
    if (std::ranges::count(names, "mean", &ContrastName::text) == 0)
        names.push_back({"mean"});
    return names;
}

/// Labels may hold blanks, hyphens and digits, so it looks for the longest known name in place of tokens.
class ContrastParser {
public:
    ContrastParser(const DesignMatrix& design, const std::string& text)
        : m_design(design)
        , m_names(contrastNames(design))
        , m_text(trimmed(composed(text)))
        , m_rest(lowerCase(m_text))
    {
    }

    Hypothesis parse()
    {
        std::vector<double> weights(m_design.columns.size());
        do {
            const double sign = takes("-") || takes("−") ? -1 : 1;
            if (sign > 0)
                takes("+");
            const double factor = sign * multiplier();
            std::ranges::transform(weights, m_design.weightsAt(cell()), weights.begin(),
                                   [factor](double sum, double weight) { return sum + factor * weight; });
            m_largest = std::max(m_largest, std::abs(factor));
        } while (!m_rest.empty());
        // Weights such as 0.1 + 0.2 - 0.3 must leave none of the mean.
        for (double& weight : weights)
            weight = std::abs(weight) < 1e-12 * m_largest ? 0 : weight;
        if (std::ranges::count(weights, 0) == std::ssize(weights))
            throw UsageError("The contrast {} is 0 whatever the data, in the model {}.", m_text,
                             m_design.formula.text());
        return {m_text, {weights}, {m_involved.begin(), m_involved.end()}, true};
    }

private:
    bool takes(std::string_view symbol)
    {
        if (!m_rest.starts_with(symbol))
            return false;
        m_rest = trimmed(m_rest.substr(symbol.size()));
        return true;
    }

    /// "2*" or "1/3*".
    double multiplier()
    {
        const std::size_t star = m_rest.find('*');
        const Names parts = split(m_rest.substr(0, star), "/");
        const double value
            = parseNumber(parts[0]).value_or(gap) / (parts.size() == 2 ? parseNumber(parts[1]).value_or(gap) : 1);
        if (star == std::string::npos || parts.size() > 2 || !std::isfinite(value))
            return 1;
        m_rest = trimmed(m_rest.substr(star + 1));
        return value;
    }

    std::vector<std::pair<int, int>> cell()
    {
        std::vector<std::pair<int, int>> levels;
        do {
            const ContrastName found = name();
            if (std::ranges::count(levels, found.predictor, &std::pair<int, int>::first) > 0)
                throw UsageError("The contrast {} joins two levels of {} with ':'.", m_text,
                                 m_design.predictors[found.predictor].name);
            if (found.predictor >= 0) {
                levels.emplace_back(found.predictor, found.level);
                m_involved.insert(found.predictor);
            }
        } while (takes(":"));
        return levels;
    }

    [[nodiscard]] bool comesNext(const ContrastName& name) const
    {
        if (!m_rest.starts_with(name.text))
            return false;
        const std::string after = trimmed(m_rest.substr(name.text.size()));
        return after.empty() || after.find_first_of("+-:") == 0 || after.starts_with("−");
    }

    ContrastName name()
    {
        std::vector<ContrastName> fitting;
        std::ranges::copy_if(m_names, std::back_inserter(fitting),
                             [this](const ContrastName& name) { return comesNext(name); });
        if (fitting.empty())
            refuse();
        std::ranges::stable_sort(fitting, std::greater(), [](const ContrastName& name) { return name.text.size(); });
        if (fitting.size() > 1 && fitting[1].text == fitting[0].text)
            throw UsageError("In the contrast {0}, '{1}' belongs to both {2} and {3}. Write {2}[{1}] or {3}[{1}].",
                             m_text, fitting[0].text, m_design.predictors[fitting[0].predictor].name,
                             m_design.predictors[fitting[1].predictor].name);
        takes(fitting[0].text);
        return fitting[0];
    }

    [[noreturn]] void refuse() const
    {
        Names known;
        for (const Predictor& each : m_design.predictors)
            known.push_back(each.isFactor() ? fmt::format("levels of {} ({})", each.name, listed(each.labels, 8))
                                            : "the slope " + each.name);
        known.emplace_back("mean");
        throw UsageError("The contrast {} is not understood{}. It can add and subtract: {}.", m_text,
                         m_rest.empty() ? " at its end" : fmt::format(" from '{}' on", m_rest), join(known, "; "));
    }

    const DesignMatrix& m_design;
    std::vector<ContrastName> m_names;
    std::string m_text;
    std::string m_rest;
    std::set<int> m_involved;
    double m_largest = 0;
};

/// None unless the text is one term of the model.
std::optional<ModelTerm> termNamed(const ModelFormula& model, const std::string& text)
{
    ModelFormula typed;
    try {
        typed = ModelFormula::parse(text);
    } catch (const UsageError& complaint) {
        throw UsageError("--test {} {}", text, complaint.what());
    }
    ModelTerm term;
    for (const ModelFormula::Column& column : typed.columns)
        term.push_back(model.find(column.name));
    std::ranges::sort(term);
    if (typed.terms.size() == 1 && std::ranges::count(model.terms, term) > 0)
        return term;
    return typed.terms.empty() || lowerCase(trimmed(text)) == "mean" ? std::optional(ModelTerm()) : std::nullopt;
}

} // namespace

Hypothesis hypothesisOfTerm(const DesignMatrix& design, const ModelTerm& term)
{
    return {design.formula.nameOf(term), design.weightsOfTerm(term), term};
}

Hypothesis parseTest(const DesignMatrix& design, const std::string& text)
{
    if (const auto term = termNamed(design.formula, text))
        return hypothesisOfTerm(design, *term);
    Names terms;
    for (const ModelTerm& term : design.formula.terms)
        terms.push_back(design.formula.nameOf(term));
    terms.emplace_back("mean");
    throw UsageError("--test {} is not a term of the model.{} Its terms are: {}.", text, suggestion(text, terms),
                     listed(terms));
}

Hypothesis parseContrast(const DesignMatrix& design, const std::string& text)
{
    return ContrastParser(design, text).parse();
}

} // namespace halocline
