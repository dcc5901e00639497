#pragma once

#include "compute/field/dataset.h"
#include "compute/io/arrays/element_type.h"

#include <mutex>

namespace halocline {

/// An array in memory that a caller owns, on the host or on a GPU, with any strides.
class ForeignArray final : public ArraySource {
public:
    struct Layout {
        const std::byte* first = nullptr;
        ElementType element;
        Shape shape;
        Shape strides; ///< In bytes.
        std::string device = "cpu"; ///< Or "cuda:N".
    };

    /// Copies from the array's GPU. It may be called from any thread.
    using Download = std::function<void(const void* device, void* host, Index bytes)>;

    explicit ForeignArray(Layout layout, Download download = {});

    static const ForeignArray* of(const Variable& variable)
    {
        return dynamic_cast<const ForeignArray*>(variable.source.get());
    }

    [[nodiscard]] const Layout& layout() const { return m_layout; }

    /// In elements, if the kernels of that device can read the array where it lies.
    [[nodiscard]] std::optional<Shape> stridesOn(const std::string& device) const;

    /// Whether its first axis is nearer in memory than its last, as in Fortran.
    [[nodiscard]] bool startsFastest() const;
    /// The same memory, with its axes in the opposite order.
    [[nodiscard]] SourcePtr reversed() const;

    void read(const Box& box, std::byte* out) const override;
    [[nodiscard]] const std::byte* resident() const override;

private:
    /// The first read of a GPU's array downloads all of it.
    [[nodiscard]] const std::byte* firstOnHost() const;

    Layout m_layout;
    Download m_download;
    mutable std::mutex m_downloading;
    mutable std::vector<std::byte> m_copy;
};

} // namespace halocline
