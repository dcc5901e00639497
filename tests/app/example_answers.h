#pragma once

#include "compute/core/files.h"
#include "tests/support/suite.h"

#include <nlohmann/json.hpp>

namespace halocline::test {

/// Its cells that are not empty.
inline Values columnOfTable(const std::string& table, const std::string& heading)
{
    const Names rows = split(trimmed(table), "\n");
    const Names headings = split(rows.at(0), ",");
    const auto place = std::ranges::find(headings, heading) - headings.begin();
    Values values;
    for (const std::string& row : std::span(rows).subspan(1))
        if (const auto number = parseNumber(split(row, ",").at(place)))
            values.push_back(*number);
    return values;
}

/// Where tables in a folder differ from the answers of tests/peers/example_answers.py. With no name, all of them.
inline std::string faultsInExamples(const Scratch& folder, const std::string& only = {})
{
    Names faults;
    int compared = 0;
    for (const auto& answer :
         nlohmann::json::parse(readFile(HALOCLINE_SOURCE_DIR "/tests/peers/example_answers.json"))) {
        const std::string table = answer["table"];
        const std::string column = answer["column"];
        if (!only.empty() && table != only)
            continue;
        ++compared;
        const std::string fault
            = firstMismatch(columnOfTable(readFile(folder / table), column), answer["values"], answer["tolerance"]);
        if (!fault.empty())
            faults.push_back(fmt::format("{} of {}: {}", column, table, fault));
    }
    return compared == 0 ? "There is no answer for it." : join(faults, "\n");
}

} // namespace halocline::test
