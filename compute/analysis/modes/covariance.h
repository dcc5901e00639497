#pragma once

#include "compute/device/device.h"
#include "compute/engine/merges.h"

#include <Eigen/Core>

namespace halocline {

/// The leading eigenpairs of a matrix's transpose times itself.
struct Eigenpairs {
    Eigen::VectorXd values; ///< Descending. Those after the vectors' own are only lower bounds.
    Eigen::MatrixXd vectors;
    double trace = 0;
    bool roundingMatters = false; ///< That of a Gram matrix, to the smallest value that has a vector.
};

/// The transpose of a tall matrix times itself, gathered slab by slab. A slab is taken as a Gram matrix if the modes
/// that are wanted stand well above that matrix's rounding. Until then it is taken as the triangle of its QR factors.
class Covariance {
public:
    Covariance(Index width, Index modes, Factoring coarsest);

    void add(Device& device, const MatrixTask& task, Job& job);
    void add(const Covariance& other);
    void scaleColumns(const Eigen::VectorXd& scales);
    Merge overTeam();

    /// Of the rows that had no gap.
    [[nodiscard]] double weight() const { return m_weight; }
    [[nodiscard]] Eigenpairs leading() const { return search(m_width); }

private:
    void addTriangle(const Eigen::MatrixXd& triangle);
    void addGram(const Eigen::MatrixXd& gram);

    /// Stops at a basis of `largest` vectors, whose values are still lower bounds.
    [[nodiscard]] Eigenpairs search(Index largest) const;

    Index m_width;
    Index m_modes;
    Factoring m_coarsest;
    std::optional<Factoring> m_proven; ///< The Gram matrix that an earlier slab has shown to serve.
    double m_leastValue = 0; ///< Below this, the rounding of `m_gram` matters.
    double m_weight = 0;
    Eigen::MatrixXd m_gram; ///< Each is empty until it has a slab.
    Eigen::MatrixXd m_triangle;
};

} // namespace halocline
