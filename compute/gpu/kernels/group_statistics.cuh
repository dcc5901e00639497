// The F map in one read. Only the sums are in float64, which most desktop cards do at a 64th of their rate.

/// By its bits, as a comparison would be a float64 operation.
__device__ __forceinline__ bool isGap(double value)
{
    return ((unsigned)__double2hiint(value) << 1 | (__double2loint(value) != 0)) > 0xffe00000U;
}

__device__ __forceinline__ bool isGap(float value)
{
    return isnan(value);
}

__device__ __forceinline__ void addGroup(const Params& p, const Line& line, int begin, int end, Anova<welch>& anova)
{
    constexpr int batch = 20;
    int count = 0;
    bool hasZero = false;
    Real first = 0;
    double sum = 0, squares = 0;
    for (int position = begin; position < end; position += batch) {
        Real values[batch];
        loadSamples(p, line, position, end, values);
        bool valid[batch];
#pragma unroll
        for (int k = 0; k < batch; ++k) {
            valid[k] = position + k < end && !isGap(values[k]);
            first = count == 0 && valid[k] ? values[k] : first;
            count += valid[k];
            hasZero |= values[k] == 0;
        }
#pragma unroll
        for (int k = 0; k < batch; ++k) {
            const double shifted = (double)(valid[k] ? values[k] : first) - (double)first;
            sum += shifted;
            squares += shifted * shifted;
        }
    }
    anova.add(count, first, sum, squares);
    anova.hasZero = hasZero ? 1 : anova.hasZero;
}

KERNEL(groupStatistics, 64, 8)
{
    const unsigned voxel = blockIdx.x * 64 + threadIdx.x;
    if (voxel >= p.voxels)
        return;
    const Line line = lineOfVoxel(p, voxel);
    Anova<welch> anova;
    for (int group = 0; group < p.groups; ++group)
        addGroup(p, line, p.groupStarts[group], p.groupStarts[group + 1], anova);
    for (int row = 0; hasBasis && row < p.basisRows; ++row) {
        const double along = projection(p, line, row, anova.reference);
        anova.fitted += along * along;
        anova.effect += row >= p.covariates ? along * along : 0;
    }
    double found[anovaOutputs];
    anova.finish(p.covariates, found);
#pragma unroll
    for (int output = 0; output < anovaOutputs; ++output)
        p.out[output * p.voxels + voxel] = found[output];
}
