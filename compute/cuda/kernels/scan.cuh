// The share of each voxel's variance that each of many designs explains, reduced on the fly.
//
// `prepare` leaves each voxel's residuals at unit length, so the share is a sum of squared dot products. `scanExact`
// takes them in float64. `scanHalves` takes them on tensor cores, with each number split into two float16 halves,
// which is good to about 1e-6. Maxima are of non-negative numbers, whose bits order as integers: those atomics give
// the same result in any order.

constexpr float halfScale = 256; ///< Keeps the low halves clear of the subnormal range.

struct alignas(16) Words {
    unsigned word[4];
};

#ifndef EMULATED
__device__ __forceinline__ unsigned short toHalf(float value)
{
    unsigned short half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
}

__device__ __forceinline__ float fromHalf(unsigned short half)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
}

/// sums (16 × 8) += a (16 × 16) · b (16 × 8), each spread over the warp as mma.m16n8k16 has it.
__device__ __forceinline__ void multiplyAdd(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#else
#pragma unroll
    for (int half = 0; half < 2; ++half)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(half == 0 ? b0 : b1));
#endif
}
#endif

__device__ __forceinline__ void split(double value, unsigned short& high, unsigned short& low)
{
    const float scaled = (float)(value * halfScale);
    high = toHalf(scaled);
    low = toHalf(scaled - fromHalf(high));
}

/// Stores a value where the lane that needs it will load it: for each 16 voxels and 16 samples, the high halves of
/// all 32 lanes and then the low ones.
__device__ __forceinline__ void storeResidual(const Params& p, unsigned voxel, int position, double value)
{
    if constexpr (exact) {
        ((double*)p.residuals)[position * p.paddedVoxels + voxel] = value;
    } else {
        const unsigned row = voxel % 16, k = position % 16, lane = row % 8 * 4 + k % 8 / 2;
        unsigned short* tile = (unsigned short*)p.residuals + (voxel / 16 * p.steps + position / 16) * 512;
        const unsigned place = lane * 8 + (row / 8 + k / 8 * 2) * 2 + k % 2;
        split(value, tile[place], tile[256 + place]);
    }
}

/// A voxel that is constant or has a gap becomes zeros, which no design explains.
KERNEL(prepare, 128, 1)
{
    const unsigned voxel = blockIdx.x * 128 + threadIdx.x;
    const Line line = lineOfVoxel(p, voxel);
    const double reference = valueAt(p, line, 0);
    double sum = 0, total = 0;
#pragma unroll 8
    for (int position = 0; position < p.used; ++position) {
        const double shifted = valueAt(p, line, position) - reference;
        sum += shifted;
        total += shifted * shifted;
    }
    total -= sum * sum / p.used;
    double along[basisRows + 1], rest = total;
#pragma unroll
    for (int row = 0; row < basisRows; ++row) {
        along[row] = projection(p, line, row, reference);
        rest -= along[row] * along[row];
    }
    const bool usable = voxel < p.voxels && rest > 1e-13 * total;
    const double scale = 1 / sqrt(rest), mean = sum / p.used;
#pragma unroll 8
    for (int position = 0; position < 16 * p.steps; ++position) {
        const int safe = lesser<int>(position, p.used - 1);
        double value = valueAt(p, line, safe) - reference - mean;
#pragma unroll
        for (int row = 0; row < basisRows; ++row)
            value -= along[row] * __ldg(p.basis + row * p.used + safe);
        storeResidual(p, voxel, position, usable && position == safe ? value * scale : 0);
    }
}

template <class T>
__device__ __forceinline__ T shareOf(T effect, T nuisance)
{
    return !hasNuisance ? effect : 1 - nuisance > T(1e-9) ? effect / (1 - nuisance) : 0;
}

__device__ __forceinline__ unsigned long long largerOverLanes(unsigned long long value)
{
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2) {
        const unsigned long long other = __shfl_xor_sync(allLanes, value, distance);
        value = other > value ? other : value;
    }
    return value;
}

