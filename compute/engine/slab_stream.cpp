#include "compute/engine/slab_stream.h"

#include "compute/engine/merges.h"
#include "compute/engine/planner.h"
#include "compute/io/arrays/foreign_array.h"

#include <algorithm>
#include <future>
#include <tbb/info.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

namespace halocline {
namespace {

/// Kernels count points within a slab in 32 bits.
constexpr Index mostKernelPoints = (Index{1} << 31) - 1;

/// Two slabs are in flight, and readers and partial results need room of their own.
constexpr Index memoryShares = 4;
constexpr Index shortestRow = 1024;

Index bytesIn(const Variable& variable, const Footprint& footprint)
{
    return product(shapeOf(footprint)) * bytesOf(variable.source->type());
}

/// Tables made for one request have no name, and would only crowd the cache.
bool isField(const Variable& variable)
{
    return !variable.name.empty();
}

/// More than 1 where a field is thinned.
Index widestStep(const Walk& walk)
{
    return std::max<Index>(std::ranges::max(walk.runs(), {}, &Walk::Run::step).step, 1);
}

class Stream {
public:
    Stream(Engine& engine, const Domain& domain, const std::vector<Access>& accesses, const PassCost& cost,
           const Stager& stage)
        : m_job(engine.job())
        , m_memoryLimit(engine.memoryLimit())
        , m_domain(domain)
        , m_accesses(accesses)
        , m_cost(cost)
        , m_stage(stage)
        , m_pool(engine.blocks())
    {
        for (const Access& access : accesses)
            if (access.variable && std::ranges::count(m_variables, access.variable) == 0)
                m_variables.push_back(access.variable);
        const Box all = wholeBox(domain.shape());
        m_workload.flops = cost.flopsPerPoint * static_cast<double>(product(domain.shape()));
        for (const Variable* variable : m_variables) {
            const auto bytes = static_cast<double>(bytesIn(*variable, footprintOf(*variable, accesses, all)));
            m_workload.bytes += bytes;
            if (isField(*variable))
                m_workload.sources.push_back(variable->source);
            if (const StagedSource* staged = StagedSource::of(*variable)) {
                m_stagedBytes += bytes;
                m_bytesUnderStages += bytes / 8 * staged->inputBytes();
                std::ranges::copy(staged->inputs(), std::back_inserter(m_workload.sources));
            }
        }
        Workload withStages = m_workload;
        withStages.bytes += m_bytesUnderStages - m_stagedBytes;
        m_device = &engine.device(withStages);
    }

    void run(const std::function<void(const Slab&)>& visit)
    {
        const std::vector<Box> boxes = ownBoxes();
        m_job.timings.bytes += m_workload.bytes - m_stagedBytes;
        if (boxes.empty())
            return;
        Slab current;
        Pending next = request(boxes.front(), current, std::launch::deferred);
        for (std::size_t index = 0; index < boxes.size(); ++index) {
            m_job.report(static_cast<double>(index) / static_cast<double>(boxes.size()));
            current = {};
            current = finish(std::exchange(next, {}));
            if (index + 1 < boxes.size())
                next = request(boxes[index + 1], current, std::launch::async);
            visit(current);
        }
    }

private:
    struct Fetch {
        const Variable* variable = nullptr;
        Footprint footprint;
        Buffer host;
        std::byte* target = nullptr; ///< Null if `host` holds the data already.
        Delivery delivery; ///< Set once it has been read.
    };

    struct Pending {
        Slab slab;
        std::vector<Fetch> fetches;
        std::future<double> reading; ///< Last, so that it is joined before the blocks go.
    };

    /// The first of a team decides the shape, as their devices may differ.
    [[nodiscard]] std::vector<Box> ownBoxes() const
    {
        Team& team = *m_job.team;
        const Shape own = slabShape();
        std::vector<double> agreed(own.begin(), own.end());
        team.broadcast(agreed, 0);
        return ownShare(team, slabsOf(m_domain.shape(), {agreed.begin(), agreed.end()}, granules()));
    }

    /// A caller's array, if the device can read it where it lies.
    [[nodiscard]] std::optional<Slab::Part> lyingInPlace(const Variable& variable) const
    {
        const ForeignArray* array = ForeignArray::of(variable);
        const auto strides = array ? array->stridesOn(m_device->info().id) : std::nullopt;
        if (!strides)
            return std::nullopt;
        return {{wholeFootprint(array->shape()), Buffer(variable.source, array->layout().first), *strides}};
    }

    /// An array in host memory is used in place, or copied to the GPU once and whole.
    [[nodiscard]] bool takenWhole(const Variable& variable) const
    {
        const Index bytes = variable.source->bytes();
        const Index room = std::min(m_job.memory, m_device->cache().capacity()) / std::ssize(m_variables);
        return variable.source->resident() && (m_device->info().isHost || (isField(variable) && bytes <= room));
    }

