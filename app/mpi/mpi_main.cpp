#include "app/cli/commands.h"
#include "app/process.h"
#include "compute/field/box.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <mpi.h>
#include <sstream>
#include <thread>

namespace halocline {
namespace {

using namespace std::chrono_literals;

class MpiTeam final : public Team {
public:
    MpiTeam()
    {
        MPI_Comm_rank(MPI_COMM_WORLD, &m_rank);
        MPI_Comm_size(MPI_COMM_WORLD, &m_size);
    }

    [[nodiscard]] int rank() const override { return m_rank; }
    [[nodiscard]] int size() const override { return m_size; }

    void broadcast(std::vector<double>& values, int from) override
    {
        Index count = std::ssize(values);
        MPI_Bcast(&count, 1, MPI_INT64_T, from, MPI_COMM_WORLD);
        values.resize(count);
        inParts(values, [&](double* part, int size) { MPI_Bcast(part, size, MPI_DOUBLE, from, MPI_COMM_WORLD); });
    }

    void combine(std::vector<double>& values, Combine how) override
    {
        Index count = std::ssize(values);
        MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
        const bool sums = how == Combine::Sum;
        values.resize(count, sums ? 0 : gap);
        // MPI's maximum has no rule for NaN.
        std::ranges::replace_if(values, [&](double value) { return !sums && std::isnan(value); }, -HUGE_VAL);
        inParts(values, [&](double* part, int size) {
            MPI_Allreduce(MPI_IN_PLACE, part, size, MPI_DOUBLE, sums ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD);
        });
        std::ranges::replace_if(values, [&](double value) { return !sums && value == -HUGE_VAL; }, gap);
    }

    void sendToFirst(std::span<std::byte> bytes, int from) override
    {
        const auto count = static_cast<int>(bytes.size());
        if (m_rank == from)
            MPI_Send(bytes.data(), count, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(bytes.data(), count, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }

private:
    /// Counts are ints, and MPI needs a buffer as large as each part.
    static void inParts(std::vector<double>& values, const std::function<void(double*, int)>& send)
    {
        for (const Box& part : tiles({{0, std::ssize(values)}}, {Index{1} << 22}))
            send(&values[part[0].begin], static_cast<int>(part[0].size()));
    }

    int m_rank = 0;
    int m_size = 1;
};

/// The ranks of a machine take its GPUs in turn, as `auto` and `cuda` mean the first of the list.
DevicePool::GpuFinder ownGpu()
{
    MPI_Comm machine = MPI_COMM_NULL;
    int place = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place);
    MPI_Comm_free(&machine);
    return [place] {
        auto gpus = findGpus();
        std::swap(gpus.front(), gpus[place % gpus.size()]);
        return gpus;
    };
}

int runRank(int argc, char** argv)
{
    MpiTeam team;
    // Only the first rank speaks, unless another fails alone.
    std::ostringstream held;
    std::streambuf* const output = std::cout.rdbuf(team.rank() > 0 ? held.rdbuf() : std::cout.rdbuf());
    std::streambuf* const errors = std::cerr.rdbuf(team.rank() > 0 ? held.rdbuf() : std::cerr.rdbuf());
    const int status = runCommandLine(argc, argv, {&team, ownGpu()});
    std::cout.rdbuf(output);
    std::cerr.rdbuf(errors);
    if (status == 0)
        return MPI_Finalize();
    // A fault that all ranks meet is reported once, as the first ends the job meanwhile.
    if (team.rank() > 0) {
        std::this_thread::sleep_for(2s);
        std::cerr << fmt::format("rank {}: {}", team.rank(), held.str());
    }
    // The launcher drops what it has not yet passed on.
    std::this_thread::sleep_for(200ms);
    return MPI_Abort(MPI_COMM_WORLD, status);
}

} // namespace
} // namespace halocline

int main(int argc, char** argv)
{
    halocline::prepareProcess();
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    return halocline::runRank(argc, argv);
}
