// Sums, minima and maxima of every output over the reduced axes, in float64 registers and with no atomics.
//
// A line runs along the fastest reduced axis and is cut into pieces. An item is a run of pieces of one cell, and
// `lanes` threads take it. Where the line lies along memory, those are neighbours in it; otherwise `lanes` is 1, and
// neighbouring threads take neighbouring cells. Either way a warp's loads are coalesced.
// `Count` has 64 bits where a caller's field has too many points for 32.
// `KINDS` has a letter for each output: sum, least, greatest, or any.

__device__ __forceinline__ double identityOf(char kind)
{
    return kind == 'l' ? infinity : kind == 'g' ? -infinity : 0;
}

__device__ __forceinline__ double combine(char kind, double total, double next)
{
    return kind == 's'   ? total + next
           : kind == 'l' ? (next < total ? next : total)
           : kind == 'g' ? (next > total ? next : total)
                         : total;
}

template <int width>
__device__ __forceinline__ double combineLanes(char kind, double total)
{
#pragma unroll
    for (int distance = width / 2; distance > 0; distance /= 2)
        total = combine(kind, total, __shfl_xor_sync(allLanes, total, distance));
    return total;
}

__device__ __forceinline__ void accumulate(const Params& p, const Line& line, Count i, Count end,
                                           double (&total)[outputs])
{
    // Whole batches have no branch between their loads, so all of those are in flight together.
    for (; i + (batch - 1) * lanes < end; i += batch * lanes) {
        double values[batch][outputs];
#pragma unroll
        for (int step = 0; step < batch; ++step)
            line.at(p, i + step * lanes, values[step]);
#pragma unroll
        for (int step = 0; step < batch; ++step)
#pragma unroll
            for (int k = 0; k < outputs; ++k)
                total[k] = KINDS[k] == 'a' ? values[step][k] : combine(KINDS[k], total[k], values[step][k]);
    }
    for (; batch > 1 && i < end; i += lanes) {
        double values[outputs];
        line.at(p, i, values);
#pragma unroll
        for (int k = 0; k < outputs; ++k)
            total[k] = KINDS[k] == 'a' ? values[k] : combine(KINDS[k], total[k], values[k]);
    }
}

KERNEL(reduce, 256, 1)
{
    const Count cells = p.cells, splits = p.splits, pieces = p.pieces;
    const Count item = Count(blockIdx.x) * (256 / lanes) + threadIdx.x / lanes;
    const Count lane = threadIdx.x % lanes;
    const bool live = item < cells * splits;
    const Count cell = lanes > 1 ? item / splits : item % cells;
    const Count split = lanes > 1 ? item % splits : item / cells;

    double total[outputs];
#pragma unroll
    for (int k = 0; k < outputs; ++k)
        total[k] = identityOf(KINDS[k]);
    Count index[rank] = {};
    locate<~reducedAxes>(index, p.extent, cell);
    const Count first = split * (Count)p.piecesPerItem;
    const Count last = live ? lesser<Count>(first + p.piecesPerItem, p.piecesPerCell) : first;
    for (Count piece = first; piece < last; ++piece) {
        locate<reducedAxes & ~(1 << lineAxis)>(index, p.extent, piece / pieces);
        const Count begin = piece % pieces * (Count)p.pieceLength;
        accumulate(p, Line(p, index), begin + lane, lesser<Count>(begin + p.pieceLength, p.extent[lineAxis]), total);
    }
#pragma unroll
    for (int k = 0; k < outputs; ++k) {
        const double value = KINDS[k] == 'a' ? total[k] : combineLanes<lanes>(KINDS[k], total[k]);
        if (live && lane == 0)
            p.partials[(long long)k * cells * splits + item] = value;
    }
}

/// Combines the splits of each output of each cell, `mergeLanes` threads to one.
KERNEL(merge, 256, 1)
{
    __shared__ double warps[8];
    const Count cells = p.cells, splits = p.splits;
    const Count target = Count(blockIdx.x) * (256 / mergeLanes) + threadIdx.x / mergeLanes;
    const Count lane = threadIdx.x % mergeLanes;
    const bool live = target < cells * outputs;
    const Count k = live ? target / cells : 0, cell = target % cells;
    const char kind = KINDS[k];
    const double* partials = p.partials + (long long)k * cells * splits + (lanes > 1 ? cell * splits : cell);
    const Count stride = lanes > 1 ? 1 : cells;

    double total = lane < splits ? partials[lane * stride] : identityOf(kind);
    for (Count first = lane + mergeLanes; first < splits; first += 8 * mergeLanes) {
        double next[8];
#pragma unroll
        for (int step = 0; step < 8; ++step)
            next[step] = first + step * mergeLanes < splits ? partials[(first + step * mergeLanes) * stride]
                                                            : identityOf(kind);
#pragma unroll
        for (int step = 0; step < 8; ++step)
            total = combine(kind, total, next[step]);
    }
    total = combineLanes<(mergeLanes < 32 ? mergeLanes : 32)>(kind, total);
    if constexpr (mergeLanes > 32) {
        if (lane % 32 == 0)
            warps[lane / 32] = total;
        __syncthreads();
        for (int warp = 1; warp < 8; ++warp)
            total = combine(kind, total, warps[warp]);
    }
    if (live && lane == 0)
        p.result[target] = total;
}
