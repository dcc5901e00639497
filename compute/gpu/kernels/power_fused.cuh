// Power along one axis in a single read: trim, detrend, window, transform and accumulate, all in registers.
//
// A slot takes two real lines as one complex line. The sum of their powers at k is (|Z[k]|² + |Z[n − k]|²) / 2, so
// threads accumulate |Z|² and `fold` separates the pairs once. An item is one slot's share of one cell's lines.

using Fft = BlockFft<length, threads, across>;

template <int part>
__device__ __forceinline__ Loaded load(const Params& p, const Fft& fft, unsigned cell, unsigned member,
                                       Complex (&v)[Fft::points])
{
    unsigned index[rank] = {};
    locateLine(index, p, cell, lesser<unsigned>(member, p.members - 1));
    return loadLine<part>(p, fft, Line(p, index), 0, v);
}

KERNEL(power, threads, 512 / threads / (sizeof(Real) / 4) + (threads == 512 && sizeof(Real) == 8))
{
    SHARED_MEMORY(shared);
    const Fft fft(shared);
    const unsigned cells = p.cells, splits = p.splits;
    const unsigned item = lesser<unsigned>(blockIdx.x * Fft::slots + fft.slot, cells * splits - 1);
    const unsigned cell = cellsAdjacent ? item % cells : item / splits;
    const unsigned split = cellsAdjacent ? item / cells : item % splits;

    Real sums[Fft::points] = {};
    Real energy = 0;
    int used = 0, skipped = 0;
    double weight = 0;
    for (unsigned round = 0; round < (unsigned)p.rounds; ++round) {
        const unsigned memberA = 2 * round * splits + split, memberB = memberA + splits;
        Complex v[Fft::points];
        const Loaded a = load<0>(p, fft, cell, memberA, v), b = load<1>(p, fft, cell, memberB, v);
        LineTrend trend = LineTrend::of(fft, v);
        const bool hasA = memberA < p.members, useA = hasA && isfinite(trend.level.x) && (!weighted || a.weight >= 0);
        const bool hasB = memberB < p.members, useB = hasB && isfinite(trend.level.y) && (!weighted || b.weight >= 0);
        used += useA + useB;
        skipped += hasA + hasB - useA - useB;
        // Lines of one weight need only be counted.
        weight = weighted ? weight + (useA ? a.weight : 0) + (useB ? b.weight : 0) : a.weight;

        if constexpr (!removeMean)
            trend.level = {-(Real)a.reference, -(Real)b.reference};
        const Complex scale = weighted ? Complex{sqrt((Real)a.weight), sqrt((Real)b.weight)} : Complex{1, 1};
#pragma unroll
        for (int j = 0; j < Fft::points; ++j) {
            const Real window = __ldg((const Real*)p.window + fft.place(j));
            const Complex rest = v[j] - trend.at(fft.fromMiddle(j));
            v[j] = {useA ? rest.x * (window * scale.x) : 0, useB ? rest.y * (window * scale.y) : 0};
            energy += v[j].x * v[j].x + v[j].y * v[j].y;
        }
        fft.run(v, (const Complex*)p.twiddles);
#pragma unroll
        for (int j = 0; j < Fft::points; ++j)
            sums[j] += v[j].x * v[j].x + v[j].y * v[j].y;
    }
    energy = fft.sum({energy, 0}).x;

    // Slots past the last item repeat it, and write the same values.
    const long long place = (long long)cell * splits + split;
#pragma unroll
    for (int j = 0; j < Fft::points; ++j)
        ((Real*)p.partials)[place * length + fft.place(j)] = sums[j];
    if (fft.member == 0) {
        p.partialTotals[3 * place + Weight] = weighted ? weight : weight * used;
        p.partialTotals[3 * place + Skipped] = skipped;
        p.partialTotals[3 * place + EnergyA] = energy;
    }
}

/// Adds the splits in float64. A block takes 32 entries of one cell, its bins and then its totals, 8 splits at a time.
KERNEL(fold, 256, 1)
{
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
    total = sumOverGroups<8>(total);
    if (threadIdx.x < 32 && entry < bins)
        p.power[(long long)cell * bins + entry] = total;
    else if (threadIdx.x < 32 && entry < bins + totalCount)
        p.totals[(long long)cell * totalCount + entry - bins] = total;
}
