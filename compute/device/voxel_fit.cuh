// One voxel's fit of a linear model whose rows are orthonormal over all samples. The CPU includes this same text.
// A voxel is kept as a column: its residuals under the nuisance rows, scaled to a length of 1, and then some extras.

/// Which formula gives a voxel's test.
enum FitKind { FitComplete, FitWithGaps, FitWelch };

enum FitOutput { FitF, FitDf1, FitDf2, FitEta2, FitEffect, FitError, fitOutputs };

/// What follows the residuals in a column. For Welch's test, each group then has its count and its sum of squares.
/// The length is that of the residuals before they were scaled, and 0 at a voxel that has no test.
enum ColumnExtra { ExtraLength, ExtraCount, columnExtras };

/// Numbers that lie apart in memory, so that neighbouring voxels lie side by side.
struct Spaced {
    double* first;
    long long step;

    ANOVA_FUNCTION double& operator[](int index) const { return first[index * step]; }
    ANOVA_FUNCTION Spaced from(int index) const { return {first + index * step, step}; }
};

/// The nuisance rows come first. The first of those are fixed: no shuffle changes what they span.
struct ModelRows {
    const double* fixedRows;
    const double* movingRows;
    int samples, fixed, nuisance, count;

    ANOVA_FUNCTION const double* row(int index) const
    {
        return index < fixed ? fixedRows + (long long)index * samples
                             : movingRows + (long long)(index - fixed) * samples;
    }
};

/// A column holds a gap as −0, which adds nothing to a product. A residual of zero is always +0.
ANOVA_FUNCTION bool isAbsent(double residual)
{
    return residual == 0 && copysign(1.0, residual) < 0;
}

/// The Cholesky factor of the Gram matrix of some rows over the samples that a voxel has. A row that those samples
/// cannot tell from earlier ones gets a pivot of 0, and drops out.
struct GramFactor {
    Spaced triangle;
    int rows;

    ANOVA_FUNCTION double& at(int row, int column) const { return triangle[row * (row + 1) / 2 + column]; }

    /// The rows are orthonormal, so the matrix is the identity less a term for each gap.
    template <class IsGap>
    ANOVA_FUNCTION void make(const ModelRows& model, IsGap isGapAt) const
    {
        for (int i = 0; i < rows; ++i)
            for (int j = 0; j <= i; ++j)
                at(i, j) = i == j ? 1 : 0;
        for (int sample = 0; sample < model.samples; ++sample)
            if (isGapAt(sample))
                for (int i = 0; i < rows; ++i)
                    for (int j = 0; j <= i; ++j)
                        at(i, j) -= model.row(i)[sample] * model.row(j)[sample];
        for (int i = 0; i < rows; ++i)
            for (int j = 0; j <= i; ++j)
                at(i, j) = factoredEntry(i, j);
    }

    ANOVA_FUNCTION double factoredEntry(int i, int j) const
    {
        double rest = at(i, j);
        for (int k = 0; k < j; ++k)
            rest -= at(i, k) * at(j, k);
        if (i == j)
            return rest > 1e-9 ? sqrt(rest) : 0;
        return at(j, j) > 0 ? rest / at(j, j) : 0;
    }

    /// Turns products with the rows into products with their orthonormal versions.
    ANOVA_FUNCTION void solveForward(Spaced products) const
    {
        for (int i = 0; i < rows; ++i) {
            double rest = products[i];
            for (int k = 0; k < i; ++k)
                rest -= at(i, k) * products[k];
            products[i] = at(i, i) > 0 ? rest / at(i, i) : 0;
        }
    }

    /// Turns those into the coefficients of the rows.
    ANOVA_FUNCTION void solveBackward(Spaced products) const
    {
        for (int i = rows - 1; i >= 0; --i) {
            double rest = products[i];
            for (int k = i + 1; k < rows; ++k)
                rest -= at(k, i) * products[k];
            products[i] = at(i, i) > 0 ? rest / at(i, i) : 0;
        }
    }
};

/// The numbers of scratch that the fit of one voxel takes.
ANOVA_FUNCTION int fitScratch(int rows)
{
    return rows + rows * (rows + 1) / 2;
}

/// How a model shares out the squares of a column.
struct VoxelFit {
    double effect, residual, df1, df2;
    double along; ///< The product with the last row, which has the sign of a contrast.
    double reach; ///< The length that the last row keeps among the samples that are there.

    /// Where the residual is only rounding, the model fits exactly.
    ANOVA_FUNCTION double ratio() const
    {
        if (!(effect + residual > 1e-9))
            return 0;
        return residual > 1e-14 * (effect + residual) ? effect / residual : infinity;
    }
};

/// `products` are those of the column with the moving rows.
ANOVA_FUNCTION VoxelFit completeFit(const ModelRows& model, Spaced products)
{
    VoxelFit fit = {0, 1, double(model.count - model.nuisance), double(model.samples - model.count), 0, 1};
    for (int row = model.fixed; row < model.count; ++row) {
        fit.along = products[row - model.fixed];
        fit.residual -= fit.along * fit.along;
        fit.effect += row < model.nuisance ? 0 : fit.along * fit.along;
    }
    return fit;
}

/// `products` may be the start of `scratch` if no row is fixed.
ANOVA_FUNCTION VoxelFit fitWithGaps(const ModelRows& model, Spaced column, Spaced products, Spaced scratch)
{
    const GramFactor factor = {scratch.from(model.count), model.count};
    factor.make(model, [&](int sample) { return isAbsent(column[sample]); });
    for (int row = 0; row < model.count; ++row)
        scratch[row] = row < model.fixed ? 0 : products[row - model.fixed];
    factor.solveForward(scratch);
    VoxelFit fit = completeFit(model, scratch.from(model.fixed));
    fit.df1 = 0;
    fit.df2 = column[model.samples + ExtraCount];
    for (int row = 0; row < model.count; ++row) {
        fit.reach = factor.at(row, row);
        fit.df1 += fit.reach > 0 && row >= model.nuisance ? 1 : 0;
        fit.df2 -= fit.reach > 0 ? 1 : 0;
    }
    return fit;
}

