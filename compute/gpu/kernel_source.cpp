#include "compute/gpu/kernel_source.h"

#include "compute/core/error.h"
#include "embedded/prelude.h"

#include <fmt/ranges.h>

#include <set>

namespace halocline {
namespace {

constexpr std::size_t mostParams = 32764 / 8;

/// Writes `Line`. What does not vary along the line is computed by its constructor.
class LineWriter {
public:
    LineWriter(KernelSource& source, const Kernel& kernel, std::size_t axis, KernelSource::Outputs outputs)
        : m_source(source)
        , m_kernel(kernel)
        , m_axis(axis)
        , m_varies(kernel.variesAlong(axis))
        , m_mayFuse(m_varies.size(), outputs == KernelSource::Outputs::OnlyReduced)
    {
        for (const Instruction& instruction : kernel.program->code)
            for (const ValueId operand : instruction.operands())
                m_mayFuse[operand] = false;
    }

    std::string write()
    {
        for (std::size_t value = 0; value < m_varies.size(); ++value) {
            const std::string expression = expressionOf(m_kernel.program->code[value], m_mayFuse[value]);
            m_members += m_varies[value] ? "" : fmt::format("    double v{};\n", value);
            (m_varies[value] ? m_point : m_setup)
                += fmt::format("        {}v{} = {};\n", m_varies[value] ? "const double " : "", value, expression);
        }
        for (std::size_t output = 0; output < m_kernel.program->outputs.size(); ++output)
            m_point += fmt::format("        out[{}] = v{};\n", output, m_kernel.program->outputs[output]);
        return fmt::format("{}struct Line {{\n{}    __device__ Line(const Params& p, const Count (&index)[rank])\n  "
                           "  {{\n{}    }}\n"
                           "    __device__ __forceinline__ void at(const Params& p, Count i, double "
                           "(&out)[outputs]) const\n    {{\n{}    }}\n}};\n",
                           m_functions, m_members, m_setup, m_point);
    }

private:
    std::string expressionOf(const Instruction& instruction, bool mayFuse)
    {
        if (instruction.op == Op::Load)
            return load(instruction.slot);
        if (instruction.op == Op::Constant) {
            m_source.real(fmt::format("c{}", m_arguments), instruction.constant());
            return fmt::format("p.c{}", m_arguments++);
        }
        // Left to itself, the compiler would fuse c·x − c·x into the rounding error of the product.
        if (instruction.op == Op::Multiply && !mayFuse)
            return fmt::format("__dmul_rn(v{})", fmt::join(instruction.operands(), ", v"));
        const int op = static_cast<int>(instruction.op);
        if (m_declared.insert(op).second)
            m_functions += fmt::format(
                "__device__ __forceinline__ double op{}(double a, double b = 0, double c = 0) {{ return {}; }}\n", op,
                operation(instruction.op).source);
        return fmt::format("op{}(v{})", op, fmt::join(instruction.operands(), ", v"));
    }

    std::string load(int slot)
    {
        const Operand& operand = m_kernel.operands[slot];
        const std::string type = operand.single ? "const float" : "const double";
        m_source.pointer(type, fmt::format("data{}", slot), operand.data);
        std::string offset = "0";
        for (std::size_t axis = 0; axis < operand.walks.size(); ++axis)
            if (axis != m_axis && !operand.walks[axis].isConstant())
                offset += " + " + offsetAlong(axis, operand.walks[axis]);
        m_members += fmt::format("    {}* row{};\n", type, slot);
        m_setup += fmt::format("        row{0} = p.data{0} + ({1});\n", slot, offset);
        const Walk& walk = operand.walks[m_axis];
        return fmt::format("__ldg(row{} + {})", slot, walk.isConstant() ? "0" : offsetAlong(m_axis, walk));
    }

