// Loading two real lines as one complex line of a BlockFft, and finding their trends.

/// Turns the sum of the values times their distance from the middle into the slope of the best line.
template <int length>
constexpr Real slopePerMoment = 12 / (length * ((double)length * length - 1));

struct Loaded {
    double reference, weight;
};

/// Fills the real (0) or the imaginary part with a line, less its value at `origin`.
template <int part, class Fft>
__device__ __forceinline__ Loaded loadLine(const Params& p, const Fft& fft, const Line& line, unsigned origin,
                                           Complex (&v)[Fft::points])
{
    double first[outputs];
    line.at(p, origin, first);
#pragma unroll
    for (int j = 0; j < Fft::points; ++j) {
        double values[outputs];
        line.at(p, fft.place(j), values);
        // A float32 field needs no trip through float64: the difference of two floats is rounded once either way.
        (part == 0 ? v[j].x : v[j].y) = plainLoad ? (Real)values[0] - (Real)first[0] : (Real)(values[0] - first[0]);
    }
    return {first[0], first[1]};
}

/// Of both lines. The slope is 0 unless the trend is `linear`.
struct LineTrend {
    Complex level, slope;

    template <class Fft>
    __device__ __forceinline__ static LineTrend of(const Fft& fft, const Complex (&v)[Fft::points])
    {
        constexpr int length = Fft::points * Fft::team;
        Complex total = {}, moment = {};
#pragma unroll
        for (int j = 0; j < Fft::points; ++j) {
            total = total + v[j];
            moment = moment + v[j] * fft.fromMiddle(j);
        }
        return {fft.sum(total) * (Real(1) / length), linear ? fft.sum(moment) * slopePerMoment<length> : Complex{}};
    }

    [[nodiscard]] __device__ __forceinline__ Complex at(Real fromMiddle) const
    {
        return linear ? level + slope * fromMiddle : level;
    }
};
