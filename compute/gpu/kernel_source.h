#pragma once

#include "compute/device/kernel.h"

#include <string>

namespace halocline {

/// Assembles the source of a kernel together with its arguments. Sizes, addresses and constants are arguments, so
/// the source depends only on the shape of the work, and holds no text of the user's.
class KernelSource {
public:
    enum class Outputs {
        Any,
        OnlyReduced, ///< Nothing is subtracted from them, so a last product may be fused into its sum.
    };

    /// A member of `Params`. Returns its position, for `set`.
    std::size_t integer(std::string_view name, Index value);
    std::size_t real(std::string_view name, double value);
    std::size_t pointer(std::string_view type, std::string_view name, const void* address);
    void integers(std::string_view name, const Shape& values);

    void set(std::size_t position, Index value) { m_params[position] = value; }
    void set(std::size_t position, const void* address)
    {
        m_params[position] = reinterpret_cast<std::intptr_t>(address);
    }

    /// `constexpr int name`.
    void constant(std::string_view name, Index value);

    /// A bit for each axis.
    void axisSet(std::string_view name, const std::vector<bool>& members);

    /// Declares `Real`.
    void precision(bool single) { declare(single ? "using Real = float;\n" : "using Real = double;\n"); }

    void declare(std::string_view text) { m_declarations += text; }

    /// Declares `rank`, `outputs`, `Params::extent`, and `Line`, which evaluates the kernel along `lineAxis`:
    /// `Line(p, index).at(p, i, out)`. Each operation is rounded by itself, as on the CPU. Also `Count`, an unsigned
    /// type that can count the points.
    void evaluate(const Kernel& kernel, std::size_t axis, Outputs outputs = Outputs::Any);

    /// The shared prelude, the declarations and then the templates.
    [[nodiscard]] std::string text(std::initializer_list<std::string_view> templates) const;
    [[nodiscard]] const std::vector<std::int64_t>& params() const { return m_params; }

private:
    std::size_t member(std::string_view type, std::string_view name, std::int64_t bits);

    std::string m_members;
    std::string m_declarations;
    std::vector<std::int64_t> m_params;
};

/// Points of a line that a thread loads at once: enough bytes in flight to cover the latency of memory, within the
/// registers.
Index batchOf(const Kernel& kernel, std::size_t lineAxis);

} // namespace halocline
