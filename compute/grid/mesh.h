#pragma once

#include "compute/field/dataset.h"
#include "compute/field/values.h"

namespace halocline {

/// Faces, each of which lists the nodes at its corners.
struct Mesh {
    std::string name; ///< Of that list.
    Variable cornersOfFaces;
    Variable x, y; ///< Of the nodes.
    std::size_t faceDim = 0; ///< Of `cornersOfFaces`.
    double firstNumber = 0;

    [[nodiscard]] bool isOnSphere() const;
    [[nodiscard]] Index cornerCount() const { return cornersOfFaces.dims[1 - faceDim].size; }

    /// The node at each corner of each face, or -1.
    [[nodiscard]] Shape corners() const;
};

/// Those of UGRID and FVCOM.
std::vector<Mesh> meshesIn(const Dataset& dataset);

/// MPAS's, whose areas the model states.
std::optional<Mesh> voronoiMeshIn(const Dataset& dataset);

} // namespace halocline
