// The F map in one read. There are few voxels for a GPU, so each thread keeps many loads in flight.

constexpr int batch = 20;

KERNEL(groupStatistics, 64, 1)
{
    const unsigned voxel = blockIdx.x * 64 + threadIdx.x;
    if (voxel >= p.voxels)
        return;
    const Line line = lineOfVoxel(p, voxel);
    Anova<welch> anova;
    for (int group = 0; group < p.groups; ++group) {
        const int end = p.groupStarts[group + 1];
        double count = 0, first = gap, sum = 0, squares = 0;
        for (int position = p.groupStarts[group]; position < end; position += batch) {
            double values[batch];
#pragma unroll
            for (int k = 0; k < batch; ++k)
                values[k] = valueAt(p, line, lesser(position + k, end - 1));
#pragma unroll
            for (int k = 0; k < batch; ++k) {
                const bool valid = position + k < end && !isnan(values[k]);
                first = count == 0 ? values[k] : first;
                const double shifted = valid ? values[k] - first : 0;
                count += valid;
                sum += shifted;
                squares += shifted * shifted;
            }
        }
        anova.add(count, first, sum, squares);
    }
    for (int row = 0; row < p.basisRows; ++row) {
        const double along = projection(p, line, row, anova.reference);
        anova.fitted += along * along;
        anova.effect += row >= p.covariates ? along * along : 0;
    }
    anova.finish(p.covariates, p.out + voxel, p.voxels);
}
