#pragma once

#include "compute/core/block_pool.h"
#include "compute/field/values.h"

#include <filesystem>

namespace halocline {

class ScratchFile;

/// Where an array is kept while it is made.
struct Room {
    bool onDisk = false;
    std::filesystem::path folder; ///< Empty for the one that TMPDIR names.
    bool isShare = false; ///< Another process collects the array, so this one never puts it in order.
    std::function<BlockPool::Block(Index bytes)> allocate = alignedBlock; ///< Called at the first write.
};

/// Takes a dense array box by box, in any order and in its own precision. Throws Error.
class Sink {
public:
    Sink(Scalar type, Shape shape, Room room);

    [[nodiscard]] const Shape& shape() const { return m_shape; }
    [[nodiscard]] Index bytesOf(const Box& box) const { return product(shapeOf(box)) * halocline::bytesOf(m_type); }

    void write(const Box& box, const void* values);

    /// Likewise, but keeps them in place of a copy if they are the whole array.
    void take(const Box& box, std::shared_ptr<const void> values);
    void take(const Box& box, Values values);

    /// Lets `make` write the values of a box, straight into their place where that is possible.
    void fill(const Box& box, const std::function<void(void* values)>& make);

    /// The boxes that it has been given.
    [[nodiscard]] const std::vector<Box>& written() const { return m_written; }

    /// Gives back a box that it has been given, or a part of one.
    void read(const Box& box, std::byte* out);

    /// The array, under any shape with as many elements.
    SourcePtr source(Shape shape);

private:
    std::byte* memory();
    SourcePtr stored(Shape shape);
    void writeToFile(const Box& box, const Shape& shape, const std::byte* values) const;

    Scalar m_type;
    Shape m_shape;
    Room m_room;
    std::shared_ptr<ScratchFile> m_file;
    Shape m_order; ///< The axes as the file has them, slowest first.
    std::shared_ptr<const void> m_whole;
    BlockPool::Block m_block;
    BlockPool m_boxes;
    std::vector<Box> m_written;
};

/// A copy whose axis i is axis `order[i]` of the source. It is made in tiles, so both arrays may be on disk.
Sink permuted(const ArraySource& source, const Shape& order, Room room);

} // namespace halocline
