#pragma once

#include "compute/core/text.h"

namespace halocline {

/// The columns that a term multiplies, as ascending places in its model. The mean is the term with none.
using ModelTerm = std::vector<int>;

/// A linear model as it is typed, such as "group * sex + age + factor(site)". It always has a mean.
struct ModelFormula {
    struct Column {
        std::string name;
        bool isFactor = false; ///< Even if it holds numbers.
    };

    std::vector<Column> columns;
    std::vector<ModelTerm> terms; ///< Without the mean. Main effects come first, and then ever higher interactions.

    /// Throws UsageError, whose message continues the text.
    static ModelFormula parse(const std::string& text);

    /// In any letter case; -1 if it is not in the model.
    [[nodiscard]] int find(const std::string& name) const;

    /// Adds a column's main effect, unless it is there. Returns its place.
    int add(const Column& column);

    /// Adds a term and all its parts.
    void add(const ModelTerm& term);

    /// Such as "group:sex".
    [[nodiscard]] std::string nameOf(const ModelTerm& term) const;

    /// Text that parses to this model.
    [[nodiscard]] std::string text() const;
};

/// A column's name as a model must have it: between backquotes if it holds any of + * : ( ).
std::string quotedColumn(const std::string& name);

} // namespace halocline
