#include "compute/analysis/modes/covariance.h"

#include "compute/core/random.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

namespace halocline {
namespace {

using Eigen::MatrixXd;

/// The least share of the trace that a mode may have. A Gram matrix is rounded by about 10⁻¹⁶ of its trace, which
/// leaves such a mode right to 10⁻⁹. In float32 it is rounded by 10⁻⁹ over many rows, which leaves 10⁻⁶.
double leastShareIn(Factoring gram)
{
    return gram == Factoring::SingleGram ? 1e-3 : 1e-7;
}

/// With fewer rows, float32 saves no time that matters, and its errors have less room to cancel.
constexpr Index fewestSingleRows = 8192;

MatrixXd upperFactor(const MatrixXd& top, const MatrixXd& bottom)
{
    MatrixXd stack(top.rows() + bottom.rows(), bottom.cols());
    stack.bottomRows(bottom.rows()) = bottom;
    if (top.size() > 0)
        stack.topRows(top.rows()) = top;
    return Eigen::HouseholderQR<MatrixXd>(stack).matrixQR().topRows(bottom.cols()).triangularView<Eigen::Upper>();
}

/// The eigenpairs of G + RᵀR. The singular values of R are found without squaring it, as the eigenvalues of a matrix
/// with R and Rᵀ off its diagonal.
Eigenpairs allPairs(const MatrixXd& gram, const MatrixXd& factor)
{
    Eigen::SelfAdjointEigenSolver<MatrixXd> solver;
    MatrixXd root;
    if (gram.size() > 0) {
        solver.compute(gram);
        if (factor.size() == 0)
            return {solver.eigenvalues().reverse().cwiseMax(0), solver.eigenvectors().rowwise().reverse()};
        root = solver.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal() * solver.eigenvectors().transpose();
    }
    const Index size = factor.cols();
    MatrixXd both = MatrixXd::Zero(2 * size, 2 * size);
    both.bottomLeftCorner(size, size) = upperFactor(root, factor);
    solver.compute(both);
    return {solver.eigenvalues().tail(size).reverse().cwiseAbs2(),
            solver.eigenvectors().topRightCorner(size, size).rowwise().reverse().colwise().normalized()};
}

/// A block Krylov space of G + RᵀR. Its blocks are as wide as the modes are many, so that equal eigenvalues are found
/// too.
class KrylovSpace {
public:
    KrylovSpace(const MatrixXd& gram, const MatrixXd& triangle, Index width, Index block)
        : m_gram(gram)
        , m_triangle(triangle)
        , m_basis(width, 0)
        , m_byGram(gram.rows(), 0)
        , m_byTriangle(triangle.rows(), 0)
        , m_next(width, block)
    {
        Random random(0);
        std::generate_n(m_next.data(), m_next.size(), [&] { return random.uniform() - 0.5; });
    }

    [[nodiscard]] Index size() const { return m_basis.cols(); }

    void grow()
    {
        // Once is not enough where the block lies almost within the basis.
        for (int round = 0; round < 3; ++round)
            m_next = Eigen::HouseholderQR<MatrixXd>(outside(m_next)).householderQ()
                     * MatrixXd::Identity(m_next.rows(), m_next.cols());
        append(m_basis, m_next);
        if (m_gram.size() > 0)
            append(m_byGram, m_gram * m_next);
        if (m_triangle.size() > 0)
            append(m_byTriangle, m_triangle * m_next);
        m_next = imageOf(MatrixXd::Identity(size(), size()).rightCols(m_next.cols()));
    }

    /// The best pairs within it. Sets `hasConverged`.
    Eigenpairs pairs(Index count, bool& hasConverged) const
    {
        Eigenpairs found
            = allPairs(m_gram.size() > 0 ? MatrixXd(m_basis.transpose() * m_byGram) : MatrixXd(), m_byTriangle);
        const Eigen::ArrayXd values = found.values.head(count);
        const Eigen::ArrayXd errors = outside(imageOf(found.vectors.leftCols(count))).colwise().norm();
        const Eigen::ArrayXd rounding = 1e-14 * ((values * values[0]).sqrt() + m_gram.trace() + 1e-14 * values[0]);
        hasConverged = (errors <= 1e-12 * values + rounding).all();
        found.vectors = m_basis * found.vectors.leftCols(count);
        return found;
    }

private:
    static void append(MatrixXd& matrix, const MatrixXd& columns)
    {
        matrix.conservativeResize(Eigen::NoChange, matrix.cols() + columns.cols());
        matrix.rightCols(columns.cols()) = columns;
    }

    [[nodiscard]] MatrixXd outside(const MatrixXd& vectors) const
    {
        return vectors - m_basis * (m_basis.transpose() * vectors);
    }

