#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace halocline {

/// A smooth function on −1 to 1, as the polynomial through its values at 12 Chebyshev nodes.
class PolynomialPiece {
public:
    template <class Function>
    explicit PolynomialPiece(Function function)
    {
        static const Series nodes = chebyshevNodes();
        Series series{};
        for (int node = 0; node < terms; ++node)
            series[node] = function(nodes[node]);
        interpolate(nodes, series);
        for (std::size_t pair = 0; pair < m_pairs.size(); ++pair)
            m_pairs[pair] = Two{series[2 * pair], series[2 * pair + 1]};
    }

    /// The even and the odd powers are summed side by side, in short chains.
    [[nodiscard]] double operator()(double x) const
    {
        const auto& [a, b, c, d, e, f] = m_pairs;
        const double square = x * x;
        const double fourth = square * square;
        const Two sums = (a + b * square) + ((c + d * square) + (e + f * square) * fourth) * fourth;
        return sums[0] + sums[1] * x;
    }

private:
    static constexpr int terms = 12;
    using Series = std::array<double, terms>;
    using Two [[gnu::vector_size(16)]] = double;

    static Series chebyshevNodes()
    {
        Series nodes{};
        for (int node = 0; node < terms; ++node)
            nodes[node] = std::cos(std::numbers::pi * (node + 0.5) / terms);
        return nodes;
    }

    /// Turns values at the nodes into the coefficients of the powers, as Björck and Pereyra do.
    static void interpolate(const Series& nodes, Series& series)
    {
        for (int order = 1; order < terms; ++order)
            for (int i = terms - 1; i >= order; --i)
                series[i] = (series[i] - series[i - 1]) / (nodes[i] - nodes[i - order]);
        for (int order = terms - 2; order >= 0; --order)
            for (int i = order; i < terms - 1; ++i)
                series[i] -= nodes[order] * series[i + 1];
    }

    std::array<Two, terms / 2> m_pairs{};
};

} // namespace halocline
