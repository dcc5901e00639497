// What all the power kernels share: finding a line, and the totals of PowerSums.

enum Total { Weight, Skipped, EnergyA, EnergyB, EnergyAB, totalCount };

__device__ __forceinline__ void locateLine(unsigned (&index)[rank], const Params& p, unsigned cell, unsigned member)
{
    locate<keptAxes>(index, p.extent, cell);
    locate<averagedAxes>(index, p.extent, member);
}

/// A float32 field needs no trip through float64: the difference of two floats is rounded once either way.
__device__ __forceinline__ Real difference(double value, double reference)
{
    return plainLoad ? (Real)value - (Real)reference : (Real)(value - reference);
}

template <class T>
__device__ __forceinline__ bool isFinite(T value)
{
    return value - value == 0;
}