    /// Of combinations of the basis.
    [[nodiscard]] MatrixXd imageOf(const MatrixXd& combinations) const
    {
        MatrixXd image = MatrixXd::Zero(m_basis.rows(), combinations.cols());
        if (m_gram.size() > 0)
            image += m_byGram * combinations;
        if (m_triangle.size() > 0)
            image += m_triangle.transpose() * (m_byTriangle * combinations);
        return image;
    }

    const MatrixXd& m_gram;
    const MatrixXd& m_triangle;
    MatrixXd m_basis;
    MatrixXd m_byGram;
    MatrixXd m_byTriangle;
    MatrixXd m_next;
};

} // namespace

Covariance::Covariance(Index width, Index modes, Factoring coarsest)
    : m_width(width)
    , m_modes(modes)
    , m_coarsest(coarsest)
{
}

void Covariance::addTriangle(const MatrixXd& triangle)
{
    if (triangle.size() > 0)
        m_triangle = m_triangle.size() == 0 ? triangle : upperFactor(m_triangle, triangle);
}

void Covariance::addGram(const MatrixXd& gram)
{
    if (gram.size() > 0)
        m_gram = m_gram.size() == 0 ? gram : m_gram + gram;
}

void Covariance::add(Device& device, const MatrixTask& task, Job& job)
{
    for (const Factoring how : {Factoring::SingleGram, Factoring::Gram, Factoring::Triangle}) {
        if (how < m_proven.value_or(m_coarsest) || (how == Factoring::SingleGram && task.rows() < fewestSingleRows))
            continue;
        const MatrixFactor factor = device.factor(task, how, job);
        Covariance slab(m_width, m_modes, how);
        slab.m_weight = factor.weight;
        (how == Factoring::Triangle ? slab.m_triangle : slab.m_gram)
            = Eigen::Map<const MatrixXd>(factor.square.data(), m_width, m_width);
        const double trace = slab.m_gram.trace();
        // Squares near the ends of float32's range are lost.
        if (how == Factoring::SingleGram && factor.weight > 0
            && !(trace > 1e-25 * static_cast<double>(task.rows() * m_width) && trace < HUGE_VAL))
            continue;
        slab.m_leastValue = leastShareIn(how) * trace;
        // Other slabs may be less even, so the first must pass by a margin.
        if (trace > 0 && !m_proven && 3 * slab.m_leastValue > slab.search(3 * m_modes).values[m_modes - 1])
            continue;
        m_proven = trace > 0 ? m_proven.value_or(how) : m_proven;
        return add(slab);
    }
}

void Covariance::add(const Covariance& other)
{
    m_weight += other.m_weight;
    m_leastValue += other.m_leastValue;
    addGram(other.m_gram);
    addTriangle(other.m_triangle);
}

void Covariance::scaleColumns(const Eigen::VectorXd& scales)
{
    if (const double before = m_gram.trace(); before > 0) {
        m_gram = scales.asDiagonal() * m_gram * scales.asDiagonal();
        m_leastValue *= m_gram.trace() / before;
    }
    if (m_triangle.size() > 0)
        m_triangle *= scales.asDiagonal();
}

Merge Covariance::overTeam()
{
    const auto takeOwn = [this] {
        Values own{std::exchange(m_weight, 0), std::exchange(m_leastValue, 0), static_cast<double>(m_gram.size())};
        for (MatrixXd* part : {&m_gram, &m_triangle}) {
            own.insert(own.end(), part->data(), part->data() + part->size());
            *part = {};
        }
        return own;
    };
    return byAdding(takeOwn, [this](const Values& other) {
        const auto inGram = static_cast<Index>(other[2]);
        const auto square = [&](Index start, Index size) -> MatrixXd {
            return Eigen::Map<const MatrixXd>(other.data() + start, m_width, size / m_width);
        };
        m_weight += other[0];
        m_leastValue += other[1];
        addGram(square(3, inGram));
        addTriangle(square(3 + inGram, std::ssize(other) - 3 - inGram));
    });
}

Eigenpairs Covariance::search(Index largest) const
{
    const double trace = m_gram.trace() + m_triangle.squaredNorm();
    if (!(trace > 0) || std::isinf(trace))
        return {.values = Eigen::VectorXd::Zero(m_modes), .trace = trace};
    const Index block = m_modes + 2;
    KrylovSpace space(m_gram, m_triangle, m_width, block);
    Eigenpairs found;
    bool isDone = false;
    for (Index next = 3 * block; !isDone && 2 * next <= m_width; next += next / 2) {
        while (space.size() < next)
            space.grow();
        found = space.pairs(m_modes, isDone);
        isDone = isDone || next >= largest;
    }
    found = isDone ? found : allPairs(m_gram, m_triangle);
    found.vectors = found.vectors.leftCols(m_modes).eval();
    found.trace = trace;
    found.roundingMatters = found.values[m_modes - 1] < m_leastValue;
    return found;
}

} // namespace halocline
