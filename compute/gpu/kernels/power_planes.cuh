// Power over two axes whose lengths a block can transform, in two kernels, with a chunk of planes in the L2 cache
// between them.
//
// `rows` cannot know the plane's trend, so it takes each row's own trend off, and notes it. The transform is linear, so
// `columns` can put back the difference: a multiple of the window's own transform, which for most windows is zero past
// the first few columns. `columns` then sums its power into rings, and `addPlanes` adds up many chunks at once.

using RowFft = BlockFft<width, rowThreads, false>;
using ColumnFft = BlockFft<height, columnThreads, true>;
constexpr int keptColumns = width / 2 + 1;
constexpr int tiles = (keptColumns + ColumnFft::slots - 1) / ColumnFft::slots; ///< Blocks of `columns` for a plane.

/// What a row lost. The level is the sum of two numbers, so that the difference of two levels keeps its digits.
struct alignas(2 * sizeof(Real)) RowTrend {
    Real level, levelRest, slope;
    Real energy, alongWindow, alongRamp; ///< Of the windowed rest: with itself, the window, and the windowed ramp.
};

__device__ __forceinline__ void locatePlane(unsigned (&index)[rank], const Params& p, unsigned plane)
{
    locateLine(index, p, p.firstCell + plane / (unsigned)p.chunkMembers,
               p.firstMember + plane % (unsigned)p.chunkMembers);
}

/// Loads a row less its middle value, which no window hides, and returns that value. Both are scaled for the weight.
template <int part>
__device__ __forceinline__ double loadRow(const Params& p, const RowFft& fft, unsigned plane, unsigned row,
                                          Complex (&v)[RowFft::points])
{
    unsigned index[rank] = {};
    locatePlane(index, p, plane);
    locate<transformedAxes & ~(1 << lineAxis)>(index, p.extent, row);
    const Loaded loaded = loadLine<part>(p, fft, Line(p, index), width / 2, v);
    if constexpr (!weighted)
        return loaded.reference;
    const Real scale = sqrt((Real)loaded.weight);
#pragma unroll
    for (int j = 0; j < RowFft::points; ++j)
        (part == 0 ? v[j].x : v[j].y) *= scale;
    return loaded.reference * scale;
}

__device__ __forceinline__ RowTrend trendOf(double reference, Real level, Real slope, Real energy, Real alongWindow,
                                            Real alongRamp)
{
    const Real rounded = reference, sum = rounded + level;
    const Real lost = plainLoad && !weighted ? 0 : (Real)(reference - rounded);
    return {sum, (rounded - sum) + level + lost, slope, energy, alongWindow, alongRamp};
}

/// A slot takes rows y and y + height / 2 as one complex row, since one thread of `columns` needs both.
KERNEL(rows, rowThreads, sizeof(Real) == 4 && RowFft::points <= 16 ? 3 : 2)
{
    SHARED_MEMORY(shared);
    const RowFft fft(shared);
    // Slots past the last pair repeat it, and write the same values.
    const unsigned pair = lesser<unsigned>(blockIdx.x * RowFft::slots + fft.slot, p.planes * (height / 2) - 1);
    const unsigned plane = pair / (height / 2), row = pair % (height / 2);
    Complex v[RowFft::points];
    const double referenceA = loadRow<0>(p, fft, p.firstPlane + plane, row, v);
    const double referenceB = loadRow<1>(p, fft, p.firstPlane + plane, row + height / 2, v);
    const LineTrend trend = LineTrend::of(fft, v);

    const Real* const columnWindow = (const Real*)p.columnWindow;
    const Complex scale = windowed ? Complex{columnWindow[row], columnWindow[row + height / 2]} : Complex{1, 1};
    Complex energy = {}, alongWindow = {}, alongRamp = {};
#pragma unroll
    for (int j = 0; j < RowFft::points; ++j) {
        const Real window = windowed ? __ldg((const Real*)p.rowWindow + fft.place(j)) : 1;
        const Complex rest = (v[j] - trend.at(fft.fromMiddle(j))) * window;
        energy = energy + Complex{rest.x * rest.x, rest.y * rest.y};
        alongWindow = alongWindow + rest * window;
        alongRamp = alongRamp + rest * (window * fft.fromMiddle(j));
        v[j] = {rest.x * scale.x, rest.y * scale.y};
    }
    energy = fft.sum(energy);
    alongWindow = fft.sum(alongWindow);
    alongRamp = linear ? fft.sum(alongRamp) : Complex{};
    if (fft.member == 0) {
        RowTrend* const trends = (RowTrend*)p.trends + plane * height + row;
        trends[0] = trendOf(referenceA, trend.level.x, trend.slope.x, energy.x, alongWindow.x, alongRamp.x);
        trends[height / 2] = trendOf(referenceB, trend.level.y, trend.slope.y, energy.y, alongWindow.y, alongRamp.y);
    }
    fft.run(v, (const Complex*)p.rowTwiddles);
#pragma unroll
    for (int j = 0; j < RowFft::points; ++j)
        ((Complex*)p.packed)[(long long)pair * width + fft.place(j)] = v[j];
}

