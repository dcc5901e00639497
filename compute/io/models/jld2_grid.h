#pragma once

#include "compute/field/dataset.h"
#include "compute/field/dimension.h"
#include "compute/io/formats/hdf5_record.h"

#include <array>

namespace halocline {

/// Where an Oceananigans field sits along one axis, as far as its file says.
struct Placement {
    std::optional<Location> location;
    bool reduced = false;
    std::optional<Range> indices; ///< From 0 at the first interior point.
    bool isVelocityComponent = false; ///< u along x, and so on: faces unless the file says otherwise.
};

/// The grid of a JLD2 file, in any of the forms that Oceananigans has written.
class Jld2Grid {
public:
    /// `name` is "grid", or "grid_2" where there are several.
    Jld2Grid(hid_t file, const std::string& name);

    [[nodiscard]] bool exists() const { return m_axes[0].cells > 0; }

    /// What a mean on this grid gets wrong without the user's help.
    [[nodiscard]] Names warnings() const;

    /// 1 in the solid cells of an immersed grid, if the file holds them in a known form.
    [[nodiscard]] const std::optional<Variable>& solidCells() const { return m_solid; }

    /// Gives a dataset on this grid its solid and its partial cells.
    void describeBoundary(Dataset& dataset) const;

    /// The dimension of a field that stores `stored` points along x, y or z. Decides whether those include halos.
    [[nodiscard]] Dimension dimension(Role role, Index stored, const Placement& placement) const;

private:
    struct Axis {
        Index cells = 0;
        Index halo = 0;
        bool extraFace = false;
        Dimension centres, faces; ///< Whole, with halos.
    };

    static Axis readAxis(const std::vector<Record>& forms, Role role, const std::string& topology);

    void readBoundary(const Record& boundary);

    std::array<Axis, 3> m_axes;
    std::optional<Variable> m_solid;
    std::optional<Variable> m_partialBottom;
    bool m_immersed = false;
};

/// The last part of a Julia type's name: "Face" for Oceananigans.Grids.Face.
std::string shortTypeName(const Record& type);

} // namespace halocline
