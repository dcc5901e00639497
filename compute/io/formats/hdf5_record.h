#pragma once

#include "compute/io/formats/hdf5_objects.h"

#include <map>

namespace halocline {

/// Any small HDF5 value as a tree, with references followed. JLD2 keeps Julia's structs and types this way.
struct Record {
    std::vector<double> numbers;
    Shape shape; ///< Of `numbers`, where they come from a dataset.
    std::string text;
    std::map<std::string, Record, std::less<>> members; ///< Of a compound or a group.
    std::vector<Record> items; ///< Of a list.

    /// An empty record if there is no such member.
    [[nodiscard]] const Record& operator[](std::string_view member) const;
    [[nodiscard]] double number(double fallback) const { return numbers.empty() ? fallback : numbers[0]; }
    [[nodiscard]] bool empty() const { return numbers.empty() && text.empty() && members.empty() && items.empty(); }
};

/// A dataset or a group; an empty record if there is none.
Record readRecord(hid_t parent, const std::string& path);

Record readAttributeRecord(hid_t object, const std::string& name);

/// The Julia type of a dataset: a `name` and a list of `parameters`. Empty if it has none.
Record juliaTypeOf(hid_t parent, const std::string& path);

} // namespace halocline
