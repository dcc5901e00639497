// Sums by cell and bin, as integers, so that the order of the atomics does not matter. A block takes a run of one
// cell's points. Where the bins fit, it sums them in shared memory first.

using Word = unsigned long long;
constexpr double unit = 2147483648.0;

KERNEL(bin, 256, 1)
{
    SHARED_MEMORY(shared);
    const unsigned cell = blockIdx.x / (unsigned)p.splits,
                   first = blockIdx.x % (unsigned)p.splits * (unsigned)p.pointsPerBlock, words = p.words;
    Word* const total = p.sums + (long long)cell * words;
    Word* const own = inShared ? (Word*)shared : total;
    for (unsigned word = threadIdx.x; inShared && word < words; word += 256)
        own[word] = 0;
    __syncthreads();

    unsigned index[rank] = {};
    locate<~reducedAxes>(index, p.extent, cell);
#pragma unroll 4
    for (unsigned point = first + threadIdx.x; point < lesser<unsigned>(first + p.pointsPerBlock, p.points);
         point += 256) {
        locate<reducedAxes>(index, p.extent, point);
        double values[outputs];
        Line(p, index).at(p, index[lineAxis], values);
#pragma unroll
        for (int k = 1; k < outputs && !isnan(values[0]); ++k) {
            Word* const sum = own + ((unsigned)values[0] * (outputs - 1) + k - 1) * 2;
            const long long high = (long long)(values[k] * unit), low = (long long)((values[k] * unit - high) * unit);
            atomicAdd(sum, (Word)high);
            if (low != 0)
                atomicAdd(sum + 1, (Word)low);
        }
    }
    __syncthreads();
    for (unsigned word = threadIdx.x; inShared && word < words; word += 256)
        if (own[word] != 0)
            atomicAdd(total + word, own[word]);
}