    /// The axes of the domain that the outcome of a stage repeats along.
    [[nodiscard]] Shape axesLackedBy(const Variable& variable) const
    {
        Shape axes = indicesIn({0, std::ssize(m_domain.axes)});
        for (const Access& access : m_accesses)
            for (const AxisMap& map : access.variable == &variable ? access.maps : AxisMaps())
                std::erase(axes, map.axis);
        return axes;
    }

    /// A small outcome that serves many slabs is made once for all of them.
    [[nodiscard]] bool isStagedAtOnce(const Variable& variable) const
    {
        return StagedSource::of(variable) && !axesLackedBy(variable).empty()
               && bytesIn(variable, footprintOf(variable, m_accesses, wholeBox(m_domain.shape()))) <= m_job.memory / 8;
    }

    /// Along each axis, the largest of any array.
    [[nodiscard]] Granules granules() const
    {
        Granules found{Shape(m_domain.axes.size(), 1), Shape(m_domain.axes.size())};
        for (const Access& access : m_accesses) {
            if (!access.variable || isStagedAtOnce(*access.variable))
                continue;
            for (const Index axis : StagedSource::of(*access.variable) ? axesLackedBy(*access.variable) : Shape())
                found.extents[axis] = m_domain.axes[axis].extent;
            const Shape granule = access.variable->source->granule();
            for (std::size_t dim = 0; dim < access.maps.size(); ++dim) {
                const auto& [axis, walk, pinned] = access.maps[dim];
                const Index stored = granule[access.variable->storageAxis(dim)];
                if (axis < 0 || ceilDiv(stored, widestStep(walk)) <= found.extents[axis])
                    continue;
                found.extents[axis] = ceilDiv(stored, widestStep(walk));
                found.phases[axis] = walk.at(0) % stored / widestStep(walk);
            }
        }
        return found;
    }

    [[nodiscard]] Shape slabShape() const
    {
        const bool inPlace = m_stagedBytes == 0 && std::ranges::all_of(m_variables, [&](const Variable* v) {
                                 return !isField(*v) || takenWhole(*v) || lyingInPlace(*v);
                             });
        const Index memory = m_job.memory;
        const double perPoint = std::max(m_workload.bytes / static_cast<double>(product(m_domain.shape())), 1.0)
                                + static_cast<double>(m_cost.bytesPerPoint);
        const auto points = [&](Index bytes) {
            return std::clamp<Index>(static_cast<Index>(static_cast<double>(bytes) / perPoint), 1, mostKernelPoints);
        };
        SlabLimits limits{.mostPoints = points(inPlace ? memory : memory / memoryShares),
                          .granules = granules().extents};
        // Where arithmetic sets the pace, larger slabs spread its set-up, and the cache matters little.
        limits.preferredPoints
            = inPlace ? limits.mostPoints : points(m_device->info().slabBytes * (m_cost.flopsPerPoint > 1000 ? 8 : 1));
        // What stages read counts too, so that their own passes stay in the cache and a team can share them.
        const double share
            = perPoint / (perPoint + m_bytesUnderStages / static_cast<double>(product(m_domain.shape())));
        limits.preferredPoints = std::max<Index>(std::llround(share * static_cast<double>(limits.preferredPoints)), 1);
        // Chunks are decompressed side by side, so a slab should hold a few for each core.
        limits.preferredPoints
            = std::max(limits.preferredPoints, Index{2} * tbb::info::default_concurrency()
                                                   * std::min(product(limits.granules), limits.mostPoints));
        const Index cellBytes = std::min(memory / memoryShares, Index{64} << 20);
        limits.mostCells = std::max<Index>(cellBytes / std::max<Index>(m_cost.bytesPerCell, 1), 1);
        // A file gives a short piece of each row at the price of the whole row.
        limits.granules.back() *= inPlace ? 1 : ceilDiv(shortestRow, limits.granules.back());
        Domain unbroken = m_domain;
        for (Domain::Axis& axis : unbroken.axes)
            if (axis.listed)
                axis.extent = 1;
        Shape shape = planSlabShape(unbroken, limits);
        if (product(shape) > std::min(points(memory / 2), mostKernelPoints) && product(shape) > limits.mostPoints)
            refuseWholeAxes(2 * perPoint * static_cast<double>(product(shape)));
        return shape;
    }

    [[noreturn]] void refuseWholeAxes(double bytes) const
    {
        const std::string need = fmt::format("The axes that must stay whole need {} at once", formatBytes(bytes));
        if (bytes <= static_cast<double>(m_memoryLimit) && m_job.memory < m_memoryLimit && !m_device->info().isHost)
            throw DeviceUnavailable("{}, and the GPU can spare {}.", need,
                                    formatBytes(static_cast<double>(m_job.memory)));
        throw Error("{}, and the limit is {}. Raise --memory, or select less.", need,
                    formatBytes(static_cast<double>(m_memoryLimit)));
    }