/// A choice between values that are at hand needs no branch, which gaps would make unpredictable.
ANOVA_FUNCTION double zeroForGap(double value)
{
    return value != value ? 0 : value;
}

/// Gaps count as zeros.
ANOVA_FUNCTION double productWith(const double* row, Spaced column, int samples)
{
    double sum = 0;
    for (int sample = 0; sample < samples; ++sample)
        sum += row[sample] * zeroForGap(column[sample]);
    return sum;
}

/// Replaces each value, in order. Several are read before any is written, so that a GPU has their loads in flight.
template <class Change>
ANOVA_FUNCTION void changeColumn(Spaced column, int samples, Change changed)
{
    constexpr int batch = 8;
    int first = 0;
    for (; first + batch <= samples; first += batch) {
        double values[batch];
        for (int k = 0; k < batch; ++k)
            values[k] = changed(first + k, column[first + k]);
        for (int k = 0; k < batch; ++k)
            column[first + k] = values[k];
    }
    for (; first < samples; ++first)
        column[first] = changed(first, column[first]);
}

struct ColumnFacts {
    int count;
    bool varies;
};

/// Takes one of the values off them all where the model allows, so that a large offset costs no digits.
ANOVA_FUNCTION ColumnFacts shiftColumn(Spaced column, int samples, bool meanIsNuisance)
{
    ColumnFacts facts = {0, false};
    double first = 0;
    changeColumn(column, samples, [&](int, double value) {
        first = facts.count == 0 ? value : first;
        facts.count += value == value ? 1 : 0;
        facts.varies |= value == value && value != first;
        return meanIsNuisance ? value - first : value;
    });
    return facts;
}

ANOVA_FUNCTION double squaresOfColumn(Spaced column, int samples)
{
    double sum = 0;
    for (int sample = 0; sample < samples; ++sample)
        sum += zeroForGap(column[sample] * column[sample]);
    return sum;
}

/// Turns a voxel's values, with NaN for gaps, into its column.
ANOVA_FUNCTION void makeColumn(const ModelRows& model, bool meanIsNuisance, Spaced column, Spaced scratch)
{
    const int samples = model.samples;
    const ColumnFacts facts = shiftColumn(column, samples, meanIsNuisance);
    const double total = squaresOfColumn(column, samples);
    for (int row = 0; row < model.nuisance; ++row)
        scratch[row] = productWith(model.row(row), column, samples);
    if (facts.count < samples) {
        const GramFactor factor = {scratch.from(model.count), model.nuisance};
        factor.make(model, [&](int sample) { return column[sample] != column[sample]; });
        factor.solveForward(scratch);
        factor.solveBackward(scratch);
    }
    for (int row = 0; row < model.nuisance; ++row) {
        const double amount = scratch[row];
        const double* const along = model.row(row);
        changeColumn(column, samples, [&](int sample, double value) { return value - amount * along[sample]; });
    }
    const double rest = squaresOfColumn(column, samples);
    const double length = facts.varies && rest > 1e-13 * total ? sqrt(rest) : 0;
    const double scale = length > 0 ? 1 / length : 0;
    changeColumn(column, samples, [&](int, double value) {
        const double scaled = value * scale + 0.0;
        return scaled == scaled ? scaled : -0.0;
    });
    column[samples + ExtraLength] = length;
    column[samples + ExtraCount] = facts.count;
}

/// Flips of sign change neither a group's count nor its squares.
ANOVA_FUNCTION void addGroupsToColumn(Spaced column, const int* groupStarts, int groups)
{
    const Spaced extras = column.from(groupStarts[groups] + columnExtras);
    for (int group = 0; group < groups; ++group) {
        const Spaced members = column.from(groupStarts[group]);
        const int size = groupStarts[group + 1] - groupStarts[group];
        int count = 0;
        for (int member = 0; member < size; ++member)
            count += isAbsent(members[member]) ? 0 : 1;
        extras[2 * group] = count;
        extras[2 * group + 1] = squaresOfColumn(members, size);
    }
}

/// Fills in each FitOutput. The effect and its error are those of the last row. No row may be fixed.
ANOVA_FUNCTION void testColumn(const ModelRows& model, Spaced column, Spaced scratch, Spaced out)
{
    for (int row = 0; row < model.count; ++row)
        scratch[row] = row < model.nuisance ? 0 : productWith(model.row(row), column, model.samples);
    const Spaced extras = column.from(model.samples);
    const VoxelFit fit = extras[ExtraCount] < model.samples ? fitWithGaps(model, column, scratch, scratch)
                                                            : completeFit(model, scratch);
    if (!(extras[ExtraLength] > 0 && fit.df1 > 0 && fit.df2 > 0)) {
        extras[ExtraLength] = 0;
        for (int output = 0; output < fitOutputs; ++output)
            out[output] = gap;
        return;
    }
    const bool isExact = fit.ratio() == infinity;
    out[FitF] = fit.ratio() * fit.df2 / fit.df1;
    out[FitDf1] = fit.df1;
    out[FitDf2] = fit.df2;
    out[FitEta2] = isExact ? 1 : fit.effect;
    out[FitEffect] = fit.along * extras[ExtraLength] / fit.reach;
    out[FitError] = isExact ? 0 : sqrt(fit.residual / fit.df2) * extras[ExtraLength] / fit.reach;
}
