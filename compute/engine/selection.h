#pragma once

#include "compute/field/dataset.h"
#include "compute/formula/grid.h"

#include <map>

namespace halocline {

/// The `AXIS=PART` entries of some texts. They stand between commas, as the members of a list do. Throws UsageError.
std::vector<std::pair<std::string, std::string>> selectionEntries(const Names& texts);

/// What `--select` keeps of each axis. Throws UsageError.
class Selection {
public:
    Selection() = default;

    /// Each text holds one or more of `time=-1`, `z=2:10`, `z=@-25`, `time=@0:@60` and `z=@-8,@-20`.
    Selection(const Dataset& dataset, const Names& texts);

    /// For a list, from its first member to its last.
    [[nodiscard]] Range on(const Dimension& interior) const;
    [[nodiscard]] Box on(const Grid& grid) const;

    /// Whether a single index was chosen, which removes the axis from results.
    [[nodiscard]] bool drops(const std::string& key) const;

    [[nodiscard]] bool lists(const std::string& key) const
    {
        return m_choices.contains(key) && m_choices.at(key).points.size() > 1;
    }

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
        std::vector<Bound> points; ///< Unless it is a range.
    };

    static std::optional<Bound> parseBound(const std::string& bound, const std::string& text);
    static Choice parseChoice(const std::string& part, const std::string& text);
    static Index indexOf(Bound point, const Choice& choice, const Dimension& dim);
    static Range between(const Choice& choice, const Dimension& dim);

    std::map<std::string, Choice> m_choices;
};

} // namespace halocline
