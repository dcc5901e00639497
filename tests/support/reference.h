#pragma once

#include "compute/core/random.h"
#include "compute/field/dataset.h"

#include <array>

namespace halocline::test {

/// Plain serial arithmetic on whole staggered arrays, written from the manual. It shares no code with the engine.
namespace reference {

using Real = long double;
using Point = std::array<Index, 4>; ///< time, z, y, x
using Axes = std::array<bool, 4>;

struct Axis {
    std::vector<double> faces; ///< One more than there are cells.
    bool periodic = false;

    [[nodiscard]] Index cells() const { return std::ssize(faces) - 1; }
    [[nodiscard]] Index size(bool onFaces) const { return cells() + (onFaces && !periodic ? 1 : 0); }
    [[nodiscard]] double node(Index i, bool onFaces) const
    {
        return onFaces ? faces[i] : (faces[i] + faces[i + 1]) / 2;
    }
    [[nodiscard]] Real width(Index i, bool onFaces) const;
};

using Mesh = std::array<Axis, 4>;

struct Field {
    const Mesh* mesh = nullptr;
    Axes onFaces{};
    std::vector<Real> values;

    [[nodiscard]] Shape shape() const;
    [[nodiscard]] Real at(const Point& point) const;
};

Field sampled(const Mesh& mesh, Axes onFaces, const std::function<Real(const Point&)>& value);
Field moved(Field field, Axes onFaces);
Field derivative(const Field& field, std::size_t axis);

/// At the location of `a`.
Field combined(const Field& a, const Field& b, const std::function<Real(Real, Real)>& operation);

/// Cell volumes over the averaged spatial axes.
Field cellSizes(const Field& like, Axes over);

/// Calls `reduce` with the valid values and weights of each cell.
using Reducer = std::function<Real(const std::vector<Real>& values, const std::vector<Real>& weights)>;
std::vector<Real> reduced(const Field& field, const Field& weights, Axes over, const Reducer& reduce);

Real weightedMean(const std::vector<Real>& values, const std::vector<Real>& weights);
std::vector<double> mean(const Field& field, const Field& weights, Axes over);

/// The field less its mean over the points where `companion` is valid too.
Field prime(const Field& field, const Field& companion, const Field& weights, Axes over);

} // namespace reference

/// Odd sizes; each spatial axis may be periodic, and may be stretched.
reference::Mesh randomMesh(Random& random, Index longestRow = 9);

struct Storage {
    std::array<Halo, 4> halos{};
    bool single = false;
    bool columnMajor = false;
    bool streamed = false; ///< Read in slabs like a file, rather than used in place.
};

Storage randomStorage(Random& random);

/// Noise about `offset`, already rounded as `storage` will round it.
reference::Field randomField(const reference::Mesh& mesh, reference::Axes onFaces, Random& random,
                             const Storage& storage, double offset, double gapShare);

/// The field as a file would hold it, with NaN in its halos.
Variable stored(const std::string& name, const reference::Field& field, const Storage& storage);

/// As `--over` takes them.
std::string axisList(reference::Axes axes);

} // namespace halocline::test
