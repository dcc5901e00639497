// What all the power kernels share: finding a line, and the totals of PowerSums.

enum Total { Weight, Skipped, EnergyA, EnergyB, EnergyAB, totalCount };

__device__ __forceinline__ void locateLine(unsigned (&index)[rank], const Params& p, unsigned cell, unsigned member)
{
    locate<keptAxes>(index, p.extent, cell);
    locate<averagedAxes>(index, p.extent, member);
}

// A block of 256 threads sums 256 / groups entries, each shared by `groups` threads of different warps.

template <int groups>
__device__ __forceinline__ unsigned groupOfThread()
{
    return threadIdx.x / (256 / groups);
}

template <int groups>
__device__ __forceinline__ unsigned entryOfThread()
{
    return blockIdx.x * (256 / groups) + threadIdx.x % (256 / groups);
}

/// Gives the sum to the threads of group 0. The whole block must call it.
template <int groups>
__device__ __forceinline__ double sumOverGroups(double value)
{
    if constexpr (groups > 1) {
        __shared__ double parts[256];
        __syncthreads();
        parts[threadIdx.x] = value;
        __syncthreads();
        for (int other = 1; other < groups && groupOfThread<groups>() == 0; ++other)
            value += parts[other * (256 / groups) + threadIdx.x];
    }
    return value;
}

/// The chunk with a cell's first member sets its sums, so they need no clearing.
__device__ __forceinline__ void addTo(long long firstMember, double& total, double value)
{
    total = firstMember == 0 ? value : total + value;
}
