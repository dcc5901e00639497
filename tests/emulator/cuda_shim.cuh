// What kernel source needs of CUDA, for the host compiler. The emulator runs one block at a time, and each of its
// threads as a fibre, so a static is as good as shared memory.

#define __global__
#define __device__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __restrict__
#define __shared__ static
#define SHARED_MEMORY(name) char* const name = emulatorState.shared

struct EmulatorIndex {
    unsigned x;
};

/// Matches ThreadState in block_scheduler.h.
struct EmulatorState {
    EmulatorIndex threadIdx, blockIdx, blockDim, gridDim;
    char* shared;
    unsigned long long* exchange;
    void (*wait)(int scope);
};

extern "C" {
EmulatorState emulatorState;

double fabs(double), sqrt(double), floor(double), ceil(double), rint(double), erf(double);
double exp(double), log(double), log2(double), log10(double), pow(double, double), hypot(double, double);
double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double), atan2(double, double);
double sinh(double), cosh(double), tanh(double), fmax(double, double);
float fmaxf(float, float);
}

#define threadIdx emulatorState.threadIdx
#define blockIdx emulatorState.blockIdx
#define blockDim emulatorState.blockDim
#define gridDim emulatorState.gridDim

inline bool isnan(double value)
{
    return value != value;
}

inline double __longlong_as_double(long long bits)
{
    return __builtin_bit_cast(double, bits);
}

inline long long __double_as_longlong(double value)
{
    return __builtin_bit_cast(long long, value);
}

template <class T>
T __ldg(const T* address)
{
    return *address;
}

template <class T>
T atomicAdd(T* address, T value)
{
    return (*address += value) - value;
}

template <class T>
T atomicMax(T* address, T value)
{
    const T before = *address;
    *address = value > before ? value : before;
    return before;
}

inline void __syncwarp()
{
    emulatorState.wait(1);
}

inline void __syncthreads()
{
    emulatorState.wait(2);
}

template <class T>
T __shfl_sync(unsigned, T value, unsigned lane)
{
    __builtin_memcpy(&emulatorState.exchange[threadIdx.x], &value, sizeof value);
    __syncwarp();
    __builtin_memcpy(&value, &emulatorState.exchange[threadIdx.x / 32 * 32 + lane % 32], sizeof value);
    __syncwarp();
    return value;
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned distance)
{
    return __shfl_sync(mask, value, threadIdx.x ^ distance);
}

// In place of the inline PTX of scan.cuh, with the fragment layouts of the PTX manual.
#define EMULATED

inline unsigned short toHalf(float value)
{
    return __builtin_bit_cast(unsigned short, (_Float16)value);
}

inline float fromHalf(unsigned short half)
{
    return __builtin_bit_cast(_Float16, half);
}

inline void multiplyAdd(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1)
{
    static float left[32][16][16], right[32][16][8];
    const unsigned warp = threadIdx.x / 32, group = threadIdx.x % 32 / 4, pair = threadIdx.x % 4 * 2;
    for (int half = 0; half < 2; ++half) {
        for (int word = 0; word < 4; ++word)
            left[warp][group + word % 2 * 8][pair + word / 2 * 8 + half] = fromHalf(a[word] >> 16 * half);
        right[warp][pair + half][group] = fromHalf(b0 >> 16 * half);
        right[warp][pair + 8 + half][group] = fromHalf(b1 >> 16 * half);
    }
    __syncwarp();
    for (int entry = 0; entry < 4; ++entry)
        for (int k = 0; k < 16; ++k)
            sums[entry] += left[warp][group + entry / 2 * 8][k] * right[warp][k][pair + entry % 2];
    __syncwarp();
}

// Replaces the prelude's: the emulator calls kernels through a pointer to their arguments.
#define KERNEL(name, threads, blocks)                                                                                  \
    static void name##Body(const Params& p);                                                                           \
    extern "C" const unsigned long name##Limits[2] = {sizeof(Params), threads};                                        \
    extern "C" void name(const void* params)                                                                           \
    {                                                                                                                  \
        name##Body(*(const Params*)params);                                                                            \
    }                                                                                                                  \
    static void name##Body(const Params& p)