/// The trend of a plane, from those of its rows.
struct PlaneTrend {
    const RowTrend* trends;
    Real middle, middleRest;
    Real level = 0, rowSlope = 0, columnSlope = 0;
    bool hasGap = false;

    __device__ __forceinline__ PlaneTrend(const ColumnFft& fft, const RowTrend* rows)
        : trends(rows)
        , middle(removeMean ? rows[height / 2].level : 0)
        , middleRest(removeMean ? rows[height / 2].levelRest : 0)
    {
        Complex sums = {}, moment = {};
#pragma unroll
        for (int j = 0; j < ColumnFft::points; ++j) {
            const Complex row = excess(fft, j);
            sums = sums + row;
            moment.x += row.x * fft.fromMiddle(j);
        }
        sums = fft.sum(sums);
        hasGap = !isfinite(sums.x);
        level = removeMean ? sums.x / height : 0;
        rowSlope = linear ? sums.y / height : 0;
        columnSlope = linear ? fft.sum(moment).x * slopePerMoment<height> : 0;
    }

    /// The level and the slope that the row of this thread's point `j` lost beyond the plane's.
    [[nodiscard]] __device__ __forceinline__ Complex excess(const ColumnFft& fft, int j) const
    {
        const RowTrend& row = trends[fft.place(j)];
        const Real own = (row.level - middle) + (row.levelRest - middleRest) - level;
        return linear ? Complex{own - columnSlope * fft.fromMiddle(j), row.slope - rowSlope} : Complex{own, 0};
    }
};

__device__ __forceinline__ Real columnWindowAt(const Params& p, const ColumnFft& fft, int j)
{
    return windowed ? __ldg((const Real*)p.columnWindow + fft.place(j)) : 1;
}

/// The totals of a plane. `p.windowSums` has the products of the rows' window
/// and their windowed ramp: w·w, w·r and r·r.
__device__ __forceinline__ void recordTotals(const Params& p, const ColumnFft& fft, const PlaneTrend& trend,
                                             unsigned plane)
{
    const Real* const sums = (const Real*)p.windowSums;
    Real energy = 0;
#pragma unroll 4
    for (int j = 0; j < ColumnFft::points; ++j) {
        const RowTrend& row = trend.trends[fft.place(j)];
        const auto [level, slope] = trend.excess(fft, j);
        const Real window = columnWindowAt(p, fft, j);
        energy += window * window
                  * (row.energy + level * (2 * row.alongWindow + level * sums[0] + 2 * slope * sums[1])
                     + slope * (2 * row.alongRamp + slope * sums[2]));
    }
    energy = fft.sum({energy, 0}).x;
    if (threadIdx.x != 0)
        return;
    unsigned index[rank] = {};
    locatePlane(index, p, plane);
    double values[outputs];
    Line(p, index).at(p, 0, values);
    const bool usable = !trend.hasGap && values[1] >= 0;
    p.planeTotals[3 * plane + Weight] = usable ? values[1] : 0;
    p.planeTotals[3 * plane + Skipped] = !usable;
    p.planeTotals[3 * plane + EnergyA] = usable ? energy : 0;
}

/// Each thread puts its powers where `p.places` says, which sorts the tile by ring. A ring is then one run.
__device__ __forceinline__ void sumRings(const Params& p, Real* sorted, const Real (&powers)[ColumnFft::points],
                                         unsigned tile, Real* sums)
{
    const unsigned short* const places = p.places + tile * ColumnFft::points * columnThreads + threadIdx.x;
    unsigned short own[ColumnFft::points];
#pragma unroll
    for (int j = 0; j < ColumnFft::points; ++j)
        own[j] = __ldg(places + j * columnThreads);
    __syncthreads();
#pragma unroll
    for (int j = 0; j < ColumnFft::points; ++j)
        sorted[own[j]] = powers[j];
    __syncthreads();
    const unsigned rings = p.entries;
    const unsigned short* const starts = p.ringStarts + tile * (rings + 1);
    for (unsigned ring = threadIdx.x; ring < rings; ring += columnThreads) {
        Real sum = 0;
        for (unsigned i = __ldg(starts + ring), end = __ldg(starts + ring + 1); i < end; i += 8) {
            Real eight = 0;
#pragma unroll
            for (unsigned k = 0; k < 8; ++k)
                eight += i + k < end ? sorted[i + k] : 0;
            sum += eight;
        }
        sums[ring] = sum;
    }
}

