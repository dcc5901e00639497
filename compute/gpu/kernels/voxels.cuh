// A thread for each voxel, whose line runs along the samples. Neighbouring threads read neighbouring memory.
// `Real` is float where that holds the values exactly, so that they can be tested and chosen without float64.

__device__ __forceinline__ Line lineOfVoxel(const Params& p, unsigned voxel)
{
    unsigned index[rank] = {};
    locate<~(1 << lineAxis)>(index, p.extent, lesser<unsigned>(voxel, p.voxels - 1));
    return Line(p, index);
}

/// The value of the sample at a position of the task's list.
__device__ __forceinline__ Real valueAt(const Params& p, const Line& line, int position)
{
    double values[outputs];
    line.at(p, __ldg(p.samples + position), values);
    return (Real)values[0];
}

/// There are few voxels for a GPU, so each thread keeps many loads in flight. Positions past `end` repeat the last,
/// so that no branch comes between the loads.
template <int batch>
__device__ __forceinline__ void loadSamples(const Params& p, const Line& line, int first, int end,
                                            Real (&values)[batch])
{
#pragma unroll
    for (int k = 0; k < batch; ++k)
        values[k] = valueAt(p, line, lesser(first + k, end - 1));
}

/// Calls `visit(position, value − reference)` for every sample, and then with zeros to fill the last batch.
template <class Visit>
__device__ __forceinline__ void forEachSample(const Params& p, const Line& line, double reference, Visit visit)
{
    constexpr int batch = 16;
    const int used = p.used;
    for (int first = 0; first < used; first += batch) {
        Real values[batch];
        loadSamples(p, line, first, used, values);
#pragma unroll
        for (int k = 0; k < batch; ++k)
            visit(lesser(first + k, used - 1), first + k < used ? values[k] - reference : 0);
    }
}

/// The dot product of one row of `p.basis` with the values less a reference.
__device__ __forceinline__ double projection(const Params& p, const Line& line, int row, double reference)
{
    const double* const along = p.basis + row * p.used;
    double sum = 0;
    forEachSample(p, line, reference, [&](int position, double shifted) { sum += __ldg(along + position) * shifted; });
    return sum;
}
