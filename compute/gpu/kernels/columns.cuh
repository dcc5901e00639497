// A thread for each column. Neighbouring threads read and write neighbouring memory, and each loads a batch of levels
// before it uses any. `op` is a ColumnOp.

constexpr int runningSum = 0, peak = 1, crossing = 2, interpolate = 3, sample = 4, layers = 5;
constexpr double slack = 1e-12;

struct Column {
    const Params& p;
    Line line;
    double* out;
    const double* places;
    int length, count;

    [[nodiscard]] __device__ __forceinline__ double& result(int k) const { return out[k * p.outStrides[lineAxis]]; }

    __device__ __forceinline__ void fill(double value) const
    {
        for (int k = 0; k < count; ++k)
            result(k) = value;
    }

    /// Calls `visit(level, values)` for each level in the task's direction.
    template <class Visit>
    __device__ __forceinline__ void walk(Visit visit) const
    {
        const auto levelOf = [&](int step) { return p.backward ? length - 1 - step : step; };
        for (int first = 0; first < length; first += batch) {
            double values[batch][outputs];
#pragma unroll
            for (int k = 0; k < batch; ++k)
                line.at(p, levelOf(lesser(first + k, length - 1)), values[k]);
#pragma unroll
            for (int k = 0; k < batch; ++k)
                if (first + k < length)
                    visit(levelOf(first + k), values[k]);
        }
    }

    __device__ __forceinline__ void sumUp() const
    {
        const auto store = [&](int face, double sum) {
            if ((unsigned)(face - (int)p.firstFace) < (unsigned)count)
                result(face - (int)p.firstFace) = sum;
        };
        if (p.firstFace < 0 || p.firstFace + count > length + 1)
            fill(gap);
        double sum = 0;
        bool hasAny = false;
        store(p.backward ? length : 0, 0);
        walk([&](int level, const double* values) {
            hasAny = hasAny || !isnan(values[0]);
            sum += isnan(values[0]) ? 0 : values[0];
            store(p.backward ? level : level + 1, sum);
        });
        if (!hasAny)
            fill(gap);
    }

    __device__ __forceinline__ void findPeak() const
    {
        double best = gap, found = gap;
        walk([&](int, const double* values) {
            const bool wins = values[0] > best || (isnan(best) && !isnan(values[0]));
            best = wins ? values[0] : best;
            found = wins ? values[outputs - 1] : found;
        });
        result(0) = found;
    }

    __device__ __forceinline__ void findCrossing() const
    {
        double lastA = gap, lastR = gap, found = gap;
        walk([&](int, const double* values) {
            const double a = values[0], r = values[outputs - 1];
            if (isnan(found) && ((lastA < 0 && a > 0) || (lastA > 0 && a < 0)))
                found = lastR + lastA / (lastA - a) * (r - lastR);
            found = isnan(found) && a == 0 ? r : found;
            lastA = a;
            lastR = r;
        });
        result(0) = found;
    }

    /// The number of targets below a value, from that of a value nearby.
    [[nodiscard]] __device__ __forceinline__ int countBelow(double value, int near, int targets) const
    {
        while (near > 0 && __ldg(p.table + near - 1) >= value)
            --near;
        while (near < targets && __ldg(p.table + near) < value)
            ++near;
        return near;
    }

    __device__ __forceinline__ void findTargets() const
    {
        fill(gap);
        double lastA = gap, lastC = gap;
        int next = 0;
        walk([&](int, const double* values) {
            const double a = values[0], c = isnan(a) ? gap : values[outputs - 1];
            // After a gap the stretch has no length, so that a lone value is still found at its own level.
            const double from = isnan(lastC) ? c : lastC;
            if (!isnan(c)) {
                const double slope = c == from ? 0 : (a - lastA) / (c - from),
                             high = greater(c, from) + slack * fabs(c);
                for (next = countBelow(lesser(c, from) - slack * fabs(c), next, count);
                     next < count && __ldg(p.table + next) <= high; ++next)
                    result(next) = a + (__ldg(p.table + next) - c) * slope;
            }
            lastA = a;
            lastC = c;
        });
    }

    __device__ __forceinline__ void sampleAtPlaces() const
    {
#pragma unroll 4
        for (int k = 0; k < count; ++k) {
            const double place = __ldg(places + k * p.placeStrides[lineAxis]);
            const int level = isnan(place) ? 0 : (int)(place + 1000 * slack);
            double below[outputs], above[outputs];
            line.at(p, level, below);
            line.at(p, lesser(level + 1, length - 1), above);
            result(k) = place - level <= 1000 * slack ? below[0] : below[0] + (place - level) * (above[0] - below[0]);
        }
    }

    __device__ __forceinline__ void spreadOverLayers() const
    {
        fill(0);
        int layer = 0;
        walk([&](int, const double* values) {
            const double low = lesser(values[outputs / 2], values[outputs - 1]),
                         high = greater(values[outputs / 2], values[outputs - 1]);
            if (isnan(values[0] + values[outputs / 2] + values[outputs - 1]))
                return;
            for (layer = greater(countBelow(low, layer, count + 1) - 1, 0);
                 layer < count && __ldg(p.table + layer) <= high; ++layer) {
                const double top = __ldg(p.table + layer + 1),
                             overlap = lesser(high, top) - greater(low, __ldg(p.table + layer));
                if (top > low)
                    result(layer) += low == high ? values[0] : values[0] * (overlap / (high - low));
            }
        });
    }

    /// The registers hold this many sums, so more results take further reads.
    __device__ __forceinline__ void project() const
    {
        constexpr int held = 12;
        double first[outputs];
        line.at(p, 0, first);
        for (int begin = 0; begin < count; begin += held) {
            double sums[held] = {};
            walk([&](int level, const double* values) {
#pragma unroll
                for (int k = 0; k < held; ++k)
                    sums[k] += (values[0] - first[0]) * __ldg(p.table + level * count + lesser(begin + k, count - 1));
            });
#pragma unroll
            for (int k = 0; k < held; ++k)
                if (begin + k < count)
                    result(begin + k) = sums[k];
        }
    }
};

KERNEL(alongColumns, 128, 1)
{
    const Count position = (Count)blockIdx.x * 128 + threadIdx.x;
    if (position >= p.columns)
        return;
    Count index[rank] = {};
    locate<~(1 << lineAxis)>(index, p.extent, position);
    Column column{p, Line(p, index), p.out, p.places, (int)p.extent[lineAxis], (int)p.count};
#pragma unroll
    for (int axis = 0; axis < rank; ++axis) {
        column.out += index[axis] * p.outStrides[axis];
        column.places += index[axis] * p.placeStrides[axis];
    }
    if constexpr (op == runningSum)
        column.sumUp();
    else if constexpr (op == peak)
        column.findPeak();
    else if constexpr (op == crossing)
        column.findCrossing();
    else if constexpr (op == interpolate)
        column.findTargets();
    else if constexpr (op == sample)
        column.sampleAtPlaces();
    else if constexpr (op == layers)
        column.spreadOverLayers();
    else
        column.project();
}
