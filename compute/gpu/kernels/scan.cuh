// The share of each voxel's variance that each of many designs explains, in float64, reduced on the fly. Maxima are of
// non-negative numbers, whose bits order as integers: those atomics give the same result in any order.

KERNEL(storeResiduals, 128, 1)
{
    const unsigned voxel = blockIdx.x * 128 + threadIdx.x;
    const Line line = lineOfVoxel(p, voxel);
    const Residuals residuals = Residuals::of(p, line, voxel < p.voxels);
    for (int first = 0; first < p.used; first += 8) {
        Real values[8];
        loadSamples(p, line, first, p.used, values);
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            const int position = lesser<int>(first + k, p.used - 1);
            p.residuals[position * p.paddedVoxels + voxel] = residuals.at(p, position, values[k]);
        }
    }
}

/// A thread takes one voxel through all designs, 8 at a time. `coefficients` holds, for each 8 designs, row and
/// sample, the 8 values side by side.
KERNEL(scan, 128, 1)
{
    const unsigned voxel = blockIdx.x * 128 + threadIdx.x;
    const double* coefficients = p.coefficients;
    double best = 0;
    int bestDesign = 0;
    for (int first = 0; first < p.designs; first += 8) {
        double effect[8] = {}, nuisance[8] = {};
        for (int row = 0; row < p.rows; ++row) {
            double sums[8] = {};
#pragma unroll 4
            for (int position = 0; position < p.used; ++position, coefficients += 8) {
                const double value = p.residuals[position * p.paddedVoxels + voxel];
#pragma unroll
                for (int k = 0; k < 8; ++k)
                    sums[k] += __ldg(coefficients + k) * value;
            }
#pragma unroll
            for (int k = 0; k < 8; ++k) {
                nuisance[k] += row < p.nuisanceRows ? sums[k] * sums[k] : 0;
                effect[k] += row < p.nuisanceRows ? 0 : sums[k] * sums[k];
            }
        }
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            const double share = shareOf(effect[k], nuisance[k]);
            bestDesign = share > best ? first + k : bestDesign;
            best = share > best ? share : best;
            // The low 24 bits give way to the voxel, so that one maximum also finds where the peak is.
            const unsigned long long bits = __double_as_longlong(share);
            const unsigned long long peak = largestOverLanes<32>(bits),
                                     place = largestOverLanes<32>((bits | 0xffffff) - voxel);
            if (threadIdx.x % 32 == 0) {
                atomicMax(p.peaks + first + k, peak);
                atomicMax(p.peaks + p.paddedDesigns + first + k, place);
            }
        }
    }
    p.best[voxel] = best;
    p.best[p.paddedVoxels + voxel] = bestDesign;
}
