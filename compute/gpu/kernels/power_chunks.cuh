// Power over any axes and lengths. The host walks through chunks of lines that fit the L2 cache: `fit` finds each
// line's trend, `pack` writes it detrended and windowed for cuFFT, and `addBins` or `addRings` accumulates.
//
// A line is cut into parts, each a run of pieces of its rows. `lanes` threads take a part: a warp where rows lie along
// memory, and otherwise one thread, beside those of the neighbouring lines.

constexpr int signals = outputs - 1;
constexpr int channels = signals == 1 ? 1 : 4;
constexpr int fitTerms = 1 + rank; ///< The sum, and a moment along each axis.

struct Part {
    unsigned line, part, lane;
    bool live;
    unsigned index[rank];
    double first[outputs]; ///< The values at the line's origin, with its weight.
};

/// Lines are numbered within the chunk.
__device__ __forceinline__ unsigned lineOf(const Params& p, unsigned cell, unsigned member)
{
    return cellsAdjacent ? member * (unsigned)p.chunkCells + cell : cell * (unsigned)p.chunkMembers + member;
}

__device__ __forceinline__ void openLine(const Params& p, Part& part)
{
    const unsigned cells = p.chunkCells, members = p.chunkMembers;
    locateLine(part.index, p, p.firstCell + (cellsAdjacent ? part.line % cells : part.line / members),
               p.firstMember + (cellsAdjacent ? part.line / cells : part.line % members));
    Line(p, part.index).at(p, 0, part.first);
}

__device__ __forceinline__ Part ownPart(const Params& p)
{
    const unsigned lines = p.chunkCells * p.chunkMembers, parts = p.parts;
    const unsigned item = blockIdx.x * (256 / lanes) + threadIdx.x / lanes;
    const unsigned safe = lesser(item, lines * parts - 1);
    Part part = {lanes > 1 ? safe / parts : safe % lines,
                 lanes > 1 ? safe % parts : safe / lines,
                 threadIdx.x % lanes,
                 item == safe,
                 {}};
    openLine(p, part);
    return part;
}

/// Calls `visit(values, position)` for this thread's points, with `part.index` set to each.
template <class Visit>
__device__ __forceinline__ void forEachPoint(const Params& p, Part& part, Visit visit)
{
    const unsigned first = part.part * (unsigned)p.piecesPerPart, pieces = p.pieces, width = p.extent[lineAxis];
    for (unsigned piece = first; part.live && piece < lesser<unsigned>(first + p.piecesPerPart, p.piecesPerLine);
         ++piece) {
        locate<transformedAxes & ~(1 << lineAxis)>(part.index, p.extent, piece / pieces);
        const Line line(p, part.index);
        const unsigned begin = piece % pieces * (unsigned)p.pieceLength,
                       end = lesser<unsigned>(begin + p.pieceLength, width);
        const auto take = [&](unsigned i, const double (&values)[outputs]) {
            part.index[lineAxis] = i;
            visit(values, piece / pieces * width + i);
        };
        // Points past the end repeat the last, so that no branch comes between the loads of a batch.
        for (unsigned i = begin + part.lane; i < end; i += batch * lanes) {
            double values[batch][outputs];
#pragma unroll
            for (int step = 0; step < batch; ++step)
                line.at(p, lesser(i + step * lanes, end - 1), values[step]);
            if (i + (batch - 1) * lanes < end) {
#pragma unroll
                for (int step = 0; step < batch; ++step)
                    take(i + step * lanes, values[step]);
            } else {
#pragma unroll
                for (int step = 0; step < batch - 1; ++step)
                    if (i + step * lanes < end)
                        take(i + step * lanes, values[step]);
            }
        }
    }
}

__device__ __forceinline__ double fromMiddle(const Params& p, const Part& part, int axis)
{
    return part.index[axis] - 0.5 * (p.extent[axis] - 1);
}

__device__ __forceinline__ constexpr bool isFitted(int term)
{
    return term == 0 || (linear && (transformedAxes >> (term - 1) & 1));
}

