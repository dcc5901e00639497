// Power along one axis in a single read: trim, detrend, window, transform and accumulate, all in registers.
//
// A slot takes two real lines as one complex line. The sum of their powers at k is (|Z[k]|² + |Z[n − k]|²) / 2, so
// threads accumulate |Z|² and `fold` separates the pairs once. An item is one slot's share of one cell's lines.

using Fft = BlockFft<length, threads, across>;

struct Loaded {
    Real reference, weight;
    bool present;
};

template <int part>
__device__ __forceinline__ Loaded load(const Params& p, const Fft& fft, unsigned cell, unsigned member,
                                       Complex (&v)[16])
{
    unsigned index[rank] = {};
    locateLine(index, p, cell, lesser<unsigned>(member, p.members - 1));
    const Line line(p, index);
    double first[outputs];
    line.at(p, 0, first);
#pragma unroll
    for (int j = 0; j < 16; ++j) {
        double values[outputs];
        line.at(p, fft.member + j * Fft::team, values);
        (part == 0 ? v[j].x : v[j].y) = difference(values[0], first[0]);
    }
    return {(Real)first[0], (Real)first[1], member < p.members};
}

KERNEL(power, threads, 512 / threads / (sizeof(Real) / 4) + (threads == 512 && sizeof(Real) == 8))
{
    SHARED_MEMORY(shared);
    const Fft fft(shared);
    const unsigned cells = p.cells, splits = p.splits;
    const unsigned item = lesser<unsigned>(blockIdx.x * Fft::slots + fft.slot, cells * splits - 1);
    const unsigned cell = cellsAdjacent ? item % cells : item / splits;
    const unsigned split = cellsAdjacent ? item / cells : item % splits;
    const Real fromMiddle = fft.member - Real(0.5) * (length - 1);

    Real sums[16] = {};
    Real energy = 0, skipped = 0;
    double weight = 0;
    for (unsigned round = 0; round < (unsigned)p.rounds; ++round) {
        Complex v[16];
        const Loaded a = load<0>(p, fft, cell, 2 * round * splits + split, v);
        const Loaded b = load<1>(p, fft, cell, (2 * round + 1) * splits + split, v);
        Complex total = {}, moment = {};
#pragma unroll
        for (int j = 0; j < 16; ++j) {
            total = {total.x + v[j].x, total.y + v[j].y};
            moment
                = {moment.x + (fromMiddle + j * Fft::team) * v[j].x, moment.y + (fromMiddle + j * Fft::team) * v[j].y};
        }
        total = fft.sum(total);
        moment = linear ? fft.sum(moment) : Complex{};
        const bool useA = a.present && isFinite(total.x) && a.weight >= 0,
                   useB = b.present && isFinite(total.y) && b.weight >= 0;
        weight += (useA ? (double)a.weight : 0) + (useB ? (double)b.weight : 0);
        skipped += (a.present && !useA) + (b.present && !useB);

        constexpr Real perMoment = 12 / (length * ((double)length * length - 1));
        const Complex level
            = removeMean ? Complex{total.x / length, total.y / length} : Complex{-a.reference, -b.reference};
        const Complex scale = {weighted ? (Real)sqrt(a.weight) : 1, weighted ? (Real)sqrt(b.weight) : 1};
#pragma unroll
        for (int j = 0; j < 16; ++j) {
            const Real window = __ldg((const Real*)p.window + fft.member + j * Fft::team);
            const Real lever = linear ? perMoment * (fromMiddle + j * Fft::team) : 0;
            const Complex trend = linear ? Complex{level.x + lever * moment.x, level.y + lever * moment.y} : level;
            v[j] = {useA ? (v[j].x - trend.x) * (window * scale.x) : 0,
                    useB ? (v[j].y - trend.y) * (window * scale.y) : 0};
            energy += v[j].x * v[j].x + v[j].y * v[j].y;
        }
        fft.run(v, (const Complex*)p.twiddles);
#pragma unroll
        for (int j = 0; j < 16; ++j)
            sums[j] += v[j].x * v[j].x + v[j].y * v[j].y;
    }
    energy = fft.sum({energy, 0}).x;

    // Slots past the last item repeat it, and write the same values.
    const long long place = (long long)cell * splits + split;
#pragma unroll
    for (int j = 0; j < 16; ++j)
        ((Real*)p.partials)[place * length + fft.member + j * Fft::team] = sums[j];
    if (fft.member == 0) {
        p.partialTotals[3 * place + Weight] = weight;
        p.partialTotals[3 * place + Skipped] = skipped;
        p.partialTotals[3 * place + EnergyA] = energy;
    }
}

/// Adds the splits in float64. A block takes 32 entries of one cell, its bins and then its totals, 8 splits at a time.
KERNEL(fold, 256, 1)
{
    __shared__ double parts[8][32];
    constexpr int bins = length / 2 + 1, tiles = (bins + totalCount + 31) / 32;
    const unsigned cell = blockIdx.x / tiles, lane = threadIdx.x % 32, entry = blockIdx.x % tiles * 32 + lane;
    double total = 0;
    for (unsigned split = threadIdx.x / 32; split < (unsigned)p.splits; split += 8) {
        const long long place = (long long)cell * p.splits + split;
        const Real* sums = (const Real*)p.partials + place * length;
        if (entry < bins)
            total += 0.5 * ((double)sums[entry] + (double)sums[(length - entry) % length]);
        else if (entry < bins + 3)
            total += p.partialTotals[3 * place + entry - bins];
    }
    parts[threadIdx.x / 32][lane] = total;
    __syncthreads();
    for (int part = 1; part < 8; ++part)
        total += parts[part][lane];
    if (threadIdx.x < 32 && entry < bins)
        p.power[(long long)cell * bins + entry] = total;
    else if (threadIdx.x < 32 && entry < bins + totalCount)
        p.totals[(long long)cell * totalCount + entry - bins] = total;
}
