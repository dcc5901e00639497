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
#pragma unroll 4
        for (unsigned i = begin + part.lane; i < end; i += lanes) {
            double values[outputs];
            line.at(p, i, values);
            part.index[lineAxis] = i;
            visit(values, piece / pieces * width + i);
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

    /// `width` threads share the adding of the parts.
    template <int width>
    __device__ __forceinline__ void find(const Params& p, const Part& part)
    {
        usable = part.first[signals] >= 0;
#pragma unroll
        for (int k = 0; k < signals * fitTerms; ++k) {
            const int term = k % fitTerms;
            double sum = 0;
            for (unsigned other = threadIdx.x % width; isFitted(term) && other < (unsigned)p.parts; other += width)
                sum += p.fits[((long long)part.line * signals * fitTerms + k) * p.parts + other];
            sum = isFitted(term) ? sumOverLanes<width>(sum) / p.points : 0;
            usable = usable && isFinite(sum);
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

/// Records the totals of one of a line's `shares`.
__device__ __forceinline__ void recordShare(const Params& p, const Part& part, const Trend& trend, unsigned share,
                                            const double (&energies)[3])
{
    double* totals = p.shareTotals + ((long long)part.line * p.shares + share) * totalCount;
    totals[Weight] = share == 0 && trend.usable ? part.first[signals] : 0;
    totals[Skipped] = share == 0 && !trend.usable;
    for (int k = 0; k < 3; ++k)
        totals[EnergyA + k] = energies[k];
}

KERNEL(pack, 256, 1)
{
    Part part = ownPart(p);
    Trend trend;
    trend.find<lanes>(p, part);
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
        recordShare(p, part, trend, part.part, energies);
}

/// Adds one bin of one line. The plane kernels leave powers, and cuFFT leaves amplitudes.
__device__ __forceinline__ void addBin(const Params& p, unsigned line, unsigned bin, double factor,
                                       double (&sums)[channels])
{
    if constexpr (fusedPlanes) {
        sums[0] += factor * ((const Real*)p.spectra)[line * p.bins + bin];
        return;
    }
    const Pair<Real>* spectrum = (const Pair<Real>*)p.spectra + (long long)line * signals * p.bins + bin;
    const Pair<Real> a = spectrum[0], b = spectrum[(signals - 1) * p.bins];
    const double products[4] = {(double)a.x * a.x + (double)a.y * a.y, (double)b.x * b.x + (double)b.y * b.y,
                                (double)a.x * b.x + (double)a.y * b.y, (double)a.x * b.y - (double)a.y * b.x};
#pragma unroll
    for (int channel = 0; channel < channels; ++channel)
        sums[channel] += factor * products[channel];
}

/// The first chunk of a cell sets its sums, so they need no clearing.
__device__ __forceinline__ void addTo(const Params& p, double& total, double value)
{
    total = p.firstMember == 0 ? value : total + value;
}

/// `groups` threads share the lines of each bin of each cell.
KERNEL(addBins, 256, 1)
{
    constexpr int width = 256 / groups;
    __shared__ double parts[groups][width];
    const unsigned bins = p.bins, group = threadIdx.x / width, lane = threadIdx.x % width;
    const unsigned entry = blockIdx.x * width + lane, cell = entry / bins, bin = entry % bins;
    const bool live = cell < p.chunkCells;
    double sums[channels] = {};
#pragma unroll 4
    for (unsigned member = group; live && member < (unsigned)p.chunkMembers; member += groups)
        addBin(p, lineOf(p, cell, member), bin, 1, sums);
#pragma unroll
    for (int channel = 0; channel < channels; ++channel) {
        __syncthreads();
        parts[group][lane] = sums[channel];
        __syncthreads();
        for (int other = 1; other < groups; ++other)
            sums[channel] += parts[other][lane];
        if (live && group == 0)
            addTo(p, p.power[((p.firstCell + cell) * channels + channel) * bins + bin], sums[channel]);
    }
}

/// A warp for each ring of each cell. An entry of `ringBins` is twice the bin, plus 1 if it has a mirror image.
KERNEL(addRings, 256, 1)
{
    const unsigned rings = p.rings, entry = blockIdx.x * 8 + threadIdx.x / 32, cell = entry / rings,
                   ring = entry % rings;
    const bool live = cell < p.chunkCells;
    double sums[channels] = {};
    for (unsigned member = 0; live && member < (unsigned)p.chunkMembers; ++member)
#pragma unroll 4
        for (unsigned i = p.ringStarts[ring] + threadIdx.x % 32; i < p.ringStarts[ring + 1]; i += 32)
            addBin(p, lineOf(p, cell, member), p.ringBins[i] / 2, 1 + p.ringBins[i] % 2, sums);
#pragma unroll
    for (int channel = 0; channel < channels; ++channel) {
        const double sum = sumOverLanes<32>(sums[channel]);
        if (live && threadIdx.x % 32 == 0)
            addTo(p, p.power[((p.firstCell + cell) * channels + channel) * rings + ring], sum);
    }
}

/// A warp for each cell.
KERNEL(addTotals, 256, 1)
{
    const unsigned cell = blockIdx.x * 8 + threadIdx.x / 32, shares = p.shares;
    const bool live = cell < p.chunkCells;
    double sums[totalCount] = {};
    for (unsigned i = threadIdx.x % 32; live && i < p.chunkMembers * shares; i += 32)
#pragma unroll
        for (int k = 0; k < totalCount; ++k)
            sums[k] += p.shareTotals[((long long)lineOf(p, cell, i / shares) * shares + i % shares) * totalCount + k];
#pragma unroll
    for (int k = 0; k < totalCount; ++k) {
        const double sum = sumOverLanes<32>(sums[k]);
        if (live && threadIdx.x % 32 == 0)
            addTo(p, p.totals[(p.firstCell + cell) * totalCount + k], sum);
    }
}
