#pragma once

#include "compute/field/dataset.h"
#include "compute/formula/grid.h"

#include <map>

namespace halocline {

/// What `--select` keeps of each axis. Throws UsageError.
class Selection {
public:
    Selection() = default;

    /// Each text holds one or more of `time=-1`, `z=2:10`, `z=@-25` and `time=@0:@60`, between commas.
    Selection(const Dataset& dataset, const Names& texts);

    [[nodiscard]] Range on(const Dimension& interior) const;
    [[nodiscard]] Box on(const Grid& grid) const;

    /// Whether a single index was chosen, which removes the axis from results.
    [[nodiscard]] bool drops(const std::string& key) const;

    /// Set where a chosen coordinate lies outside the axis, so that the nearest one may not be what was meant.
    [[nodiscard]] std::optional<std::string> warning(const Dimension& interior) const;

private:
    struct Bound {
        double value = 0;
        bool isCoordinate = false;
    };

    struct Choice {
        std::string text;
        std::optional<Bound> from, to;
        bool single = false;
    };

    static std::optional<Bound> parseBound(const std::string& bound, const std::string& text);
    static Range single(const Choice& choice, const Dimension& dim);
    static Range between(const Choice& choice, const Dimension& dim);

    std::map<std::string, Choice> m_choices;
};

} // namespace halocline