KERNEL(fit, 256, 1)
{
    Part part = ownPart(p);
    double sums[signals][fitTerms] = {};
    forEachPoint(p, part, [&](const double (&values)[outputs], unsigned) {
#pragma unroll
        for (int k = 0; k < signals * fitTerms; ++k)
            if (isFitted(k % fitTerms))
                sums[k / fitTerms][k % fitTerms] += (values[k / fitTerms] - part.first[k / fitTerms])
                                                    * (k % fitTerms == 0 ? 1 : fromMiddle(p, part, k % fitTerms - 1));
    });
#pragma unroll
    for (int k = 0; k < signals * fitTerms; ++k) {
        const double sum = isFitted(k % fitTerms) ? sumOverLanes<lanes>(sums[k / fitTerms][k % fitTerms]) : 0;
        if (isFitted(k % fitTerms) && part.live && part.lane == 0)
            p.fits[((long long)part.line * signals * fitTerms + k) * p.parts + part.part] = sum;
    }
}

/// What a line loses before its transform, relative to its first values.
struct Trend {
    double terms[signals][fitTerms];
    bool usable;

    /// The lanes of a part share the adding of the parts.
    __device__ __forceinline__ void find(const Params& p, const Part& part)
    {
        usable = part.first[signals] >= 0;
#pragma unroll
        for (int k = 0; k < signals * fitTerms; ++k) {
            const int term = k % fitTerms;
            double sum = 0;
            for (unsigned other = part.lane; isFitted(term) && other < (unsigned)p.parts; other += lanes)
                sum += p.fits[((long long)part.line * signals * fitTerms + k) * p.parts + other];
            sum = isFitted(term) ? sumOverLanes<lanes>(sum) / p.points : 0;
            usable = usable && isfinite(sum);
            const double extent = p.extent[term == 0 ? 0 : term - 1];
            terms[k / fitTerms][term] = term > 0     ? sum * 12 / (extent * extent - 1)
                                        : removeMean ? sum
                                                     : -part.first[k / fitTerms];
        }
    }

    /// The value at `part.index`, ready to transform.
    __device__ __forceinline__ Real prepared(const Params& p, const Part& part, const double (&values)[outputs],
                                             int signal) const
    {
        double value = values[signal] - part.first[signal] - terms[signal][0];
        double scale = weighted ? sqrt(part.first[signals]) : 1;
#pragma unroll
        for (int axis = 0; axis < rank; ++axis) {
            if (isFitted(axis + 1))
                value -= terms[signal][axis + 1] * fromMiddle(p, part, axis);
            if (windowed && (transformedAxes >> axis & 1))
                scale *= __ldg(p.windows + p.windowStart[axis] + part.index[axis]);
        }
        return usable ? (Real)(value * scale) : 0;
    }
};

/// Records the totals of one part of a line.
__device__ __forceinline__ void recordPart(const Params& p, const Part& part, const Trend& trend,
                                           const double (&energies)[3])
{
    double* totals = p.partTotals + ((long long)part.line * p.parts + part.part) * totalCount;
    totals[Weight] = part.part == 0 && trend.usable ? part.first[signals] : 0;
    totals[Skipped] = part.part == 0 && !trend.usable;
    for (int k = 0; k < 3; ++k)
        totals[EnergyA + k] = energies[k];
}

KERNEL(pack, 256, 1)
{
    Part part = ownPart(p);
    Trend trend;
    trend.find(p, part);
    Real* const packed = (Real*)p.packed + (long long)part.line * signals * p.points;
    double energies[3] = {};
    forEachPoint(p, part, [&](const double (&values)[outputs], unsigned position) {
        const double a = packed[position] = trend.prepared(p, part, values, 0);
        energies[0] += a * a;
        if constexpr (signals > 1) {
            const double b = packed[p.points + position] = trend.prepared(p, part, values, signals - 1);
            energies[1] += b * b;
            energies[2] += a * b;
        }
    });
#pragma unroll
    for (int k = 0; k < (signals > 1 ? 3 : 1); ++k)
        energies[k] = sumOverLanes<lanes>(energies[k]);
    if (part.live && part.lane == 0)
        recordPart(p, part, trend, energies);
}

/// One bin of each signal of a line.
struct Bin {
    Pair<Real> a, b;

    __device__ __forceinline__ static Bin at(const Params& p, unsigned line, unsigned bin)
    {
        const Pair<Real>* spectrum = (const Pair<Real>*)p.spectra + (long long)line * signals * p.bins + bin;
        return {spectrum[0], spectrum[(signals - 1) * p.bins]};
    }

