// What is left of a voxel's samples once the mean and the basis are gone, scaled to a length of 1. The share of the
// variance that a design explains is then a sum of squared dot products.

struct Residuals {
    double reference, mean, scale; ///< The scale is 0 for a voxel that is constant or has a gap.
    double along[basisRows + 1];

    __device__ __forceinline__ static Residuals of(const Params& p, const Line& line, bool isVoxel)
    {
        Residuals fit = {valueAt(p, line, 0)};
        double sum = 0, total = 0;
        forEachSample(p, line, fit.reference, [&](int, double shifted) {
            sum += shifted;
            total += shifted * shifted;
        });
        fit.mean = sum / p.used;
        total -= sum * fit.mean;
        double rest = total;
#pragma unroll
        for (int row = 0; row < basisRows; ++row) {
            fit.along[row] = projection(p, line, row, fit.reference);
            rest -= fit.along[row] * fit.along[row];
        }
        fit.scale = isVoxel && rest > 1e-13 * total ? 1 / sqrt(rest) : 0;
        return fit;
    }

    [[nodiscard]] __device__ __forceinline__ double at(const Params& p, int position, double value) const
    {
        value = value - reference - mean;
#pragma unroll
        for (int row = 0; row < basisRows; ++row)
            value -= along[row] * __ldg(p.basis + row * p.used + position);
        return scale > 0 ? value * scale : 0;
    }
};

/// From the squares along a design's contrasts, and along its nuisance rows.
__device__ __forceinline__ double shareOf(double effect, double nuisance)
{
    return !hasNuisance ? effect : 1 - nuisance > 1e-9 ? effect / (1 - nuisance) : 0;
}
