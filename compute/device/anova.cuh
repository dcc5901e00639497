// One voxel's analysis of variance, from the sums of its groups. The CPU includes this same text.
#ifndef ANOVA_FUNCTION
#define ANOVA_FUNCTION __device__ __forceinline__
#endif

enum AnovaOutput { AnovaF, AnovaDf1, AnovaDf2, AnovaEta2, AnovaMean, AnovaCount, anovaOutputs };

/// A weighted mean, and the weighted squares about it, updated as Welford does.
struct Spread {
    double weight = 0, mean = 0, squares = 0;

    ANOVA_FUNCTION void add(double addedWeight, double value)
    {
        const double distance = value - mean, share = addedWeight / (weight + addedWeight);
        squares += distance * distance * weight * share;
        mean += distance * share;
        weight += addedWeight;
    }
};

template <bool welch>
struct Anova {
    double reference = 0, groups = 0, within = 0;
    double effect = 0,
           fitted = 0; ///< With covariates: the squares along the contrasts, and along those and the covariates.
    Spread means, precisions;
    double inverses[3] = {0, 0, 0}; ///< Σ uᵏ / (n − 1), where u is a group's precision.

    /// `sum` and `squares` are of the group's values less `first`, one of them, so that a large offset costs no digits.
    ANOVA_FUNCTION void add(double count, double first, double sum, double squares)
    {
        if (count == 0)
            return;
        reference = groups++ == 0 ? first : reference;
        const double offset = sum / count, mean = (first - reference) + offset;
        const double spread = squares - sum * offset < 0 ? 0 : squares - sum * offset;
        within += spread;
        means.add(count, mean);
        if constexpr (welch) {
            const double precision = spread > 0 ? count * (count - 1) / spread : gap;
            precisions.add(precision, mean);
            inverses[0] += 1 / (count - 1);
            inverses[1] += precision / (count - 1);
            inverses[2] += precision * precision / (count - 1);
        }
    }

    /// Writes the outputs, `stride` apart. A constant voxel, or one with too few samples, has no F.
    ANOVA_FUNCTION void finish(double covariates, double* out, long long stride) const
    {
        const double total = means.squares + within, df1 = groups - 1;
        const double between = covariates > 0 ? effect : means.squares;
        const double residual = covariates == 0 ? within : total - fitted > 1e-14 * total ? total - fitted : 0;
        double df2 = means.weight - groups - covariates;
        double f = df1 > 0 && df2 > 0 && between + residual > 1e-13 * total ? between * df2 / (df1 * residual) : gap;
        if constexpr (welch) {
            const double lack = inverses[0] - (2 * inverses[1] - inverses[2] / precisions.weight) / precisions.weight;
            df2 = (groups * groups - 1) / (3 * lack);
            f = f == f ? precisions.squares / df1 / (1 + 2 * (groups - 2) * lack / (groups * groups - 1)) : f;
        }
        out[AnovaF * stride] = f;
        out[AnovaDf1 * stride] = f == f ? df1 : f;
        out[AnovaDf2 * stride] = f == f ? df2 : f;
        out[AnovaEta2 * stride] = f == f ? between / (between + residual) : f;
        out[AnovaMean * stride] = groups > 0 ? reference + means.mean : gap;
        out[AnovaCount * stride] = means.weight;
    }
};
