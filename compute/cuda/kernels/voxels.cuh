// A thread for each voxel, whose line runs along the samples. Neighbouring threads read neighbouring memory.

__device__ __forceinline__ Line lineOfVoxel(const Params& p, unsigned voxel)
{
    unsigned index[rank] = {};
    locate<~(1 << lineAxis)>(index, p.extent, lesser<unsigned>(voxel, p.voxels - 1));
    return Line(p, index);
}

/// The value of the sample at a position of the task's list.
__device__ __forceinline__ double valueAt(const Params& p, const Line& line, int position)
{
    double values[outputs];
    line.at(p, __ldg(p.samples + position), values);
    return values[0];
}

/// The dot product of one row of `p.basis` with the values less a reference.
__device__ __forceinline__ double projection(const Params& p, const Line& line, int row, double reference)
{
    double sum = 0;
#pragma unroll 8
    for (int position = 0; position < p.used; ++position)
        sum += __ldg(p.basis + row * p.used + position) * (valueAt(p, line, position) - reference);
    return sum;
}