    /// The part of a variable that a slab needs, with its buffer if the device has that already.
    [[nodiscard]] Slab::Part partOf(const Variable& variable, const Box& box, const Slab& previous) const
    {
        if (const auto part = lyingInPlace(variable))
            return *part;
        const Footprint whole = wholeFootprint(variable.source->shape());
        const Footprint needed
            = takenWhole(variable)
                  ? whole
                  : footprintOf(variable, m_accesses, isStagedAtOnce(variable) ? wholeBox(m_domain.shape()) : box);
        if (const auto before = previous.parts.find(&variable);
            before != previous.parts.end() && before->second.footprint == needed)
            return before->second;
        if (const Buffer all
            = m_device->info().isHost ? nullptr : m_device->cache().find({variable.source->id(), whole}))
            return {whole, all};
        return {needed, m_device->cache().find({variable.source->id(), needed})};
    }

    /// A GPU has a pool of its own, of pinned blocks.
    BlockPool::Block takeBlock(Index bytes)
    {
        return m_device->info().isHost ? m_pool->take(bytes) : m_device->hostBlock(bytes);
    }

    Pending request(const Box& box, const Slab& previous, std::launch policy)
    {
        Pending pending{{&m_accesses, box, {}}, {}, {}};
        for (const Variable* variable : m_variables) {
            const Slab::Part& part = pending.slab.parts[variable] = partOf(*variable, box, previous);
            if (part.buffer || StagedSource::of(*variable))
                continue;
            const auto block = takenWhole(*variable) ? nullptr : takeBlock(bytesIn(*variable, part.footprint));
            const Buffer host
                = block ? Buffer(block, block.get()) : Buffer(variable->source, variable->source->resident());
            pending.fetches.push_back({variable, part.footprint, host, block.get()});
        }
        const bool reads = std::ranges::any_of(pending.fetches, &Fetch::target);
        pending.reading = std::async(reads ? policy : std::launch::deferred, &Stream::read, std::span(pending.fetches),
                                     m_device, m_job.stop);
        return pending;
    }

    /// Each field sets off for the device as soon as it is read, while the kernels of the last slab still run.
    static double read(std::span<Fetch> fetches, Device* device, const std::stop_token& stop)
    {
        double seconds = 0;
        {
            const Stopwatch watch(seconds);
            tbb::parallel_for_each(fetches.begin(), fetches.end(), [&](Fetch& fetch) {
                if (!fetch.target || stop.stop_requested())
                    return;
                // Isolated, so that a thread which waits inside one source never starts on another that shares its
                // lock.
                tbb::this_task_arena::isolate(
                    [&] { readFootprint(*fetch.variable->source, fetch.footprint, fetch.target); });
                fetch.delivery = device->send(fetch.host, bytesIn(*fetch.variable, fetch.footprint));
            });
        }
        return seconds;
    }

    Slab finish(Pending pending)
    {
        m_job.timings.read += pending.reading.get();
        m_job.throwIfStopped();
        for (Fetch& fetch : pending.fetches) {
            const Index bytes = bytesIn(*fetch.variable, fetch.footprint);
            const Buffer buffer = fetch.delivery ? fetch.delivery() : m_device->upload(fetch.host, bytes);
            if (isField(*fetch.variable) && (fetch.target || !m_device->info().isHost))
                m_device->cache().keep({fetch.variable->source->id(), fetch.footprint}, buffer, bytes);
            pending.slab.parts[fetch.variable].buffer = buffer;
        }
        for (const Variable* variable : m_variables)
            if (Slab::Part& part = pending.slab.parts[variable]; !part.buffer)
                part.buffer = m_stage(*variable, part.footprint);
        return std::move(pending.slab);
    }

    Job& m_job;
    Index m_memoryLimit;
    const Domain& m_domain;
    const std::vector<Access>& m_accesses;
    PassCost m_cost;
    const Stager& m_stage;
    std::shared_ptr<BlockPool> m_pool;
    std::vector<const Variable*> m_variables;
    Workload m_workload;
    double m_stagedBytes = 0; ///< Of the workload's.
    double m_bytesUnderStages = 0;
    Device* m_device = nullptr;
};

} // namespace

void streamSlabs(Engine& engine, const Domain& domain, const AccessTable& accesses, const PassCost& cost,
                 const Stager& stage, const std::function<void(const Slab&)>& visit)
{
    Stream(engine, domain, accesses.all(), cost, stage).run(visit);
}

} // namespace halocline
