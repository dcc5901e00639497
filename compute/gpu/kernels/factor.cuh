// Factors a tall matrix, which `makeRows` stores column by column in `p.matrix`, with `p.rows` rows. `Real` is
// the precision of that and of its products; only `triangulate` needs it to be double.

/// The sum over a block of 256 threads, given to each.
__device__ __forceinline__ double sumOverBlock(double value, double* shared)
{
    value = sumOverLanes<32>(value);
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        shared[threadIdx.x / 32] = value;
    __syncthreads();
    return sumOverLanes<8>(shared[threadIdx.x % 8]);
}

/// Calls `visit(column, values)` for each column of a row, with a batch of loads in flight.
template <class Visit>
__device__ __forceinline__ void alongRow(const Params& p, const Line& line, Visit visit)
{
    const int width = p.width;
    for (int first = 0; first < width; first += batch) {
        double values[batch][outputs];
#pragma unroll
        for (int k = 0; k < batch; ++k)
            line.at(p, lesser(first + k, width - 1), values[k]);
#pragma unroll
        for (int k = 0; k < batch; ++k)
            if (first + k < width)
                visit(first + k, values[k]);
    }
}

/// A thread for each row. Each block also sums the weights of its rows.
KERNEL(makeRows, 256, 1)
{
    SHARED_MEMORY(shared);
    const Count row = (Count)blockIdx.x * 256 + threadIdx.x;
    double weight = 0;
    if (row < p.rows) {
        Count index[rank] = {};
        locate<~(1 << lineAxis)>(index, p.extent, row);
        const Line line(p, index);
        double first[outputs], sum = 0;
        line.at(p, 0, first);
        const double reference = p.centred ? first[0] : 0;
        alongRow(p, line, [&](int, const double* values) {
            sum += values[0] - reference;
            weight += values[1];
        });
        weight = fabs(sum) < infinity && weight > 0 ? weight / p.width : 0;
        const double mean = p.centred ? sum / p.width : 0, scale = sqrt(weight);
        alongRow(p, line, [&](int column, const double* values) {
            ((Real*)p.matrix)[column * p.rows + row] = (Real)(weight > 0 ? (values[0] - reference - mean) * scale : 0);
        });
    }
    weight = sumOverBlock(weight, (double*)shared);
    if (threadIdx.x == 0)
        p.weights[blockIdx.x] = weight;
}

constexpr int tileSide = 64, tileDepth = 16;

/// A block takes one tile of the lower triangle and one run of the rows, and each thread 4 by 4 of its sums. The next
/// rows are loaded while these are multiplied.
KERNEL(multiplyTiles, 256, 2)
{
    SHARED_MEMORY(shared);
    auto& staged = *(Real(*)[2][tileDepth][tileSide + 1]) shared;
    const int width = p.width, low = threadIdx.x % 16, high = threadIdx.x / 16;
    int corner[2] = {0, (int)(blockIdx.x % (unsigned)p.tiles)};
    while (corner[1] > corner[0])
        corner[1] -= ++corner[0];
    const long long run = blockIdx.x / (unsigned)p.tiles, end = lesser((run + 1) * p.rowsEach, p.rows);
    Real next[8], recent[16] = {};
    double sums[16] = {};
    const auto load = [&](long long first) {
#pragma unroll
        for (int k = 0; k < 8; ++k)
            next[k]
                = __ldg((const Real*)p.matrix + lesser(corner[k / 4] * tileSide + k % 4 * 16 + high, width - 1) * p.rows
                        + lesser(first + low, end - 1));
    };
    load(run * p.rowsEach);
    for (long long first = run * p.rowsEach; first < end; first += tileDepth) {
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 8; ++k)
            staged[k / 4][low][k % 4 * 16 + high] = first + low < end ? next[k] : 0;
        __syncthreads();
        load(first + tileDepth);
#pragma unroll 4
        for (int depth = 0; depth < tileDepth; ++depth) {
#pragma unroll
            for (int k = 0; k < 16; ++k)
                recent[k] += staged[0][depth][k / 4 * 16 + high] * staged[1][depth][k % 4 * 16 + low];
        }
        if (sizeof(Real) == 4 && first / tileDepth % 8 == 7) {
#pragma unroll
            for (int k = 0; k < 16; ++k) {
                sums[k] += recent[k];
                recent[k] = 0;
            }
        }
    }
#pragma unroll
    for (int k = 0; k < 16; ++k) {
        const int i = corner[0] * tileSide + k / 4 * 16 + high, j = corner[1] * tileSide + k % 4 * 16 + low;
        if (i < width && j < width)
            p.next[(run * width + i) * width + j] = sums[k] + recent[k];
    }
}

/// Adds the runs in order, and mirrors the lower triangle.
KERNEL(addTiles, 256, 1)
{
    const unsigned width = p.width, entry = blockIdx.x * 256 + threadIdx.x, i = entry / width, j = entry % width;
    if (i >= width || j > i)
        return;
    double sum = 0;
#pragma unroll 8
    for (int run = 0; run < p.runs; ++run)
        sum += __ldg(p.next + (long long)run * width * width + entry);
    p.square[entry] = p.square[j * width + i] = sum;
}

/// Reflects the columns after `pivot` by the vector that it holds. A warp takes a column at a time.
__device__ __forceinline__ void reflect(const Params& p, double* block, int rows, int pivot, double scale)
{
    const double* const normal = block + pivot * p.rows;
    for (int column = pivot + 1 + (int)threadIdx.x / 32; column < p.width; column += 8) {
        double* const values = block + column * p.rows;
        double along = 0;
#pragma unroll 4
        for (int row = pivot + (int)threadIdx.x % 32; row < rows; row += 32)
            along += normal[row] * values[row];
        along = scale * sumOverLanes<32>(along);
#pragma unroll 4
        for (int row = pivot + (int)threadIdx.x % 32; row < rows; row += 32)
            values[row] -= along * normal[row];
    }
}

/// Householder's QR of a run of rows for each block. Their triangles are stacked in `p.next`.
KERNEL(triangulate, 256, 2)
{
    SHARED_MEMORY(shared);
    double* const block = p.matrix + blockIdx.x * p.rowsEach;
    const int width = p.width, rows = lesser(p.rowsEach, p.rows - blockIdx.x * p.rowsEach);
    for (int pivot = 0; pivot < lesser(width, rows); ++pivot) {
        double* const normal = block + pivot * p.rows;
        const double top = normal[pivot];
        double squares = 0;
        for (int row = pivot + (int)threadIdx.x; row < rows; row += 256)
            squares += normal[row] * normal[row];
        const double norm = sqrt(sumOverBlock(squares, (double*)shared)), diagonal = top < 0 ? norm : -norm;
        if (threadIdx.x == 0)
            normal[pivot] = top - diagonal;
        __syncthreads();
        reflect(p, block, rows, pivot, norm > 1e-150 ? 1 / (norm * (norm + fabs(top))) : 0);
        __syncthreads();
        if (threadIdx.x == 0)
            normal[pivot] = diagonal;
    }
    __syncthreads();
    for (int entry = threadIdx.x; entry < width * width; entry += 256) {
        const int column = entry / width, row = entry % width;
        p.next[(column * p.runs + blockIdx.x) * width + row]
            = row <= column && row < rows ? block[column * p.rows + row] : 0;
    }
}