    /// The name of a walk's offset, which operands of one shape share.
    std::string offsetAlong(std::size_t axis, const Walk& walk)
    {
        const auto [entry, isNew] = m_offsets.try_emplace({axis, walk}, fmt::format("o{}", m_offsets.size()));
        if (!isNew)
            return entry->second;
        const std::string index = axis == m_axis ? "i" : fmt::format("index[{}]", axis);
        std::string expression;
        Index position = 0;
        for (const Walk::Run& run : walk.runs()) {
            std::string term = run.step == 0   ? "0LL"
                               : run.step == 1 ? fmt::format("(long long){}", index)
                                               : fmt::format("{} * {}", index, argument(run.step));
            if (position > 0)
                term += " + " + argument(run.start - position * run.step);
            position += run.count;
            expression += &run == &walk.runs().back()
                              ? term
                              : fmt::format("{} < (Count){} ? {} : ", index, argument(position), term);
        }
        (axis == m_axis ? m_point : m_setup)
            += fmt::format("        const long long {} = {};\n", entry->second, expression);
        return entry->second;
    }

    std::string argument(Index value)
    {
        m_source.integer(fmt::format("w{}", m_arguments), value);
        return fmt::format("p.w{}", m_arguments++);
    }

    KernelSource& m_source;
    const Kernel& m_kernel;
    std::size_t m_axis;
    std::vector<bool> m_varies;
    std::vector<bool> m_mayFuse;
    std::map<std::pair<std::size_t, Walk>, std::string> m_offsets;
    std::set<int> m_declared;
    int m_arguments = 0;
    std::string m_functions, m_members, m_setup, m_point;
};

} // namespace

std::size_t KernelSource::member(std::string_view type, std::string_view name, std::int64_t bits)
{
    if (m_params.size() >= mostParams)
        throw UsageError(
            "The quantities need more than the {} constants and offsets that a GPU kernel can take. Use --device cpu.",
            mostParams);
    m_members += fmt::format("    {} {};\n", type, name);
    m_params.push_back(bits);
    return m_params.size() - 1;
}

std::size_t KernelSource::integer(std::string_view name, Index value)
{
    return member("long long", name, value);
}

std::size_t KernelSource::real(std::string_view name, double value)
{
    return member("double", name, std::bit_cast<std::int64_t>(value));
}

std::size_t KernelSource::pointer(std::string_view type, std::string_view name, const void* address)
{
    return member(fmt::format("{}*", type), name, reinterpret_cast<std::intptr_t>(address));
}

void KernelSource::integers(std::string_view name, const Shape& values)
{
    m_members += fmt::format("    long long {}[{}];\n", name, values.size());
    m_params.insert(m_params.end(), values.begin(), values.end());
}

void KernelSource::constant(std::string_view name, Index value)
{
    m_declarations += fmt::format("constexpr int {} = {};\n", name, value);
}

void KernelSource::axisSet(std::string_view name, const std::vector<bool>& members)
{
    Index bits = 0;
    for (std::size_t axis = 0; axis < members.size(); ++axis)
        bits |= members[axis] ? Index{1} << axis : 0;
    constant(name, bits);
}

void KernelSource::evaluate(const Kernel& kernel, std::size_t axis, Outputs outputs)
{
    declare(product(kernel.extents) < Index{1} << 31 ? "using Count = unsigned;\n"
                                                     : "using Count = unsigned long long;\n");
    constant("rank", std::ssize(kernel.extents));
    constant("lineAxis", static_cast<Index>(axis));
    constant("outputs", std::ssize(kernel.program->outputs));
    integers("extent", kernel.extents);
    declare(LineWriter(*this, kernel, axis, outputs).write());
}

std::string KernelSource::text(std::initializer_list<std::string_view> templates) const
{
    return fmt::format("{}\nstruct Params {{\n{}}};\n{}\n{}", embedded::prelude, m_members, m_declarations,
                       fmt::join(templates.begin(), templates.end(), "\n"));
}

Index batchOf(const Kernel& kernel, std::size_t lineAxis)
{
    Index bytes = 0;
    for (const Operand& operand : kernel.operands)
        if (!operand.walks[lineAxis].isConstant())
            bytes += operand.single ? 4 : 8;
    if (bytes <= 24)
        return bytes <= 4 ? 8 : 4;
    return bytes <= 64 && kernel.program->code.size() < 256 ? 2 : 1;
}

} // namespace halocline
