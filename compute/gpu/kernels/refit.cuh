// The evidence of shuffled designs at the voxels whose columns `fit.cuh` made: a matrix product in float64, and then
// a formula for each shuffle and voxel.

constexpr int rowsInTile = 16, samplesInTile = 8;

/// A block takes 128 voxels and 16 rows. Each thread loads 8 of its residuals at once, and uses each 16 times.
KERNEL(multiplyColumns, 128, 4)
{
    __shared__ Pair<double> tile[samplesInTile][rowsInTile / 2];
    const int rowTiles = (p.productRows + rowsInTile - 1) / rowsInTile;
    const int firstRow = blockIdx.x % rowTiles * rowsInTile, samples = p.samples;
    const long long voxel = blockIdx.x / rowTiles * 128 + threadIdx.x;
    const int ownRow = threadIdx.x / samplesInTile, ownSample = threadIdx.x % samplesInTile;
    const double* const row
        = p.movingRows + (p.firstShuffle * p.moving + lesser<int>(firstRow + ownRow, p.productRows - 1)) * samples;
    const double* const column = p.columns + lesser(voxel, p.voxels - 1);
    double sums[rowsInTile] = {};
    for (int first = 0; first < samples; first += samplesInTile) {
        double residuals[samplesInTile];
#pragma unroll
        for (int k = 0; k < samplesInTile; ++k)
            residuals[k] = __ldg(column + lesser(first + k, samples - 1) * p.paddedVoxels);
        const double entry = __ldg(row + lesser(first + ownSample, samples - 1));
        __syncthreads();
        ((double*)tile[ownSample])[ownRow] = first + ownSample < samples ? entry : 0;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < samplesInTile; ++k) {
#pragma unroll
            for (int pair = 0; pair < rowsInTile / 2; ++pair) {
                const Pair<double> entries = tile[k][pair];
                sums[2 * pair] += entries.x * residuals[k];
                sums[2 * pair + 1] += entries.y * residuals[k];
            }
        }
    }
#pragma unroll
    for (int k = 0; k < rowsInTile; ++k)
        p.products[(firstRow + k) * p.paddedVoxels + voxel] = sums[k];
}

constexpr unsigned long long topBit = 1ULL << 63;

/// Integers in the order of the numbers, all above 0.
__device__ __forceinline__ unsigned long long rankOf(double value)
{
    const unsigned long long bits = __double_as_longlong(value);
    return bits & topBit ? ~bits : bits | topBit;
}

/// A thread may see a shuffle's largest late. It then works out more voxels, and the maximum is the same.
KERNEL(weighRefits, 128, 1)
{
    const int thread = blockIdx.x * 128 + threadIdx.x, threads = p.threads;
    const Spaced scratch = {p.scratch + thread, threads};
    const unsigned voxels = p.voxels;
    for (unsigned item = thread; item < p.batch * p.voxels; item += threads) {
        const long long own = item / voxels, voxel = item % voxels, shuffle = p.firstShuffle + own;
        const Refit refit = {{p.fixedRows, p.movingRows + shuffle * p.moving * p.samples, (int)p.samples, (int)p.fixed,
                              (int)p.nuisanceRows, (int)(p.fixed + p.moving)},
                             p.leverage,
                             p.slack};
        const unsigned long long known = p.largest[shuffle];
        const double bar = !p.maps && (known & topBit) ? __longlong_as_double(known ^ topBit) : 0;
        const double evidence
            = evidenceOf<kind>(refit, {p.columns + voxel, p.paddedVoxels},
                               {p.products + own * p.moving * p.paddedVoxels + voxel, p.paddedVoxels}, scratch, bar);
        if (p.maps)
            p.maps[shuffle * p.voxels + voxel] = (float)evidence;
        const unsigned long long rank = rankOf(p.isOneSided ? evidence : fabs(evidence));
        if (evidence == evidence && rank > known)
            atomicMax(p.largest + shuffle, rank);
    }
}