    __device__ __forceinline__ void addTo(double (&sums)[channels], int count) const
    {
        const double products[4] = {(double)a.x * a.x + (double)a.y * a.y, (double)b.x * b.x + (double)b.y * b.y,
                                    (double)a.x * b.x + (double)a.y * b.y, (double)a.x * b.y - (double)a.y * b.x};
#pragma unroll
        for (int channel = 0; channel < channels; ++channel)
            sums[channel] += count == 0 ? 0 : count * products[channel];
    }
};

/// Bins that a thread loads at once. Those past the last repeat it, and count 0 times.
constexpr int binsAtOnce = 4;

/// `groups` threads share the lines of each bin of each cell.
KERNEL(addBins, 256, 1)
{
    constexpr int atOnce = groups > 1 ? binsAtOnce : 1;
    const unsigned bins = p.bins, members = p.chunkMembers;
    const unsigned cell = entryOfThread<groups>() / bins, bin = entryOfThread<groups>() % bins;
    const bool live = cell < p.chunkCells;
    double sums[channels] = {};
    for (unsigned member = groupOfThread<groups>(); live && member < members; member += atOnce * groups) {
        Bin loaded[atOnce];
#pragma unroll
        for (int k = 0; k < atOnce; ++k)
            loaded[k] = Bin::at(p, lineOf(p, cell, lesser(member + k * groups, members - 1)), bin);
#pragma unroll
        for (int k = 0; k < atOnce; ++k)
            loaded[k].addTo(sums, member + k * groups < members);
    }
#pragma unroll
    for (int channel = 0; channel < channels; ++channel) {
        const double sum = sumOverGroups<groups>(sums[channel]);
        if (live && groupOfThread<groups>() == 0)
            addTo(p.firstMember, p.power[((p.firstCell + cell) * channels + channel) * bins + bin], sum);
    }
}

/// A warp for each ring of each cell. An entry of `ringBins` is twice the bin, plus 1 if it has a mirror image.
KERNEL(addRings, 256, 1)
{
    const unsigned rings = p.rings, entry = blockIdx.x * 8 + threadIdx.x / 32, cell = entry / rings,
                   ring = entry % rings, end = p.ringStarts[ring + 1];
    const bool live = cell < p.chunkCells;
    double sums[channels] = {};
    for (unsigned i = p.ringStarts[ring] + threadIdx.x % 32; live && i < end; i += 32 * binsAtOnce) {
        unsigned entries[binsAtOnce];
#pragma unroll
        for (int k = 0; k < binsAtOnce; ++k)
            entries[k] = p.ringBins[lesser(i + 32 * k, end - 1)];
        for (unsigned member = 0; member < (unsigned)p.chunkMembers; ++member) {
            Bin loaded[binsAtOnce];
#pragma unroll
            for (int k = 0; k < binsAtOnce; ++k)
                loaded[k] = Bin::at(p, lineOf(p, cell, member), entries[k] / 2);
#pragma unroll
            for (int k = 0; k < binsAtOnce; ++k)
                loaded[k].addTo(sums, i + 32 * k < end ? 1 + entries[k] % 2 : 0);
        }
    }
#pragma unroll
    for (int channel = 0; channel < channels; ++channel) {
        const double sum = sumOverLanes<32>(sums[channel]);
        if (live && threadIdx.x % 32 == 0)
            addTo(p.firstMember, p.power[((p.firstCell + cell) * channels + channel) * rings + ring], sum);
    }
}

/// A warp for each cell.
KERNEL(addTotals, 256, 1)
{
    const unsigned cell = blockIdx.x * 8 + threadIdx.x / 32, parts = p.parts;
    const bool live = cell < p.chunkCells;
    double sums[totalCount] = {};
    for (unsigned i = threadIdx.x % 32; live && i < p.chunkMembers * parts; i += 32)
#pragma unroll
        for (int k = 0; k < totalCount; ++k)
            sums[k] += p.partTotals[((long long)lineOf(p, cell, i / parts) * parts + i % parts) * totalCount + k];
#pragma unroll
    for (int k = 0; k < totalCount; ++k) {
        const double sum = sumOverLanes<32>(sums[k]);
        if (live && threadIdx.x % 32 == 0)
            addTo(p.firstMember, p.totals[(p.firstCell + cell) * totalCount + k], sum);
    }
}
