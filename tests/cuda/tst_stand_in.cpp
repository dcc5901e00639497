#include "compute/gpu/cuda/cuda_libraries.h"
#include "compute/gpu/gpu.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

namespace {

/// Runs a kernel's body on two warps and 64 floats, and returns those.
std::vector<float> runBody(const std::string& body)
{
    Gpu gpu(std::move(standInGpus()()[0]));
    Job job;
    const auto data = gpu.zeros<float>(64);
    KernelSource source;
    source.pointer("float", "data", data.get());
    const std::string kernel
        = "KERNEL(trial, 64, 1) { __shared__ float s[64]; const unsigned t = threadIdx.x; " + body + " }";
    gpu.module(source.text({kernel}), job).launch("trial", {1, 64}, source.params());
    return gpu.download(data.get(), 64, job);
}

} // namespace

/// The stand-in's checks must be able to fail.
class StandInChecks : public QObject {
    Q_OBJECT

private slots:
    void refusesAccessOutOfBoundsOrMisaligned()
    {
        QCOMPARE(runBody("p.data[t] = t;")[63], 63.0F);
        VERIFY_ERROR(runBody("p.data[t + 1] = 1;"), "an illegal access");
        VERIFY_ERROR(runBody("p.data[(int)t - 1] = 1;"), "an illegal access");
        VERIFY_ERROR(runBody("s[t + 4] = 1; __syncthreads(); p.data[t] = s[t];"), "an illegal access");
        VERIFY_ERROR(runBody("*(double*)(p.data + 1 + t / 64) = 1;"), "a misaligned access");
    }

    void refusesRacesOnSharedMemory()
    {
        QCOMPARE(runBody("s[t] = t; __syncthreads(); p.data[t] = s[63 - t];")[0], 63.0F);
        QCOMPARE(runBody("s[t] = t; __syncwarp(); p.data[t] = s[t ^ 1];")[0], 1.0F);
        VERIFY_ERROR(runBody("s[t] = t; p.data[t] = s[t ^ 1];"), "a race");
        VERIFY_ERROR(runBody("s[t] = t; __syncwarp(); p.data[t] = s[63 - t];"), "a race");
        VERIFY_ERROR(runBody("s[t] = t; __syncthreads(); p.data[t] = s[63 - t]; s[t] = 0;"), "a race");
    }

    void refusesDivergence()
    {
        VERIFY_ERROR(runBody("if (t < 40) __syncthreads(); p.data[t] = 1;"), "divergent");
        VERIFY_ERROR(runBody("if (t % 2 == 0) p.data[t] = __shfl_xor_sync(allLanes, p.data[t], 2);"), "divergent");
    }

    /// 1 + 16 · (2⁻¹²)² is a float32, but each product lies below the last bit of 1.
    void truncatesAsTensorCoresDo()
    {
        const auto onePlus = [](const char* halves) {
            return runBody(fmt::format(
                R"(float c[4] = {{1, 1, 1, 1}}; const unsigned h = {};
                   asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {{%0,%1,%2,%3}}, {{%4,%4,%4,%4}}, {{%4,%4}}, {{%0,%1,%2,%3}};"
                       : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(h));
                   p.data[t] = c[0] - 1;)",
                halves))[0];
        };
        QCOMPARE(onePlus("0x38003800"), 4.0F);
        QVERIFY(onePlus("0x0c000c00") == 0);
    }

    void delaysWorkUntilTheHostWaits()
    {
        const auto cuda = standInLibraries(std::make_shared<StandIn>());
        cudaStream_t stream = nullptr;
        void* device = nullptr;
        void* pinned = nullptr;
        cuda->cudaSetDevice(0);
        cuda->cudaStreamCreateWithFlags(&stream, 0);
        cuda->cudaMalloc(&device, 4);
        cuda->cudaMallocHost(&pinned, 4);
        int& host = *static_cast<int*>(pinned) = 7;
        cuda->cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
        QCOMPARE(host, 7);
        cuda->cudaStreamSynchronize(stream);
        QCOMPARE(host, -1);
        cuda->cudaFreeAsync(device, stream);
        cuda->cudaMemsetAsync(device, 0, 4, stream);
        QCOMPARE(cuda->cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
    }
};

HALOCLINE_SUITE(StandInChecks)
#include "tst_stand_in.moc"
