#pragma once

#include "compute/core/text.h"
#include "compute/io/arrays/element_type.h"
#include "compute/io/arrays/library_lock.h"

#include <hdf5.h>

#include <filesystem>

namespace halocline {

/// Owns an HDF5 identifier of any kind. Using one needs a LibraryLock.
class Hdf5Id {
public:
    /// Throws Error if `id` reports a failure.
    explicit Hdf5Id(hid_t id);
    Hdf5Id(const Hdf5Id& other);
    Hdf5Id& operator=(const Hdf5Id&) = delete;
    ~Hdf5Id();

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// Throws Error, with the library's own reason, if `status` reports a failure.
void checkHdf5(std::int64_t status);

Hdf5Id openHdf5(const std::filesystem::path& path);
Hdf5Id openObject(hid_t parent, const std::string& path);
bool hasObject(hid_t parent, const std::string& path);
std::filesystem::path fileOf(hid_t object);
Names childrenOf(hid_t group);
std::string memberName(hid_t compound, unsigned index);

/// The paths of the datasets under a group. Links to other files are not followed.
Names datasetsUnder(hid_t group);

/// Empty for a scalar; nothing for a dataset with no data.
std::optional<Shape> shapeOfSpace(hid_t space);

/// Nothing unless the type is a number, or a pair of floats named as h5py, MATLAB or Julia name complex parts.
std::optional<ElementType> elementOf(hid_t type);

/// An array whose dataset is opened, and checked against `shape`, only when read.
struct Hdf5Array {
    ElementType element;
    Shape shape;
    Shape granule;

    /// Nothing unless the dataset holds numbers.
    static std::optional<Hdf5Array> of(hid_t dataset);

    [[nodiscard]] SourcePtr source(const Hdf5Id& file, std::string path) const;
};

} // namespace halocline
