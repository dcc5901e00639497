#include "compute/statistics/distributions.h"

#include <boost/math/special_functions/beta.hpp>

#include <cmath>

namespace halocline {

double upperTail(double f, double df1, double df2)
{
    using namespace boost::math::policies;
    constexpr policy<promote_double<false>> inDouble;
    if (!(f >= 0 && df1 > 0 && df2 > 0) || std::isinf(f))
        return std::isinf(f) ? 0 : gap;
    if (df1 == 2)
        return std::exp(-df2 / 2 * std::log1p(2 * f / df2));
    // Whichever argument is the smaller keeps its digits.
    const double total = df2 + df1 * f;
    return df1 * f > df2 ? boost::math::ibeta(df2 / 2, df1 / 2, df2 / total, inDouble)
                         : boost::math::ibetac(df1 / 2, df2 / 2, df1 * f / total, inDouble);
}

double minusLog10Tail(double f, double df1, double df2)
{
    const double p = upperTail(f, df1, df2);
    if (!(p < 1e-280) || std::isinf(f))
        return 0 - std::log10(p);
    // I(x; a, b) = x^a (1 − x)^b / (a B(a, b)) · ₂F₁(a + b, 1; a + 1; x), in logarithms.
    const double a = df2 / 2;
    const double b = df1 / 2;
    const double x = df2 / (df2 + df1 * f);
    double series = 1;
    double term = 1;
    for (int n = 0; term > 1e-17 * series; ++n) {
        term *= (a + b + n) / (a + 1 + n) * x;
        series += term;
    }
    const double logBeta = boost::math::lgamma(a) + boost::math::lgamma(b) - boost::math::lgamma(a + b);
    return -(a * std::log(x) + b * std::log1p(-x) - std::log(a) - logBeta + std::log(series)) / std::log(10.0);
}

} // namespace halocline
