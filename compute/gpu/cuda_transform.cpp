#include "compute/gpu/cuda_transform.h"

#include "compute/device/fft_planner.h"
#include "embedded/pack_complex.h"

namespace halocline {
namespace {

constexpr Index mostLanes = 16;

/// Work areas take at most this share of the job's memory.
constexpr Index workShare = 4;

CudaApi::FftLayout layoutOf(const FftPass& pass, bool single, Index batch)
{
    CudaApi::FftLayout layout{.single = single, .batch = batch};
    for (const auto& [side, stride] : {std::pair{&layout.in, &FftAxis::inStride}, {&layout.out, &FftAxis::outStride}}) {
        side->stride = pass.axes.back().*stride;
        side->distance = pass.batch.size > 1 ? pass.batch.*stride : pass.axes[0].*stride * pass.axes[0].size;
        side->embed = {pass.axes[0].size};
        for (std::size_t axis = 1; axis < pass.axes.size(); ++axis)
            side->embed.push_back(pass.axes[axis - 1].*stride / (pass.axes[axis].*stride));
    }
    for (const FftAxis& axis : pass.axes)
        layout.sizes.push_back(axis.size);
    return layout;
}

class Transform {
public:
    Transform(Gpu& gpu, const TransformTask& task, Job& job)
        : m_gpu(gpu)
        , m_task(task)
        , m_job(job)
        , m_elementBytes(task.single ? 8 : 16)
        , m_points(product(task.kernel.extents))
        , m_output(gpu.allocate<char>(m_points * m_elementBytes))
    {
    }

    void run(void* out)
    {
        const FftPlan plan = planFft(m_task, {});
        if (!plan.input)
            pack();
        for (const FftPass& pass : plan.passes)
            runPass(pass,
                    plan.input && &pass == plan.passes.data() ? static_cast<const char*>(plan.input) : m_output.get());
        m_gpu.api().download(out, m_output.get(), m_points * m_elementBytes, m_job.timings);
    }

private:
    void pack()
    {
        KernelSource source;
        source.precision(m_task.single);
        source.evaluate(m_task.kernel, m_task.kernel.extents.size() - 1);
        source.integer("points", m_points);
        source.pointer("void", "out", m_output.get());
        CudaApi::Module& module = m_gpu.module(source.text({embedded::pack_complex}), m_job);
        m_gpu.compute(m_job, [&] { module.launch("packComplex", {ceilDiv(m_points, 256)}, source.params()); });
    }

    /// Fewer lanes, and then shorter batches, until the work area fits.
    void runPass(const FftPass& pass, const char* in)
    {
        Index lanes = std::min(mostLanes, std::ssize(pass.loopOffsets()));
        Index batch = pass.batch.size;
        while (batch > 1
               && m_gpu.fft(layoutOf(pass, m_task.single, batch), lanes, m_job)->workBytes() > m_job.memory / workShare)
            lanes > 1 ? lanes /= 2 : batch = ceilDiv(batch, 2);
        const Index whole = pass.batch.size / batch * batch;
        runBatches(pass, in, {0, whole}, batch, lanes);
        if (whole < pass.batch.size)
            runBatches(pass, in, {whole, pass.batch.size}, pass.batch.size - whole, lanes);
    }

    void runBatches(const FftPass& pass, const char* in, Range range, Index batch, Index lanes)
    {
        std::vector<CudaApi::Fft::Call> calls;
        for (const auto& [from, to] : pass.loopOffsets())
            for (Index first = range.begin; first < range.end; first += batch)
                calls.push_back({in + (from + first * pass.batch.inStride) * m_elementBytes,
                                 m_output.get() + (to + first * pass.batch.outStride) * m_elementBytes});
        const auto plan = m_gpu.fft(layoutOf(pass, m_task.single, batch), lanes, m_job);
        const auto work = m_gpu.allocate<char>(plan->workBytes());
        {
            const Stopwatch watch(m_job.timings.compile);
            plan->bind(calls, work.get(), m_task.inverse);
        }
        m_gpu.compute(m_job, [&] { plan->run(); });
    }

    Gpu& m_gpu;
    const TransformTask& m_task;
    Job& m_job;
    Index m_elementBytes;
    Index m_points;
    std::shared_ptr<char> m_output;
};

} // namespace

void transformOnGpu(Gpu& gpu, const TransformTask& task, void* out, Job& job)
{
    Transform(gpu, task, job).run(out);
}

} // namespace halocline
