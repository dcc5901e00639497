// How strongly a shuffled voxel speaks against the null hypothesis. The CPU includes this same text.
// Evidence has the sign of the contrast. At a complete voxel it is the root of effect over residual. The others have
// degrees of freedom of their own, so theirs is the root of −ln p.

/// By Stirling's series, since the C library's is not safe on several threads.
ANOVA_FUNCTION double logGamma(double x)
{
    double skipped = 1;
    for (; x < 12; x += 1)
        skipped *= x;
    const double u = 1 / (x * x);
    const double series = (1.0 / 12 - u * (1.0 / 360 - u * (1.0 / 1260 - u * (1.0 / 1680 - u / 1188)))) / x;
    return (x - 0.5) * log(x) - x + 0.91893853320467274 + series - log(skipped);
}

/// The continued fraction of the incomplete beta function (DLMF 8.17.22), by the recurrence of its convergents.
ANOVA_FUNCTION double betaFraction(double a, double b, double x)
{
    double value = 1, earlierTop = 0, earlierBottom = 1;
    for (int m = 0; m < 2000; ++m) {
        const double odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
        const double even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2));
        const double top = value + odd * earlierTop, bottom = 1 + odd * earlierBottom;
        const double scale = 1 / (bottom + even);
        const double next = (top + even * value) * scale;
        earlierTop = top * scale;
        earlierBottom = bottom * scale;
        if (fabs(next - value) <= 1e-15 * fabs(next))
            return next;
        value = next;
    }
    return value;
}

/// −ln p of F = ratio · df2 / df1.
ANOVA_FUNCTION double surpriseOf(double ratio, double df1, double df2)
{
    if (!(ratio > 0 && df1 > 0 && df2 > 0))
        return 0;
    if (ratio == infinity)
        return ratio;
    const double a = df2 / 2, b = df1 / 2, x = 1 / (1 + ratio);
    const double front = b * log(ratio) - (a + b) * log1p(ratio) + logGamma(a + b) - logGamma(a) - logGamma(b);
    if (x < (a + 1) / (a + b + 2))
        return -front - log(betaFraction(a, b, x) / a);
    return -log1p(-exp(front) * betaFraction(b, a, ratio * x) / b);
}

/// What every voxel of one shuffle shares.
struct Refit {
    ModelRows model; ///< For Welch's test, a row for each group, which holds its samples' signs.
    double leverage; ///< The largest sum of squares that the rows have at one sample.
    double slack; ///< −ln p never passes df1 · F / 2 by more than this.
};

ANOVA_FUNCTION double completeEvidence(const Refit& refit, Spaced products, double bar)
{
    const VoxelFit fit = completeFit(refit.model, products);
    if (bar > 0 && fit.effect < 0.999 * bar * bar * fit.residual && fit.residual > 1e-9)
        return 0;
    return copysign(sqrt(fit.ratio()), fit.along);
}

/// Gaps shrink no direction of the rows by more than their leverages, which bounds what the rows can explain.
ANOVA_FUNCTION double evidenceWithGaps(const Refit& refit, Spaced column, Spaced products, Spaced scratch, double bar)
{
    const ModelRows& model = refit.model;
    const double count = column[model.samples + ExtraCount];
    const double explained = 1 - completeFit(model, products).residual;
    const double left = 1 - (model.samples - count) * refit.leverage - explained;
    if (bar > 0 && left > 0 && count / 2 * explained < (bar * bar - refit.slack) * left)
        return 0;
    const VoxelFit fit = fitWithGaps(model, column, products, scratch);
    if (bar > 0 && fit.df2 / 2 * fit.ratio() + refit.slack < bar * bar)
        return 0;
    return copysign(sqrt(surpriseOf(fit.ratio(), fit.df1, fit.df2)), fit.along);
}

/// The groups' weighted squares about 0 are at least those about their mean, which are at least df1 · F.
ANOVA_FUNCTION double welchEvidence(const Refit& refit, Spaced column, Spaced sums, double bar)
{
    const Spaced groups = column.from(refit.model.samples + columnExtras);
    double most = 0;
    for (int group = 0; group < refit.model.count; ++group) {
        const double count = groups[2 * group], square = sums[group] * sums[group];
        most += count > 0 ? (count - 1) * square / fabs(count * groups[2 * group + 1] - square) : 0;
    }
    if (bar > 0 && most / 2 + refit.slack < bar * bar)
        return 0;
    Anova<true> anova;
    for (int group = 0; group < refit.model.count; ++group)
        anova.add(groups[2 * group], 0, sums[group], groups[2 * group + 1]);
    double found[anovaOutputs];
    anova.finish(0, found);
    return sqrt(surpriseOf(found[AnovaF] * found[AnovaDf1] / found[AnovaDf2], found[AnovaDf1], found[AnovaDf2]));
}

/// It may give 0 in place of evidence whose size is below `bar`. A voxel that has no test gives a gap.
template <int kind>
ANOVA_FUNCTION double evidenceOf(const Refit& refit, Spaced column, Spaced products, Spaced scratch, double bar)
{
    if (!(column[refit.model.samples + ExtraLength] > 0))
        return gap;
    if constexpr (kind == FitComplete)
        return completeEvidence(refit, products, bar);
    else if constexpr (kind == FitWithGaps)
        return evidenceWithGaps(refit, column, products, scratch, bar);
    else
        return welchEvidence(refit, column, products, bar);
}
