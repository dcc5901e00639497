#include "compute/statistics/model_formula.h"

#include "compute/core/error.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr std::string_view modelSymbols = "+*:()`~";
constexpr std::size_t mostTerms = 1000;
constexpr std::size_t highestInteraction = 6;
constexpr int deepestBrackets = 20;

using Terms = std::vector<ModelTerm>;

void addTerm(Terms& terms, const ModelTerm& term)
{
    if (std::ranges::count(terms, term) == 0)
        terms.push_back(term);
    if (terms.size() > mostTerms || term.size() > highestInteraction)
        throw UsageError("is too large: the limits are {} terms, and {} columns in one.", mostTerms,
                         highestInteraction);
}

Terms together(Terms terms, const Terms& others)
{
    for (const ModelTerm& term : others)
        addTerm(terms, term);
    return terms;
}

Terms crossed(const Terms& left, const Terms& right)
{
    Terms terms;
    for (const ModelTerm& a : left) {
        for (const ModelTerm& b : right) {
            ModelTerm both;
            std::ranges::set_union(a, b, std::back_inserter(both));
            addTerm(terms, both);
        }
    }
    return terms;
}

/// The terms that lack one of this one's columns.
Terms partsOf(const ModelTerm& term)
{
    Terms parts;
    for (const int column : term.size() > 1 ? term : ModelTerm())
        std::erase(parts.emplace_back(term), column);
    return parts;
}

int placeOfColumn(ModelFormula& model, const ModelFormula::Column& column)
{
    if (model.find(column.name) < 0)
        model.columns.push_back(column);
    const int place = model.find(column.name);
    model.columns[place].isFactor |= column.isFactor;
    return place;
}

/// `:` binds most tightly, then `*`, then `+`.
class ModelParser {
public:
    explicit ModelParser(std::string text)
        : m_text(std::move(text))
    {
    }

    ModelFormula parse()
    {
        takes('~');
        m_model.terms = sum(0);
        if (!rest().empty())
            throw UsageError("is not understood from '{}' on. Join columns with +, : and *.", rest());
        std::erase(m_model.terms, ModelTerm());
        std::ranges::stable_sort(m_model.terms, {}, &ModelTerm::size);
        return m_model;
    }

private:
    [[nodiscard]] std::string rest() const { return trimmed(std::string_view(m_text).substr(m_next)); }

    bool takes(char symbol)
    {
        const std::size_t place = m_text.find_first_not_of(" \t", m_next);
        if (place == std::string::npos || m_text[place] != symbol)
            return false;
        m_next = place + 1;
        return true;
    }

    void close(char symbol)
    {
        if (!takes(symbol))
            throw UsageError("lacks a closing {}.", symbol);
    }

    Terms sum(int depth)
    {
        Terms terms = factorial(depth);
        while (takes('+'))
            terms = together(terms, factorial(depth));
        return terms;
    }

    Terms factorial(int depth)
    {
        Terms terms = interaction(depth);
        while (takes('*')) {
            const Terms others = interaction(depth);
            terms = together(together(terms, others), crossed(terms, others));
        }
        return terms;
    }

    Terms interaction(int depth)
    {
        Terms terms = single(depth);
        while (takes(':'))
            terms = crossed(terms, single(depth));
        return terms;
    }

    Terms single(int depth)
    {
        if (depth > deepestBrackets)
            throw UsageError("has more than {} brackets inside each other.", deepestBrackets);
        if (takes('(')) {
            Terms terms = sum(depth + 1);
            close(')');
            return terms;
        }
        const bool isQuoted = rest().starts_with('`');
        ModelFormula::Column column{name()};
        if (!isQuoted && column.name == "1")
            return {ModelTerm()};
        if (!isQuoted && (column.name == "0" || column.name.ends_with("- 1") || column.name == "-1"))
            throw UsageError("leaves out the mean, which every model has. For a model without one, give --design.");
        if (takes('(')) {
            if (column.name != "factor" && column.name != "C")
                throw UsageError("calls {}(), and the only function is factor(). Write a name that holds brackets "
                                 "between backquotes.",
                                 column.name);
            column = {name(), true};
            close(')');
        }
        return {{placeOfColumn(m_model, column)}};
    }

    std::string name()
    {
        const bool isQuoted = takes('`');
        const std::size_t end = std::min(m_text.find_first_of(isQuoted ? "`" : modelSymbols, m_next), m_text.size());
        const std::string found = trimmed(m_text.substr(m_next, end - m_next));
        m_next = end;
        if (isQuoted)
            close('`');
        if (found.empty())
            throw UsageError("lacks the name of a column {}.", rest().empty() ? "at its end" : "before " + rest());
        return found;
    }

    std::string m_text;
    std::size_t m_next = 0;
    ModelFormula m_model;
};

} // namespace

ModelFormula ModelFormula::parse(const std::string& text)
{
    return ModelParser(composed(text)).parse();
}

int ModelFormula::find(const std::string& name) const
{
    const auto found
        = std::ranges::find(columns, lowerCase(name), [](const Column& column) { return lowerCase(column.name); });
    return found == columns.end() ? -1 : static_cast<int>(found - columns.begin());
}

int ModelFormula::add(const Column& column)
{
    const int place = placeOfColumn(*this, column);
    add(ModelTerm{place});
    return place;
}

void ModelFormula::add(const ModelTerm& term)
{
    for (const ModelTerm& part : partsOf(term))
        add(part);
    addTerm(terms, term);
    std::ranges::stable_sort(terms, {}, &ModelTerm::size);
}

std::string ModelFormula::nameOf(const ModelTerm& term) const
{
    Names names;
    for (const int column : term)
        names.push_back(quotedColumn(columns[column].name));
    return term.empty() ? "mean" : join(names, ":");
}

std::string ModelFormula::text() const
{
    Names parts;
    for (const ModelTerm& term : terms)
        parts.push_back(term.size() == 1 && columns[term[0]].isFactor ? "factor(" + nameOf(term) + ")" : nameOf(term));
    return parts.empty() ? "1" : join(parts, " + ");
}

std::string quotedColumn(const std::string& name)
{
    const bool isPlain = name.find_first_of(modelSymbols) == std::string::npos && !parseNumber(name);
    return isPlain ? name : "`" + name + "`";
}

} // namespace halocline
