// Comes first in every kernel. Kernels include no header, because NVRTC finds none.

#define gap __longlong_as_double(0x7ff8000000000000LL)
#define infinity __longlong_as_double(0x7ff0000000000000LL)
#define KERNEL(name, threads, blocks)                                                                                  \
    extern "C" __global__ void __launch_bounds__(threads, blocks) name(const __grid_constant__ Params p)
#define SHARED_MEMORY(name) extern __shared__ __align__(16) char name[]

constexpr unsigned allLanes = 0xffffffffU;

/// A complex number, which moves in one access.
template <class T>
struct alignas(2 * sizeof(T)) Pair {
    T x, y;
};

template <class T>
__device__ __forceinline__ T lesser(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
__device__ __forceinline__ T greater(T a, T b)
{
    return b > a ? b : a;
}

/// Sets the entries of `index` for the axes in a bit set, from a position that counts through them, last fastest.
template <int axes, int rank, class Count>
__device__ __forceinline__ void locate(Count (&index)[rank], const long long (&extent)[rank], Count position)
{
#pragma unroll
    for (int axis = rank - 1; axis >= 0; --axis) {
        if (!(axes >> axis & 1))
            continue;
        const bool slowest = (axes & ((1 << axis) - 1)) == 0;
        index[axis] = slowest ? position : position % (Count)extent[axis];
        position = slowest ? 0 : position / (Count)extent[axis];
    }
}

/// The sum over aligned groups of `lanes` threads of a warp, given to each. The whole warp must call it.
template <int lanes, class T>
__device__ __forceinline__ T sumOverLanes(T value)
{
#pragma unroll
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(allLanes, value, distance);
    return value;
}

/// Likewise, the largest.
template <int lanes, class T>
__device__ __forceinline__ T largestOverLanes(T value)
{
#pragma unroll
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value = greater(value, __shfl_xor_sync(allLanes, value, distance));
    return value;
}
