#pragma once

#include "compute/device/sample_tasks.h"
#include "compute/gpu/gpu.h"

namespace halocline {

/// The source and the tables that `voxels.cuh` needs.
struct VoxelSource : KernelSource {
    /// Kernels that take whole blocks of voxels round their number up to this.
    static constexpr Index blockVoxels = 128;

    VoxelSource(Gpu& gpu, const SampleKernel& task)
        : paddedVoxels(ceilDiv(task.voxels(), blockVoxels) * blockVoxels)
        , samples(gpu.upload(task.samples))
        , basis(gpu.upload(task.basis))
    {
        const Program& program = *task.kernel.program;
        const Instruction& output = program.code[program.outputs[0]];
        precision(output.op == Op::Load && task.kernel.operands[output.slot].single);
        evaluate(task.kernel, task.sampleAxis);
        integer("voxels", task.voxels());
        integer("paddedVoxels", paddedVoxels);
        integer("used", std::ssize(task.samples));
        pointer("const int", "samples", samples.get());
        pointer("const double", "basis", basis.get());
    }

    Index paddedVoxels;
    std::shared_ptr<int> samples;
    std::shared_ptr<double> basis;
};

} // namespace halocline
