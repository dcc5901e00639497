#pragma once

#include "compute/analysis/study.h"
#include "compute/engine/slab_stream.h"
#include "compute/statistics/design.h"

#include <algorithm>

namespace halocline {

/// All samples of some voxels, on the device.
class VoxelSlab {
public:
    VoxelSlab(Engine& engine, SampleKernel kernel, std::vector<Index> voxels)
        : engine(engine)
        , kernel(std::move(kernel))
        , voxels(std::move(voxels))
    {
    }

    /// The values of some of its voxels, for the listed samples. For the few that the host must treat one by one.
    [[nodiscard]] Vectors values(const std::vector<Index>& local) const;

    Engine& engine;
    SampleKernel kernel;
    std::vector<Index> voxels; ///< Where each lies among all voxels.
};

/// Streams a quantity in slabs of voxels, each with every sample.
class VoxelStream {
public:
    VoxelStream(Study& study, Engine& engine, const Patch& patch, const std::string& sampleAxis);

    [[nodiscard]] Index voxels() const { return m_domain.cellCount(); }
    [[nodiscard]] const Job& job() const { return m_engine.job(); }
    [[nodiscard]] Team& team() const { return *m_engine.job().team; }

    void forEachSlab(std::span<const int> samples, std::span<const double> basis, double flopsPerValue,
                     const std::function<void(const VoxelSlab&)>& visit);

    /// From the order of the voxels to that of the quantity's grid.
    [[nodiscard]] Values inGridOrder(Values values) const { return gathered(std::move(values), m_order); }

    /// The index of a voxel along the axis with this key, within the selection.
    [[nodiscard]] Index indexAlong(const std::string& key, Index voxel) const;

private:
    Engine& m_engine;
    Domain m_domain;
    std::size_t m_sampleAxis;
    std::vector<Walk> m_order;
    AccessTable m_accesses;
    Program m_program;
};

/// Vectors one after another.
std::vector<double> flattened(const Vectors& vectors);

/// The entries at the listed samples.
template <class T>
std::vector<T> picked(const std::vector<T>& entries, const std::vector<int>& samples)
{
    std::vector<T> result(samples.size());
    std::ranges::transform(samples, result.begin(), [&](int sample) { return entries[sample]; });
    return result;
}

/// Those of each vector.
Vectors atSamples(const Vectors& vectors, const std::vector<int>& samples);

} // namespace halocline