/// A block takes a tile of neighbouring columns of one plane, and separates the pairs of rows as it loads.
KERNEL(columns, columnThreads, sizeof(Real) == 4 && ColumnFft::points <= 16 ? 3 : 2)
{
    SHARED_MEMORY(shared);
    const ColumnFft fft(shared);
    constexpr int half = ColumnFft::points / 2;
    const unsigned inChunk = blockIdx.x / tiles, tile = blockIdx.x % tiles, plane = p.firstPlane + inChunk;
    const unsigned column = lesser<unsigned>(tile * ColumnFft::slots + fft.slot, keptColumns - 1);
    const Complex* const pairs = (const Complex*)p.packed + (long long)inChunk * (height / 2 * width);

    // These are twice the rows' transforms.
    Complex v[ColumnFft::points];
#pragma unroll
    for (int j = 0; j < half; ++j) {
        const Complex* const pair = pairs + fft.place(j) * width;
        const Complex z = pair[column], mirror = pair[column == 0 ? 0 : width - column];
        v[j] = {z.x + mirror.x, z.y - mirror.y};
        v[j + half] = {z.y + mirror.y, mirror.x - z.x};
    }
    if (tile * ColumnFft::slots < p.trendColumns) {
        const PlaneTrend trend(fft, (const RowTrend*)p.trends + inChunk * height);
        const Complex* const shapes = (const Complex*)p.trendSpectra + 2 * column;
#pragma unroll
        for (int j = 0; j < ColumnFft::points; ++j) {
            const Complex excess = trend.excess(fft, j) * (2 * columnWindowAt(p, fft, j));
            v[j] = v[j] + shapes[0] * excess.x + (linear ? shapes[1] * excess.y : Complex{});
        }
        if (tile == 0)
            recordTotals(p, fft, trend, plane);
    }
    fft.run(v, (const Complex*)p.columnTwiddles);

    const bool hasMirror = radial && column != 0 && column != width / 2;
    Real powers[ColumnFft::points];
#pragma unroll
    for (int j = 0; j < ColumnFft::points; ++j)
        powers[j] = (v[j].x * v[j].x + v[j].y * v[j].y) * Real(hasMirror ? 0.5 : 0.25);
    if constexpr (radial) {
        sumRings(p, (Real*)shared, powers, tile, (Real*)p.partials + ((long long)plane * tiles + tile) * p.entries);
    } else {
#pragma unroll
        for (int j = 0; j < ColumnFft::points; ++j)
            ((Real*)p.partials)[plane * p.entries + fft.place(j) * keptColumns + column] = powers[j];
    }
}

/// One plane's part of an entry of its cell: a bin or a ring, or after those a total.
__device__ __forceinline__ double planeEntry(const Params& p, unsigned plane, unsigned entry)
{
    constexpr int parts = radial ? tiles : 1;
    if (entry >= p.entries)
        return entry - p.entries <= EnergyA ? p.planeTotals[3 * plane + entry - p.entries] : 0;
    const Real* const partials = (const Real*)p.partials + (long long)plane * parts * p.entries + entry;
    double sum = 0;
#pragma unroll 16
    for (int part = 0; part < parts; ++part)
        sum += partials[part * p.entries];
    return p.planeTotals[3 * plane + Skipped] == 0 ? sum : 0;
}

/// `groups` threads share the planes of each entry of each cell.
KERNEL(addPlanes, 256, 1)
{
    const unsigned entries = p.entries, own = entryOfThread<groups>();
    const unsigned cell = own / (entries + totalCount), entry = own % (entries + totalCount);
    const bool live = cell < p.chunkCells;
    double sum = 0;
    for (unsigned member = groupOfThread<groups>(); live && member < (unsigned)p.chunkMembers; member += groups)
        sum += planeEntry(p, cell * p.chunkMembers + member, entry);
    sum = sumOverGroups<groups>(sum);
    if (live && groupOfThread<groups>() == 0)
        addTo(p.firstMember,
              entry < entries ? p.power[(p.firstCell + cell) * entries + entry]
                              : p.totals[(p.firstCell + cell) * totalCount + entry - entries],
              sum);
}
