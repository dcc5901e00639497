#include "tests/support/hdf5_samples.h"

#include "compute/io/formats/hdf5_objects.h"

#include <fmt/format.h>
#include <fstream>
#include <hdf5_hl.h>

namespace halocline::test {
namespace {

void putAxis(const Hdf5Sample& file, const std::string& grid, char axis, Index cells, Index first, bool bounded)
{
    std::vector<double> faces;
    std::vector<double> centres;
    for (Index i = -1; i < cells + (bounded ? 2 : 1); ++i)
        centres.push_back(faces.emplace_back(first + i) + 0.5);
    centres.resize(cells + 2);
    file.put(fmt::format("{}/N{}", grid, axis), {}, {static_cast<double>(cells)});
    file.put(fmt::format("{}/H{}", grid, axis), {}, {1});
    file.put(fmt::format("{}/{}F", grid, axis), {std::ssize(faces)}, faces);
    file.put(fmt::format("{}/{}C", grid, axis), {std::ssize(centres)}, centres);
}

} // namespace

Hdf5Sample::Hdf5Sample(std::string path, std::string banner)
    : m_path(std::move(path))
    , m_banner(std::move(banner))
{
    const Hdf5Id creation(H5Pcreate(H5P_FILE_CREATE));
    checkHdf5(H5Pset_userblock(creation, m_banner.empty() ? 0 : 512));
    checkHdf5(m_file = H5Fcreate(m_path.c_str(), H5F_ACC_TRUNC, creation, H5P_DEFAULT));
}

Hdf5Sample::~Hdf5Sample()
{
    H5Fclose(m_file);
    std::fstream(m_path, std::ios::in | std::ios::out | std::ios::binary) << m_banner;
}

void Hdf5Sample::put(const std::string& name, const Shape& shape, const std::vector<double>& values,
                     const Shape& chunk) const
{
    const std::vector<hsize_t> extents(shape.begin(), shape.end());
    const Hdf5Id space(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
    const Hdf5Id links(H5Pcreate(H5P_LINK_CREATE));
    const Hdf5Id creation(H5Pcreate(H5P_DATASET_CREATE));
    checkHdf5(H5Pset_create_intermediate_group(links, 1));
    if (!chunk.empty()) {
        checkHdf5(H5Pset_chunk(creation, static_cast<int>(chunk.size()),
                               std::vector<hsize_t>(chunk.begin(), chunk.end()).data()));
        checkHdf5(H5Pset_shuffle(creation));
        checkHdf5(H5Pset_deflate(creation, 4));
    }
    const Hdf5Id dataset(H5Dcreate2(m_file, name.c_str(), H5T_NATIVE_DOUBLE, space, links, creation, H5P_DEFAULT));
    checkHdf5(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
}

void Hdf5Sample::attach(const std::string& name, unsigned axis, const std::string& label,
                        const std::string& scale) const
{
    checkHdf5(H5DSset_label(openObject(m_file, name), axis, label.c_str()));
    if (!scale.empty())
        checkHdf5(H5DSattach_scale(openObject(m_file, name), openObject(m_file, scale), axis));
}

std::string Jld2Sample::write(const std::string& path) const
{
    const Hdf5Sample file(path, "HDF5-based Julia Data Format, version 0.1.1");
    const std::string grid = bottom ? "grid/underlying_grid" : "grid";
    putAxis(file, grid, 'x', cells[2], firstX, wallAtEast);
    putAxis(file, grid, 'y', cells[1], 0, false);
    putAxis(file, grid, 'z', cells[0], -cells[0], true);
    if (bottom) {
        std::vector<double> heights;
        const Shape plane{1, cells[1] + 2, cells[2] + 2};
        forEachIndex(plane, [&](const Shape& at) { heights.push_back(bottom(at[2] - 1, at[1] - 1)); });
        file.put("grid/immersed_boundary/bottom_height", plane, heights);
    }
    for (std::size_t record = 0; record < times.size(); ++record) {
        file.put(fmt::format("timeseries/t/{}", 5 * record), {}, {times[record]});
        for (const std::string name : {"T", "u"}) {
            const Shape stored{cells[0] + 2, cells[1] + 2, cells[2] + (name == "u" && wallAtEast ? 3 : 2)};
            std::vector<double> values;
            forEachIndex(stored, [&](const Shape& at) {
                const bool inside
                    = std::ranges::equal(at, stored, [](Index i, Index size) { return i > 0 && i < size - 1; });
                values.push_back(inside ? value(times[record], at[0] - 1, at[1] - 1, firstX + at[2] - 1) : -1e9);
            });
            file.put(fmt::format("timeseries/{}/{}", name, 5 * record), stored, values, compressed ? stored : Shape());
        }
    }
    return path;
}

} // namespace halocline::test
