#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"

#include <functional>
#include <hdf5.h>

namespace halocline::test {

/// Writes HDF5 through its own library.
class Hdf5Sample {
public:
    /// A banner goes into a user block, as JLD2 has one.
    explicit Hdf5Sample(std::string path, std::string banner = {});
    Hdf5Sample(const Hdf5Sample&) = delete;
    Hdf5Sample& operator=(const Hdf5Sample&) = delete;
    ~Hdf5Sample();

    /// With a chunk, it is shuffled and deflated. Makes the groups on its path.
    void put(const std::string& name, const Shape& shape, const std::vector<double>& values,
             const Shape& chunk = {}) const;
    /// With no scale, only labels the axis.
    void attach(const std::string& name, unsigned axis, const std::string& label, const std::string& scale) const;
    [[nodiscard]] hid_t id() const { return m_file; }

private:
    std::string m_path;
    std::string m_banner;
    hid_t m_file = -1;
};

/// Oceananigans output in its documented layout: T and u on unit cells, with a halo of 1 that holds rubbish. x and y
/// are periodic, and z runs up to 0.
struct Jld2Sample {
    Shape cells{3, 2, 4}; ///< z, y, x
    Index firstX = 0; ///< Of a rank.
    bool wallAtEast = false;
    std::vector<double> times{0};
    bool compressed = false;
    std::function<double(Index i, Index j)> bottom;

    /// What both fields hold at an interior point.
    static double value(double time, Index k, Index j, Index i)
    {
        return time + static_cast<double>(100 * k + 10 * j + i);
    }
    /// Returns the path.
    std::string write(const std::string& path) const;
};

} // namespace halocline::test
