// The largest share over the voxels for each shuffle of one design, in two steps.
//
// `screen` multiplies all residuals by all shuffled designs in float16 on tensor cores. That gives each root of a share
// to within `p.tolerance`. For each tile of 64 voxels and each shuffle it leaves one word: an upper bound on the roots,
// and in the low 8 bits, which of the tile's groups of 8 voxels could hold its largest. `recheck` then computes in
// float64 only the groups that could hold the largest of all, which is usually one or two.
//
// Both operands are stored as the lanes of `mma` need them, so each moves in 16-byte words. A step is 16
// samples, of which the lane with `lane % 4 == q` holds 4q to 4q + 3. The designs are the rows of the product.

constexpr float halfScale = 256; ///< Keeps the values clear of float16's subnormal range.
constexpr float perSquare = 1 / (halfScale * halfScale * halfScale * halfScale);

/// Blocks of 16 shuffles that a warp takes. Nuisance rows need sums of their own, and so leave room for fewer.
constexpr int designTiles = hasNuisance ? 1 : 2;

struct alignas(16) Words {
    unsigned word[4];
};

__device__ __forceinline__ unsigned packHalves(double low, double high)
{
    unsigned word;
    asm("{ .reg .b16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b}; }"
        : "=r"(word)
        : "f"((float)low * halfScale), "f"((float)high * halfScale));
    return word;
}

__device__ __forceinline__ float roughRoot(float value)
{
    asm("sqrt.approx.f32 %0, %0;" : "+f"(value));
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

/// The design's nuisance rows are the basis, and its contrasts follow.
__device__ __forceinline__ const double* designRow(const Params& p, int row)
{
    return row < basisRows ? p.basis + row * p.used : p.contrasts + (row - basisRows) * p.used;
}

/// Voxel 16t + 2n + c of a tile is column 2t + c of the tile's product n. Each lane then gets the results of 16 voxels
/// that are neighbours in memory.
KERNEL(packResiduals, 128, 4)
{
    const unsigned voxel = blockIdx.x * 128 + threadIdx.x, product = voxel % 16 / 2;
    const Line line = lineOfVoxel(p, voxel);
    const Residuals residuals = ((Residuals*)p.fits)[voxel] = Residuals::of(p, line, voxel < p.voxels);
    const unsigned usable = __ballot_sync(allLanes, residuals.scale > 0);
    if (voxel % 32 == 0)
        p.usable[voxel / 32] = usable;

    const unsigned column = voxel % 64 / 16 * 2 + voxel % 2;
    Pair<unsigned>* packed
        = (Pair<unsigned>*)p.residuals + voxel / 64 * p.steps * 256 + product / 2 * 64 + column * 8 + product % 2;
    for (int first = 0, used = p.used; first < 16 * p.steps; first += 16, packed += 256) {
        Real values[16];
        loadSamples(p, line, first, used, values);
        const auto at = [&](int k) {
            const double residual = residuals.at(p, lesser(first + k, used - 1), values[k]);
            return first + k < used ? residual : 0;
        };
#pragma unroll
        for (int q = 0; q < 4; ++q)
            packed[2 * q] = {packHalves(at(4 * q), at(4 * q + 1)), packHalves(at(4 * q + 2), at(4 * q + 3))};
    }
}

/// A warp for each 16 shuffles, row and step. Shuffles past the last repeat it.
KERNEL(packDesigns, 32, 1)
{
    const unsigned steps = p.steps, rows = p.rows, lane = threadIdx.x;
    const unsigned step = blockIdx.x % steps, tile = blockIdx.x / steps / rows;
    const double* const row = designRow(p, blockIdx.x / steps % rows);
    double values[2][4];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
        const int position = step * 16 + lane % 4 * 4 + k % 4;
        const long long shuffle = lesser(p.firstShuffle + tile * 16 + k / 4 * 8 + lane / 4, p.shuffles - 1);
        const double value
            = __ldg(row + __ldg((const Order*)p.orders + shuffle * p.used + lesser<int>(position, p.used - 1)));
        values[k / 4][k % 4] = position < p.used ? value : 0;
    }
    ((Words*)p.designs)[blockIdx.x * 32LL + lane]
        = {packHalves(values[0][0], values[0][1]), packHalves(values[1][0], values[1][1]),
           packHalves(values[0][2], values[0][3]), packHalves(values[1][2], values[1][3])};
}

/// Starts a copy to shared memory. Turing has no such copies, and waits for each.
__device__ __forceinline__ void startCopy(Words* to, const Words* from)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)), "l"(from));
#else
    *to = *from;
#endif
}

__device__ __forceinline__ void endBatchOfCopies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
}

__device__ __forceinline__ void awaitAllButLastBatch()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group 1;" ::: "memory");
#endif
    __syncthreads();
}

/// A block's operands for two steps.
struct Stage {
    Words designs[4 * designTiles][2][32];
    Words voxels[2][2][4][32];
};

