#include "compute/cpu/reduce/split_squares.h"

namespace halocline {
namespace {

constexpr std::size_t mostSquares = 16;

using Terms = std::vector<std::pair<ValueId, double>>;

/// The squares that a value adds up, each with its positive factor. Empty if it holds anything else.
Terms squaresIn(const Program& program, ValueId root)
{
    const auto factorOf
        = [&](ValueId value) { return program.code[value].op == Op::Constant ? program.code[value].constant() : 0; };
    Terms squares;
    Terms pending{{root, 1}};
    while (!pending.empty() && squares.size() + pending.size() <= mostSquares) {
        const auto [value, scale] = pending.back();
        pending.pop_back();
        const Op op = program.code[value].op;
        const auto [a, b, unused] = program.code[value].args;
        if (op == Op::Add)
            pending.insert(pending.end(), {{a, scale}, {b, scale}});
        else if (op == Op::Multiply && a == b)
            squares.emplace_back(value, scale);
        else if (op == Op::Multiply && (factorOf(a) > 0 || factorOf(b) > 0))
            pending.emplace_back(factorOf(a) > 0 ? b : a, scale * factorOf(factorOf(a) > 0 ? a : b));
        else
            return {};
    }
    return pending.empty() ? squares : Terms();
}

} // namespace

SplitSquares::SplitSquares(const ReduceTask& original)
    : m_program{original.kernel.program->code, {}, original.kernel.program->sources}
    , m_task{{&m_program, original.kernel.operands, original.kernel.extents}, original.reduced, {}}
{
    // Where rows are kept, more outputs would cost more memory than they save work.
    const bool alongRows = original.reduced[original.kernel.rowAxis()];
    for (std::size_t output = 0; output < original.reductions.size(); ++output) {
        const ValueId whole = original.kernel.program->outputs[output];
        const bool splits = alongRows && original.reductions[output] == Reduction::Sum;
        const Terms squares = splits ? squaresIn(m_program, whole) : Terms();
        for (const auto& [value, scale] : squares.empty() ? Terms{{whole, 1}} : squares) {
            m_program.outputs.push_back(value);
            m_task.reductions.push_back(original.reductions[output]);
            m_parts.push_back({output, scale});
        }
    }
}

void SplitSquares::rejoin(std::span<double> cells) const
{
    const std::size_t count = cells.size() / m_parts.size();
    for (std::size_t part = 0; part < m_parts.size(); ++part) {
        const auto [output, scale] = m_parts[part];
        const bool first = part == 0 || m_parts[part - 1].output != output;
        for (std::size_t cell = 0; cell < count && (output != part || scale != 1); ++cell) {
            double& total = cells[output * count + cell];
            total = scale * cells[part * count + cell] + (first ? 0 : total);
        }
    }
}

} // namespace halocline
