#pragma once

#include "compute/field/dataset.h"
#include "compute/field/dates.h"
#include "compute/field/indices.h"
#include "compute/formula/grid.h"

#include <map>

namespace halocline {

/// One entry of `--select`: `time=-1`, `z=2:10`, `z=@-25`, `time=@0:@24h`, `time=@2008-03-01` or `z=@-8,@-20`.
struct AxisChoice {
    struct Bound {
        double value = 0;
        bool isCoordinate = false;
        bool isDuration = false; ///< So the value is in seconds.
        std::optional<Moment> date; ///< In place of the value.
    };

    std::string axis;
    std::string part; ///< As typed.
    std::optional<Bound> from, to;
    std::vector<Bound> points; ///< Unless it is a range.

    [[nodiscard]] std::string text() const { return axis + "=" + part; }
};

/// Entries stand between commas, as the members of a list do. Throws a UsageError that continues the text.
std::vector<AxisChoice> parseAxisChoices(const std::string& text);

/// What `--select` keeps of each axis. Throws UsageError.
class Selection {
public:
    Selection() = default;
    Selection(const Dataset& dataset, const std::vector<AxisChoice>& choices);

    [[nodiscard]] Indices on(const Dimension& interior) const;
    [[nodiscard]] Region on(const Grid& grid) const;

    /// For an axis that is summed over, where a point that is listed twice would count twice.
    void requireDistinct(const Dimension& interior) const;

    /// Whether a single index was chosen, which removes the axis from results.
    [[nodiscard]] bool drops(const std::string& key) const;
    [[nodiscard]] bool lists(const std::string& key) const
    {
        return m_choices.contains(key) && m_choices.at(key).points.size() > 1;
    }

    /// Set where a chosen coordinate lies outside the axis, so that the nearest one may not be what was meant.
    [[nodiscard]] std::optional<std::string> warning(const Dimension& interior) const;

    /// Set where a range of indices could have been meant as coordinates.
    [[nodiscard]] std::optional<std::string> note(const Dimension& interior) const;

private:
    std::map<std::string, AxisChoice> m_choices;
};

} // namespace halocline
