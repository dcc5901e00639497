#pragma once

#include "compute/io/conventions/axis_hints.h"

#include <set>

namespace halocline {

/// Whether another program has taken a part of an axis since its halo and topology were stated.
bool wasCut(const Attributes& ofCoordinate, Index size);

/// The dimensions of a labelled file: roles, coordinates, staggering and topology, each with its reason.
class CfAxes {
public:
    explicit CfAxes(const LabelledFile& file);

    [[nodiscard]] std::vector<Dimension> dimensionsOf(const LabelledArray& array) const;
    [[nodiscard]] bool isCoordinate(const LabelledArray& array) const { return m_coordinates.contains(array.path); }

    /// Whether it holds the coordinates of a dimension that has another name.
    [[nodiscard]] bool lendsCoordinates(const LabelledArray& array) const { return m_lenders.contains(array.path); }

    [[nodiscard]] const Names& warnings() const { return m_warnings; }

private:
    /// Groups may reuse a dimension's name with another length.
    using Key = std::pair<std::string, Index>;

    Dimension describe(const std::string& path, Index size);
    const LabelledArray* coordinateOf(const std::string& path, Index size);
    [[nodiscard]] const LabelledArray* arrayNear(const std::string& user, const std::string& name) const;
    void readCoordinate(Dimension& dim, const LabelledArray& coordinate);
    [[nodiscard]] const LabelledArray* arrayAt(const std::string& path) const;
    /// The path of the first vector of this length whose name gives a role that fits, or nothing.
    [[nodiscard]] std::string firstVector(Index length, const std::function<bool(Role)>& fits) const;
    [[nodiscard]] Names namesOf(const LabelledArray& array) const;
    void guessRolesByPosition();

    const LabelledFile& m_file;
    AxisHints m_hints;
    Names m_warnings;
    std::map<std::string, const LabelledArray*> m_arrays;
    std::multimap<Index, std::pair<Role, std::string>> m_vectors; ///< Those named after a role, by length.
    std::map<Key, Dimension> m_dimensions;
    std::set<std::string> m_coordinates;
    std::set<std::string> m_lenders;
};

/// Gives an axis the units of its coordinate and, if they count from a date, its calendar.
void readTimeUnits(Dimension& dim, const Attributes& attributes, Names& warnings);

} // namespace halocline
