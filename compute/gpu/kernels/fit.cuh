// Makes the columns of some voxels, and tests them. A column's numbers lie `paddedListed` apart.

/// Threads take several voxels in turn where each needs much scratch.
KERNEL(fitVoxels, 128, 1)
{
    const int thread = blockIdx.x * 128 + threadIdx.x, threads = p.threads;
    const ModelRows model = {nullptr, p.basis, (int)p.used, 0, (int)p.nuisanceRows, (int)p.rows};
    const Spaced scratch = {p.scratch + thread, threads};
    for (int place = thread; place < p.listedCount; place += threads) {
        const Spaced column = {p.columns + place, p.paddedListed};
        const Line line = lineOfVoxel(p, p.listed[place]);
        constexpr int batch = 16;
        for (int first = 0; first < model.samples; first += batch) {
            Real values[batch];
            loadSamples(p, line, first, model.samples, values);
#pragma unroll
            for (int k = 0; k < batch; ++k)
                column[lesser(first + k, model.samples - 1)] = values[k];
        }
        makeColumn(model, p.meanIsNuisance != 0, column, scratch);
        if (p.groups > 0)
            addGroupsToColumn(column, p.groupStarts, p.groups);
        else
            testColumn(model, column, scratch, {p.out + place, p.listedCount});
    }
}