/// Brings a block's operands into shared memory, two stages ahead of the products, through all rows of the designs.
/// Loads into registers would not do: the assembler moves them back to just before their use.
struct Pipeline {
    Stage* const stages;
    const Words* const designs;
    const Words* const voxels;
    const int steps, allSteps; ///< Of one row, and of all rows.
    int requested = 0, requestedInRow = 0, newest = -1;

    __device__ __forceinline__ void request()
    {
        newest = newest == 2 ? 0 : newest + 1;
        Stage& stage = stages[newest];
        if (requested < allSteps) {
#pragma unroll
            for (int half = 0; half < designTiles; ++half) {
                const unsigned tile = 4 * half + threadIdx.x / 64, word = threadIdx.x % 64;
                startCopy(&stage.designs[tile][word / 32][word % 32],
                          designs + (tile * allSteps + requested) * 32 + word);
            }
#pragma unroll
            for (int tile = 0; tile < 2; ++tile)
                startCopy(&stage.voxels[tile][threadIdx.x / 128][threadIdx.x / 32 % 4][threadIdx.x % 32],
                          voxels + (tile * steps + requestedInRow) * 128 + threadIdx.x);
        }
        endBatchOfCopies();
        requested += 2;
        requestedInRow = requestedInRow + 2 == steps ? 0 : requestedInRow + 2;
    }

    /// After the barrier no warp still reads the last stage, so a new one can take its place.
    __device__ __forceinline__ const Stage& next()
    {
        awaitAllButLastBatch();
        request();
        return stages[newest == 2 ? 0 : newest + 1];
    }
};

/// Adds the squares of the dot products of the designs' next row.
__device__ __forceinline__ void addRow(Pipeline& pipeline, float (&squares)[designTiles][8][4])
{
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float sums[designTiles][8][4] = {};
#pragma unroll 1
    for (int done = 0; done < pipeline.steps; done += 2) {
        const Stage& stage = pipeline.next();
#pragma unroll
        for (int i = 0; i < 2 * 4 * designTiles; ++i) {
            const int step = i / (4 * designTiles), pair = i / designTiles % 4, m = i % designTiles;
            const Words design = stage.designs[warp % 4 * designTiles + m][step][lane];
            const Words voxels = stage.voxels[warp / 4][step][pair][lane];
            multiplyAdd(sums[m][2 * pair], design.word, voxels.word[0], voxels.word[1]);
            multiplyAdd(sums[m][2 * pair + 1], design.word, voxels.word[2], voxels.word[3]);
        }
    }
#pragma unroll
    for (int i = 0; i < designTiles * 32; ++i)
        squares[i / 32][i / 4 % 8][i % 4] += sums[i / 32][i / 4 % 8][i % 4] * sums[i / 32][i / 4 % 8][i % 4];
}

/// Between which the largest root of a share lies, among the 8 voxels of a group.
struct Bounds {
    float low, high;

    /// Both bounds widen as the nuisance grows, so the group's largest serves all of its voxels.
    __device__ __forceinline__ static Bounds of(const float (&effect)[8], const float (&nuisance)[8], float tolerance)
    {
        constexpr float leastRoom = 1e-4f;
        float share = 0, taken = 0;
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            taken = fmaxf(taken, nuisance[i] * perSquare);
            share = fmaxf(share, hasNuisance ? __fdividef(effect[i], 1 - nuisance[i] * perSquare) : effect[i]);
        }
        const float root = roughRoot(share * perSquare * (hasNuisance ? 1 - taken : 1));
        if constexpr (!hasNuisance)
            return {root - tolerance, root + tolerance};
        const float mostTaken = roughRoot(taken) + tolerance, room = 1 - mostTaken * mostTaken;
        if (room < leastRoom)
            return {0, 2};
        return {(root - tolerance) * rsqrtf(1 - taken + 2 * tolerance), (root + tolerance) * rsqrtf(room)};
    }
};

/// The word of a tile and a shuffle, from the two groups of each of the four lanes that share them.
__device__ __forceinline__ unsigned verdictOf(const Bounds (&groups)[2], unsigned usable)
{
    const float low = largestOverLanes<4>(fmaxf(groups[0].low, groups[1].low));
    const float high = largestOverLanes<4>(fmaxf(groups[0].high, groups[1].high));
    unsigned candidates = 0;
#pragma unroll
    for (int group = 0; group < 2; ++group)
        candidates |= (groups[group].high >= low && (usable >> 8 * group & 0xff) != 0) << group;
    candidates = sumOverLanes<4>(candidates << threadIdx.x % 4 * 2);
    return candidates == 0 ? 0 : (__float_as_uint(high) | 0xff) + 1 | candidates;
}

