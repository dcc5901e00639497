#include "compute/formula/parser.h"

#include <cstdint>
#include <cstdlib>

/// Any text must give a well-formed tree, or a FormulaError that points into it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    try {
        const halocline::Formula formula = halocline::parseFormula({reinterpret_cast<const char*>(data), size});
        for (std::size_t node = 0; node < formula.nodes.size(); ++node)
            for (const std::size_t arg : formula.nodes[node].args)
                if (arg >= node || formula.nodes[node].offset > size)
                    std::abort();
    } catch (const halocline::FormulaError& error) {
        if (error.column() < 1 || error.column() > size + 1)
            std::abort();
    }
    return 0;
}
