// Stockham FFTs inside a block, of lengths 2ⁿ, 3·2ⁿ and 5·2ⁿ. Each thread holds 16, 12 or 20 points in registers, so a
// power of two of threads make one transform, and the block has several such slots. Each pass has the largest radix
// that divides both a thread's points and what is left of the length.

using Complex = Pair<Real>;

__device__ __forceinline__ Complex operator+(Complex a, Complex b)
{
    return {a.x + b.x, a.y + b.y};
}

__device__ __forceinline__ Complex operator-(Complex a, Complex b)
{
    return {a.x - b.x, a.y - b.y};
}

__device__ __forceinline__ Complex operator*(Complex a, Real factor)
{
    return {a.x * factor, a.y * factor};
}

__device__ __forceinline__ Complex times(Complex a, Complex b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/// exp(−2πi·k/size), by its series, so that the compiler knows it.
template <int size>
struct Roots {
    Complex at[size] = {};

    __device__ constexpr Roots()
    {
        for (int k = 0; k < size; ++k) {
            const double angle = 6.283185307179586476925 * (2 * k > size ? size - k : -k) / size;
            double cosine = 1, sine = 1;
            for (int n = 30; n > 0; n -= 2) {
                cosine = 1 - cosine * angle * angle / (n * (n - 1));
                sine = 1 - sine * angle * angle / (n * (n + 1));
            }
            at[k] = {(Real)cosine, (Real)(sine * angle)};
        }
    }
};

/// value · exp(−2πi·k/size), for less than half a turn.
template <int size>
__device__ __forceinline__ Complex turned(Complex value, int k)
{
    constexpr Roots<size> roots;
    if (size % 4 == 0 && 4 * k >= size) {
        value = {value.y, -value.x};
        k -= size / 4;
    }
    if (8 * k == size)
        return Complex{value.x + value.y, value.y - value.x} * roots.at[k].x;
    return k == 0 ? value : times(value, roots.at[k]);
}

/// For sizes 1, 3 and 5. Points k and size − k share their products.
template <int size, int stride>
__device__ __forceinline__ void oddDft(const Complex* in, Complex* out)
{
    constexpr Roots<size> roots;
    out[0] = in[0];
#pragma unroll
    for (int k = 1; 2 * k < size; ++k) {
        Complex even = in[0], odd = {};
#pragma unroll
        for (int i = 1; 2 * i < size; ++i) {
            even = even + (in[i * stride] + in[(size - i) * stride]) * roots.at[i * k % size].x;
            odd = odd + (in[i * stride] - in[(size - i) * stride]) * roots.at[i * k % size].y;
        }
        out[0] = out[0] + (in[k * stride] + in[(size - k) * stride]);
        out[k] = {even.x - odd.y, even.y + odd.x};
        out[size - k] = {even.x + odd.y, even.y - odd.x};
    }
}

/// The DFT of every `stride`-th value. It unrolls to straight code on registers.
template <int size, int stride>
__device__ __forceinline__ void dft(const Complex* in, Complex* out)
{
    if constexpr (size % 2 == 1) {
        oddDft<size, stride>(in, out);
    } else {
        Complex even[size / 2], odd[size / 2];
        dft<size / 2, 2 * stride>(in, even);
        dft<size / 2, 2 * stride>(in + stride, odd);
#pragma unroll
        for (int k = 0; k < size / 2; ++k) {
            const Complex term = turned<size>(odd[k], k);
            out[k] = even[k] + term;
            out[k + size / 2] = even[k] - term;
        }
    }
}

__device__ constexpr int commonDivisor(int a, int b)
{
    return b == 0 ? a : commonDivisor(b, a % b);
}

/// `across` makes neighbouring threads belong to neighbouring slots, for lines that lie side by side in memory.
template <int length, int threads, bool across>
struct BlockFft {
    static constexpr int points = length % 3 == 0 ? 12 : length % 5 == 0 ? 20 : 16;
    static constexpr int team = length / points;
    static constexpr int slots = threads / team;

    const int slot = across ? threadIdx.x % slots : threadIdx.x / team;
    const int member = across ? threadIdx.x / slots : threadIdx.x % team;
    char* const shared; ///< `points` + 1 complex numbers for each thread.

    __device__ explicit BlockFft(char* memory)
        : shared(memory)
    {
    }

    /// Where this thread's point `j` lies in the line.
    __device__ __forceinline__ int place(int j) const { return member + j * team; }
    __device__ __forceinline__ Real fromMiddle(int j) const { return (member - Real(0.5) * (length - 1)) + j * team; }

    __device__ __forceinline__ static void sync()
    {
        if constexpr (across || team > 32)
            __syncthreads();
        else
            __syncwarp();
    }

    /// A spare element after every `points` spreads the scattered writes over the banks.
    __device__ __forceinline__ Complex& cell(unsigned i) const
    {
        const unsigned padded = i + i / points;
        return ((Complex*)shared)[across ? padded * slots + slot : slot * (length + team) + padded];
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
                value = value + cell(part);
        }
        return value;
    }

    /// In place, leaving the bins where the points were. For each pass after the first, `twiddles` holds
    /// exp(−2πi·q·k / (done · radix)) at q · done + k, so that neighbouring threads read neighbours.
    template <int done = 1>
    __device__ __forceinline__ void run(Complex (&v)[points], const Complex* twiddles) const
    {
        constexpr int radix = commonDivisor(length / done, points);
        constexpr int butterflies = points / radix;
        constexpr bool last = done * radix == length;
        if constexpr (!last)
            sync();
#pragma unroll
        for (int m = 0; m < butterflies; ++m) {
            const unsigned butterfly = place(m);
            const unsigned k = butterfly % done;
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
            for (int j = 0; j < points; ++j)
                v[j] = cell(place(j));
            run<done * radix>(v, twiddles + (done > 1 ? done * radix : 0));
        }
    }
};