/// A block takes two tiles of voxels and four runs of shuffles, a warp for each pair.
KERNEL(screen, 256, 1)
{
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, designBlocks = p.batch / (64 * designTiles);
    const unsigned firstDesignTile = blockIdx.x % designBlocks * 4 * designTiles,
                   firstVoxelTile = blockIdx.x / designBlocks * 2;
    const unsigned designTile = firstDesignTile + warp % 4 * designTiles, voxelTile = firstVoxelTile + warp / 4;
    const unsigned usable = p.usable[2 * voxelTile + lane % 4 / 2] >> lane % 2 * 16;
    __shared__ Stage stages[3];
    Pipeline pipeline
        = {stages, (const Words*)p.designs + firstDesignTile * p.rows * p.steps * 32,
           (const Words*)p.residuals + firstVoxelTile * p.steps * 128, (int)p.steps, (int)(p.rows * p.steps)};
    pipeline.request();
    pipeline.request();
    float effect[designTiles][8][4] = {}, nuisance[designTiles][8][4] = {};
#pragma unroll 1
    for (int row = 0; row < basisRows; ++row)
        addRow(pipeline, nuisance);
#pragma unroll 1
    for (int row = basisRows; row < p.rows; ++row)
        addRow(pipeline, effect);
#pragma unroll
    for (int eighth = 0; eighth < 2 * designTiles; ++eighth) {
        Bounds groups[2];
#pragma unroll
        for (int group = 0; group < 2; ++group) {
            float effects[8], nuisances[8];
#pragma unroll
            for (int i = 0; i < 8; ++i) {
                effects[i] = effect[eighth / 2][4 * group + i / 2][eighth % 2 * 2 + i % 2];
                nuisances[i] = nuisance[eighth / 2][4 * group + i / 2][eighth % 2 * 2 + i % 2];
            }
            groups[group] = Bounds::of(effects, nuisances, (float)p.tolerance);
        }
        const unsigned verdict = verdictOf(groups, usable);
        if (lane % 4 == 0)
            p.verdicts[voxelTile * p.batch + designTile * 16 + eighth * 8 + lane / 4] = verdict;
    }
}

/// The largest share among 8 voxels. Four lanes share the samples of each.
__device__ __forceinline__ double exactShare(const Params& p, const Order* order, unsigned group)
{
    constexpr int batch = 8;
    const unsigned voxel = group * 8 + threadIdx.x % 32 / 4;
    const Line line = lineOfVoxel(p, voxel);
    const Residuals residuals = ((const Residuals*)p.fits)[voxel];
    double effect = 0, nuisance = 0;
    for (int row = 0, used = p.used; row < p.rows; ++row) {
        double sum = 0;
        for (int first = threadIdx.x % 4 * batch; first < used; first += 4 * batch) {
            Real values[batch];
            double factors[batch];
            loadSamples(p, line, first, used, values);
#pragma unroll
            for (int k = 0; k < batch; ++k)
                factors[k] = __ldg(designRow(p, row) + __ldg(order + lesser(first + k, used - 1)));
#pragma unroll
            for (int k = 0; k < batch; ++k)
                sum += (first + k < used ? factors[k] : 0) * residuals.at(p, lesser(first + k, used - 1), values[k]);
        }
        sum = sumOverLanes<4>(sum);
        nuisance += row < basisRows ? sum * sum : 0;
        effect += row < basisRows ? 0 : sum * sum;
    }
    return largestOverLanes<32>(shareOf(effect, nuisance));
}

__device__ __forceinline__ double largestInTile(const Params& p, const Order* order, unsigned tile, unsigned verdict)
{
    double largest = 0;
    for (unsigned group = 0; group < 8; ++group)
        if (verdict >> group & 1)
            largest = fmax(largest, exactShare(p, order, tile * 8 + group));
    return largest;
}

/// A warp for each shuffle. The tile with the highest bound goes first, and its share then rules out nearly all others.
KERNEL(recheck, 256, 2)
{
    const unsigned own = blockIdx.x * 8 + threadIdx.x / 32, lane = threadIdx.x % 32, tiles = p.paddedVoxels / 64;
    if (p.firstShuffle + own >= p.shuffles)
        return;
    const Order* const order = (const Order*)p.orders + (p.firstShuffle + own) * p.used;
    const unsigned* const verdicts = p.verdicts + own;
    unsigned long long top = 0;
#pragma unroll 8
    for (unsigned tile = lane; tile < tiles; tile += 32)
        top = greater(top, (unsigned long long)verdicts[tile * p.batch] << 32 | tile);
    top = largestOverLanes<32>(top);

    double largest = largestInTile(p, order, top, top >> 32);
    for (unsigned first = 0; first < tiles; first += 32) {
        const unsigned verdict = first + lane < tiles ? verdicts[(first + lane) * p.batch] : 0;
        const float bound = __uint_as_float(verdict);
        unsigned rivals = __ballot_sync(allLanes, first + lane != (unsigned)top && bound * bound > (float)largest);
        for (unsigned rival = 0; rivals != 0; ++rival, rivals >>= 1)
            if (rivals & 1)
                largest = fmax(largest, largestInTile(p, order, first + rival, __shfl_sync(allLanes, verdict, rival)));
    }
    if (lane == 0)
        p.largest[p.firstShuffle + own] = largest;
}
