#pragma once

#include "compute/device/device.h"
#include "compute/field/array_source.h"

namespace halocline {

/// Copies a whole field into a GPU's cache, where it serves any later selection. It goes piece by piece, so that it
/// can give way to a request and go on afterwards.
class FieldUpload {
public:
    FieldUpload(Device& gpu, SourcePtr source);

    static bool isResident(Device& gpu, const ArraySource& source);

    [[nodiscard]] const SourcePtr& source() const { return m_source; }

    /// Returns whether it finished. Throws Error.
    bool resume(const std::stop_token& stop);

private:
    Device& m_gpu;
    SourcePtr m_source;
    std::vector<Box> m_pieces; ///< Each is contiguous, and follows the last.
    std::size_t m_next = 0;
    Index m_bytesDone = 0;
    Buffer m_buffer;
};

} // namespace halocline
