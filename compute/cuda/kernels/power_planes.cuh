// Takes the place of `pack` and cuFFT for planes of power-of-two sides. `rows` detrends, windows and transforms two
// rows as one complex row. `columns` separates those pairs as it loads, transforms, and leaves only the power.

using RowFft = BlockFft<width, threads, false>;
using ColumnFft = BlockFft<height, threads, true>;

KERNEL(rows, threads, 1)
{
    SHARED_MEMORY(shared);
    const RowFft fft(shared);
    const unsigned pairs = p.chunkCells * p.chunkMembers * (height / 2);
    const unsigned pair = lesser<unsigned>(blockIdx.x * RowFft::slots + fft.slot, pairs - 1);
    Part part = {pair / (height / 2), 0, 0, true, {}};
    openLine(p, part);
    Trend trend;
    trend.find<(RowFft::team < 32 ? RowFft::team : 32)>(p, part);

    Complex v[16];
    Real energy = 0;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
        locate<transformedAxes & ~(1 << lineAxis)>(part.index, p.extent, pair % (height / 2) * 2 + row);
        const Line line(p, part.index);
#pragma unroll
        for (int j = 0; j < 16; ++j) {
            double values[outputs];
            part.index[lineAxis] = fft.member + j * RowFft::team;
            line.at(p, part.index[lineAxis], values);
            const Real value = (row == 0 ? v[j].x : v[j].y) = trend.prepared(p, part, values, 0);
            energy += value * value;
        }
    }
    energy = fft.sum({energy, 0}).x;
    fft.run(v, (const Complex*)p.rowTwiddles);
    // Slots past the last pair repeat it, and write the same values.
#pragma unroll
    for (int j = 0; j < 16; ++j)
        ((Complex*)p.packed)[(long long)pair * width + fft.member + j * RowFft::team] = v[j];
    if (fft.member == 0)
        recordShare(p, part, trend, pair % (height / 2), {energy, 0, 0});
}

KERNEL(columns, threads, 1)
{
    SHARED_MEMORY(shared);
    const ColumnFft fft(shared);
    constexpr int kept = width / 2 + 1;
    const unsigned column
        = lesser<unsigned>(blockIdx.x * ColumnFft::slots + fft.slot, p.chunkCells * p.chunkMembers * kept - 1);
    const unsigned line = column / kept, k = column % kept;
    const Complex* const plane = (const Complex*)p.packed + (long long)line * (height / 2 * width);

    Complex v[16];
#pragma unroll
    for (int j = 0; j < 16; ++j) {
        const int row = fft.member + j * ColumnFft::team;
        const Complex z = plane[row / 2 * width + k], mirror = plane[row / 2 * width + (width - k) % width];
        v[j] = row % 2 == 0 ? Complex{z.x + mirror.x, z.y - mirror.y} : Complex{z.y + mirror.y, mirror.x - z.x};
    }
    fft.run(v, (const Complex*)p.columnTwiddles);
#pragma unroll
    for (int j = 0; j < 16; ++j)
        ((Real*)p.spectra)[line * p.bins + (fft.member + j * ColumnFft::team) * kept + k]
            = (v[j].x * v[j].x + v[j].y * v[j].y) / 4;
}
