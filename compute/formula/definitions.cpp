#include "compute/formula/definitions.h"

#include "compute/core/files.h"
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

std::vector<Definition> readDefinitions(const std::string& path)
{
    constexpr std::size_t largest = std::size_t{1} << 20;

    const std::string text = readFile(path, largest + 1);
    if (text.size() > largest)
        throw Error("{} is larger than the limit of 1 MiB for definitions.", path);
    return parseDefinitions(withoutByteOrderMark(text), path);
}

const std::vector<Definition>& readyMadeQuantities()
{
    static const std::vector<Definition> definitions = [] {
        std::vector<Definition> parsed = parseDefinitions(embedded::quantities, "Ready-made quantities");
        for (Definition& definition : parsed)
            definition.isReadyMade = true;
        return parsed;
    }();
    return definitions;
}

} // namespace halocline
