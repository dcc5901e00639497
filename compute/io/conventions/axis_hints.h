#pragma once

#include "compute/io/conventions/labelled.h"

#include <set>

namespace halocline {

/// What the other arrays of a file tell of dimensions that have no coordinates of their own.
class AxisHints {
public:
    explicit AxisHints(const LabelledFile& file);

    /// x or y, for a dimension of 2D longitudes and latitudes.
    [[nodiscard]] std::optional<Role> latticeRole(const std::string& dimension) const;

    [[nodiscard]] bool isMesh(const std::string& dimension) const { return m_meshes.contains(dimension); }

    /// A vector under another name that holds the dimension's coordinates, such as xh(ni) or lat(y). Else null.
    [[nodiscard]] const LabelledArray* lender(const std::string& dimension, std::optional<Role> role) const;

    /// The texts that name or date its indices. Else null.
    [[nodiscard]] const LabelledTexts* texts(const std::string& dimension, Role role) const;

private:
    void noteAngles(const LabelledArray& array);
    void noteMeshOf(const LabelledArray& array);

    const LabelledFile& m_file;
    std::set<std::string> m_named; ///< In a `coordinates` or `bounds` attribute.
    std::set<std::string> m_areas;
    std::set<std::string> m_meshes;
    std::map<std::string, Role> m_latticeRoles;
    std::map<std::string, std::set<Metric>> m_vectorAngles;
    std::multimap<std::string, const LabelledArray*> m_vectors;
};

std::string lastPart(const std::string& path);

} // namespace halocline
