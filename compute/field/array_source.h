#pragma once

#include "compute/field/box.h"

#include <complex>
#include <memory>
#include <optional>
#include <span>

namespace halocline {

/// What kernels read. Readers widen integers and unpack scaled values to Float64.
enum class Scalar { Float32, Float64, Complex64, Complex128 };

constexpr bool isComplex(Scalar type)
{
    return type == Scalar::Complex64 || type == Scalar::Complex128;
}

constexpr bool isSingle(Scalar type)
{
    return type == Scalar::Float32 || type == Scalar::Complex64;
}

constexpr Index bytesOf(Scalar type)
{
    return Index{isSingle(type) ? 4 : 8} * (isComplex(type) ? 2 : 1);
}

template <class T>
constexpr Scalar scalarOf = std::is_same_v<T, float>                 ? Scalar::Float32
                            : std::is_same_v<T, double>              ? Scalar::Float64
                            : std::is_same_v<T, std::complex<float>> ? Scalar::Complex64
                                                                     : Scalar::Complex128;

/// The values of one field, in a file or in memory. Shapes and boxes are in storage order, slowest axis first.
class ArraySource {
public:
    ArraySource(Scalar type, Shape shape);
    ArraySource(const ArraySource&) = delete;
    ArraySource& operator=(const ArraySource&) = delete;
    virtual ~ArraySource() = default;

    [[nodiscard]] Scalar type() const { return m_type; }
    [[nodiscard]] const Shape& shape() const { return m_shape; }

    [[nodiscard]] Index bytes() const { return product(m_shape) * bytesOf(m_type); }

    /// Never reused within a process, so caches can key on it.
    [[nodiscard]] std::uint64_t id() const { return m_id; }

    /// Fills `out` densely, with NaN for missing values. May be called from any thread. Throws Error.
    virtual void read(const Box& box, std::byte* out) const = 0;

    /// The whole dense array, if it is in host memory already.
    [[nodiscard]] virtual const std::byte* resident() const { return nullptr; }

    /// The extents of the blocks that can only be read whole, such as compressed chunks.
    [[nodiscard]] virtual Shape granule() const { return Shape(m_shape.size(), 1); }

    /// A box of a real array.
    [[nodiscard]] std::vector<double> readDoubles(const Box& box) const;

private:
    Scalar m_type;
    Shape m_shape;
    std::uint64_t m_id;
};

using SourcePtr = std::shared_ptr<const ArraySource>;

/// A dense array in host memory, which `data` keeps alive.
class MemorySource final : public ArraySource {
public:
    MemorySource(Scalar type, Shape shape, std::shared_ptr<const void> data);

    void read(const Box& box, std::byte* out) const override;
    [[nodiscard]] const std::byte* resident() const override { return static_cast<const std::byte*>(m_data.get()); }

private:
    std::shared_ptr<const void> m_data;
};

template <class Vector>
SourcePtr memorySource(Vector values, Shape shape)
{
    const auto owner = std::make_shared<Vector>(std::move(values));
    return std::make_shared<MemorySource>(scalarOf<typename Vector::value_type>, std::move(shape),
                                          std::shared_ptr<const void>(owner, owner->data()));
}

} // namespace halocline
