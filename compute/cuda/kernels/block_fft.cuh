// Stockham FFTs of power-of-two lengths inside a block. Each thread holds 16 points in registers, so length / 16
// threads make one transform, and the block has several such slots. Passes are of radix 16, then of what is left.

using Complex = Pair<Real>;

__device__ __forceinline__ Complex times(Complex a, Complex b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/// value · exp(−2πi·sixteenths/16), for 0 to 7 sixteenths.
__device__ __forceinline__ Complex turned(Complex value, int sixteenths)
{
    constexpr Real cosine = 0.92387953251128675613, sine = 0.38268343236508977173, root = 0.70710678118654752440;
    if (sixteenths >= 4)
        value = {value.y, -value.x};
    switch (sixteenths % 4) {
    case 1: return times(value, {cosine, -sine});
    case 2: return {root * (value.x + value.y), root * (value.y - value.x)};
    case 3: return times(value, {sine, -cosine});
    default: return value;
    }
}

/// The DFT of every `stride`-th value. It unrolls to straight code on registers.
template <int size, int stride>
__device__ __forceinline__ void dft(const Complex* in, Complex* out)
{
    if constexpr (size == 1) {
        out[0] = in[0];
    } else {
        Complex even[size / 2], odd[size / 2];
        dft<size / 2, 2 * stride>(in, even);
        dft<size / 2, 2 * stride>(in + stride, odd);
#pragma unroll
        for (int k = 0; k < size / 2; ++k) {
            const Complex term = turned(odd[k], k * (16 / size));
            out[k] = {even[k].x + term.x, even[k].y + term.y};
            out[k + size / 2] = {even[k].x - term.x, even[k].y - term.y};
        }
    }
}

/// `across` makes neighbouring threads belong to neighbouring slots, for lines that lie side by side in memory.
template <int length, int threads, bool across>
struct BlockFft {
    static constexpr int team = length / 16;
    static constexpr int slots = threads / team;

    const int slot = across ? threadIdx.x % slots : threadIdx.x / team;
    const int member = across ? threadIdx.x / slots : threadIdx.x % team; ///< Holds the points member + j · team.
    char* const shared; ///< 17 complex numbers for each thread.

    __device__ explicit BlockFft(char* memory)
        : shared(memory)
    {
    }

    __device__ __forceinline__ static void sync()
    {
        if constexpr (across || team > 32)
            __syncthreads();
        else
            __syncwarp();
    }

    /// One spare element in 16 keeps both the scattered writes and the reads free of bank conflicts.
    __device__ __forceinline__ Complex& cell(int i) const
    {
        return ((Complex*)shared)[across ? (i + i / 16) * slots + slot : slot * (17 * team) + i + i / 16];
    }

    /// The sum over the team, given to each of its threads.
    __device__ __forceinline__ Complex sum(Complex value) const
    {
        constexpr int step = across ? slots : 1;
        constexpr int inWarp = step >= 32 ? 1 : team < 32 / step ? team : 32 / step;
#pragma unroll
        for (int distance = step; distance < step * inWarp; distance *= 2)
            value = {value.x + __shfl_xor_sync(allLanes, value.x, distance),
                     value.y + __shfl_xor_sync(allLanes, value.y, distance)};
        if constexpr (inWarp < team) {
            sync();
            if (member % inWarp == 0)
                cell(member / inWarp) = value;
            sync();
            value = {};
#pragma unroll
            for (int part = 0; part < team / inWarp; ++part)
                value = {value.x + cell(part).x, value.y + cell(part).y};
        }
        return value;
    }

    /// In place, leaving the bins where the points were. For each pass after the first, `twiddles` holds
    /// exp(−2πi·q·k / (done · radix)) at q · done + k, so that neighbouring threads read neighbours.
    template <int done = 1>
    __device__ __forceinline__ void run(Complex (&v)[16], const Complex* twiddles) const
    {
        constexpr int radix = length / done < 16 ? length / done : 16;
        constexpr int butterflies = 16 / radix;
        constexpr bool last = done * radix == length;
        if constexpr (!last)
            sync();
#pragma unroll
        for (int m = 0; m < butterflies; ++m) {
            const int butterfly = member + m * team;
            const int k = butterfly % done;
            Complex out[radix];
#pragma unroll
            for (int q = 1; q < radix && done > 1; ++q)
                v[m + q * butterflies] = times(v[m + q * butterflies], twiddles[q * done + k]);
            dft<radix, butterflies>(v + m, out);
#pragma unroll
            for (int q = 0; q < radix; ++q)
                (last ? v[m + q * butterflies] : cell((butterfly - k) * radix + k + q * done)) = out[q];
        }
        if constexpr (!last) {
            sync();
#pragma unroll
            for (int j = 0; j < 16; ++j)
                v[j] = cell(member + j * team);
            run<done * radix>(v, twiddles + (done > 1 ? done * radix : 0));
        }
    }
};
