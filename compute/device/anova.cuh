// One voxel's analysis of variance, from the sums of its groups. The CPU includes this same text.
#ifndef ANOVA_FUNCTION
#define ANOVA_FUNCTION __device__ __forceinline__
#endif

/// AnovaHasZero is 1 where a sample is exactly 0, and otherwise 0.
enum AnovaOutput { AnovaF, AnovaDf1, AnovaDf2, AnovaEta2, AnovaMean, AnovaCount, AnovaHasZero, anovaOutputs };

/// A weighted mean, and the weighted squares about it, updated as Welford does.
template <class Number>
struct Spread {
    Number weight{}, mean{}, squares{};

    ANOVA_FUNCTION void add(Number addedWeight, Number value)
    {
        const Number distance = addedWeight == 0 ? 0 : value - mean;
        const Number share = addedWeight == 0 ? 0 : addedWeight / (weight + addedWeight);
        squares += distance * distance * weight * share;
        mean += distance * share;
        weight += addedWeight;
    }
};

/// It has no branches, so that `Number` can be a vector of doubles, with a voxel in each lane.
template <bool welch, class Number = double>
struct Anova {
    Number reference{}, groups{}, within{}, hasZero{};
    Number effect{},
        fitted{}; ///< With covariates: the squares along the contrasts, and along those and the covariates.
    Spread<Number> means, precisions;
    Number inverses[3] = {}; ///< Σ uᵏ / (n − 1), where u is a group's precision.

    /// `sum` and `squares` are of the group's values less `first`, one of them, so that a large offset costs no digits.
    ANOVA_FUNCTION void add(Number count, Number first, Number sum, Number squares)
    {
        const auto present = count > 0;
        reference = groups == 0 ? first : reference;
        groups = present ? groups + 1 : groups;
        const Number offset = present ? sum / count : 0, mean = (first - reference) + offset;
        const Number spread = squares - sum * offset < 0 ? 0 : squares - sum * offset;
        within += spread;
        means.add(count, mean);
        if constexpr (welch) {
            const Number precision = present ? (spread > 0 ? count * (count - 1) / spread : gap) : 0;
            precisions.add(precision, mean);
            inverses[0] += present ? 1 / (count - 1) : 0;
            inverses[1] += precision / (count - 1);
            inverses[2] += precision * precision / (count - 1);
        }
    }

    /// A constant voxel, or one with too few samples, has no F.
    ANOVA_FUNCTION void finish(double covariates, Number (&out)[anovaOutputs]) const
    {
        const Number total = means.squares + within, df1 = groups - 1;
        const Number between = covariates > 0 ? effect : means.squares;
        const Number residual = covariates == 0 ? within : total - fitted > 1e-14 * total ? total - fitted : 0;
        Number df2 = means.weight - groups - covariates;
        Number f = df1 > 0 && df2 > 0 && between + residual > 1e-13 * total ? between * df2 / (df1 * residual) : gap;
        if constexpr (welch) {
            const Number lack = inverses[0] - (2 * inverses[1] - inverses[2] / precisions.weight) / precisions.weight;
            df2 = (groups * groups - 1) / (3 * lack);
            f = f == f ? precisions.squares / df1 / (1 + 2 * (groups - 2) * lack / (groups * groups - 1)) : f;
        }
        out[AnovaF] = f;
        out[AnovaDf1] = f == f ? df1 : f;
        out[AnovaDf2] = f == f ? df2 : f;
        out[AnovaEta2] = f == f ? between / (between + residual) : f;
        out[AnovaMean] = groups > 0 ? reference + means.mean : gap;
        out[AnovaCount] = means.weight;
        out[AnovaHasZero] = hasZero;
    }
};
