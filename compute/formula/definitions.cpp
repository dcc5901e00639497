#include "compute/formula/definitions.h"

#include "compute/formula/parser.h"
#include "embedded/quantities.h"

namespace halocline {
namespace {

std::size_t commentStart(std::string_view line)
{
    bool quoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        quoted = quoted != (line[i] == '`');
        if (line[i] == '#' && !quoted)
            return i;
    }
    return line.size();
}

} // namespace

std::vector<Definition> parseDefinitions(std::string_view lines, std::string_view origin)
{
    std::vector<Definition> definitions;
    int number = 0;
    for (const std::string& line : split(lines, "\n")) {
        ++number;
        const std::size_t comment = commentStart(line);
        const std::string text = trimmed(line.substr(0, comment));
        if (text.empty())
            continue;
        try {
            definitions.push_back(
                {parseFormula(text).name, text, trimmed(line.substr(std::min(comment + 1, line.size())))});
        } catch (const FormulaError& error) {
            throw UsageError("{}, line {}. {}", origin, number, error.what());
        }
        if (definitions.back().name.empty())
            throw UsageError("{}, line {}: a definition has the form 'name = formula'.", origin, number);
    }
    return definitions;
}

const std::vector<Definition>& readyMadeQuantities()
{
    static const std::vector<Definition> definitions = parseDefinitions(embedded::quantities, "Ready-made quantities");
    return definitions;
}

} // namespace halocline