/// A thread takes one voxel through all designs, 8 at a time. `coefficients` holds, for each 8 designs, row and
/// sample, the 8 values side by side.
KERNEL(scanExact, 128, 1)
{
    const unsigned voxel = blockIdx.x * 128 + threadIdx.x;
    const double* coefficients = (const double*)p.coefficients;
    double best = 0;
    int bestDesign = 0;
    for (int first = 0; first < p.designs; first += 8) {
        double effect[8] = {}, nuisance[8] = {};
        for (int row = 0; row < p.rows; ++row) {
            double sums[8] = {};
#pragma unroll 4
            for (int position = 0; position < p.used; ++position, coefficients += 8) {
                const double value = ((const double*)p.residuals)[position * p.paddedVoxels + voxel];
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
            const unsigned long long peak = largerOverLanes(bits), place = largerOverLanes((bits | 0xffffff) - voxel);
            if (threadIdx.x % 32 == 0) {
                atomicMax(p.peaks + first + k, peak);
                atomicMax(p.peaks + p.paddedDesigns + first + k, place);
            }
        }
    }
    p.best[voxel] = best;
    p.best[p.paddedVoxels + voxel] = bestDesign;
}

/// Turns `coefficients` into the B operands of `scanHalves`: for each 8 designs, row and 16 samples, each lane's two
/// high words and then its two low ones. A thread for each value, padding included.
KERNEL(splitDesigns, 128, 1)
{
    const unsigned long long value = blockIdx.x * 128ULL + threadIdx.x, tile = value / 128;
    const unsigned design = value % 8, k = value / 8 % 16, position = tile % p.steps * 16 + k;
    unsigned short* lane
        = (unsigned short*)p.designHalves + tile * 256 + (design * 4 + k % 8 / 2) * 8 + k / 8 * 2 + k % 2;
    split(position < p.used ? ((const double*)p.coefficients)[(tile / p.steps * p.used + position) * 8 + design] : 0,
          lane[0], lane[4]);
}

/// Adds the squared dot products of one row of 32 designs with 64 voxels. The product of two low halves is too small
/// to matter, so three products make one.
__device__ __forceinline__ void addRow(const Params& p, const Words* voxels, const Words* designs,
                                       float (&squares)[4][4][4])
{
    const int steps = p.steps, rows = p.rows;
    float sums[4][4][4] = {};
#pragma unroll 2
    for (int step = 0; step < steps; ++step) {
        Words b[4];
#pragma unroll
        for (int n = 0; n < 4; ++n)
            b[n] = designs[(n * rows * steps + step) * 32];
#pragma unroll
        for (int m = 0; m < 4; ++m) {
            const Words high = voxels[(m * steps + step) * 64], low = voxels[(m * steps + step) * 64 + 32];
#pragma unroll
            for (int term = 0; term < 12; ++term)
                multiplyAdd(sums[m][term % 4], term < 4 ? low.word : high.word, b[term % 4].word[term / 4 == 1 ? 2 : 0],
                            b[term % 4].word[term / 4 == 1 ? 3 : 1]);
        }
    }
#pragma unroll
    for (int i = 0; i < 64; ++i) {
        const float sum = sums[i / 16][i / 4 % 4][i % 4] * (1 / (halfScale * halfScale));
        squares[i / 16][i / 4 % 4][i % 4] += sum * sum;
    }
}

/// A block takes 128 voxels and 128 designs, and each of its warps 64 and 32. Operands are stored as the lanes need
/// them, so they come straight from the L1 cache in 16-byte loads.
KERNEL(scanHalves, 256, 1)
{
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, designBlocks = p.paddedDesigns / 128;
    const unsigned firstDesign = blockIdx.x % designBlocks * 128 + warp % 4 * 32;
    const Words* voxels
        = (const Words*)p.residuals + (blockIdx.x / designBlocks * 8 + warp / 4 * 4) * p.steps * 64 + lane;
    const Words* designs = (const Words*)p.designHalves + firstDesign / 8 * p.rows * p.steps * 32 + lane;
    float effect[4][4][4] = {}, nuisance[4][4][4] = {};
    for (int row = 0; hasNuisance && row < p.nuisanceRows; ++row)
        addRow(p, voxels, designs + row * p.steps * 32, nuisance);
    for (int row = p.nuisanceRows; row < p.rows; ++row)
        addRow(p, voxels, designs + row * p.steps * 32, effect);
#pragma unroll
    for (int column = 0; column < 8; ++column) {
        float peak = 0;
#pragma unroll
        for (int i = 0; i < 8; ++i)
            peak = fmaxf(peak, shareOf(effect[i / 2][column / 2][i % 2 * 2 + column % 2],
                                       nuisance[i / 2][column / 2][i % 2 * 2 + column % 2]));
#pragma unroll
        for (int distance = 4; distance < 32; distance *= 2)
            peak = fmaxf(peak, __shfl_xor_sync(allLanes, peak, distance));
        if (lane < 4)
            atomicMax(p.peaks + firstDesign + column / 2 * 8 + lane * 2 + column % 2,
                      (unsigned long long)__double_as_longlong(peak));
    }
}
