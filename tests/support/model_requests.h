#pragma once

#include "compute/core/files.h"
#include "tests/support/suite.h"

#include <nlohmann/json.hpp>

namespace halocline::test {

using OptionTexts = std::map<std::string, std::string>;

/// An F map with options by their names, on a table that is given as text.
inline Result fmapOf(const Dataset& dataset, const std::string& table, const OptionTexts& options,
                     const std::string& device = "cpu")
{
    const Scratch scratch;
    Request request{.analysis = Analysis::Fmap, .groups = table.empty() ? "" : scratch.write("table.csv", table)};
    for (const auto& [name, text] : options)
        requestOption(Analysis::Fmap, name)->assign(request, {text});
    return run(dataset, request, device);
}

/// What tests/peers/model_answers.py found.
inline const nlohmann::json& modelAnswers()
{
    static const auto answers = nlohmann::json::parse(readFile(HALOCLINE_SOURCE_DIR "/tests/peers/model_answers.json"));
    return answers;
}

inline Values valuesIn(const nlohmann::json& list)
{
    Values values;
    for (const nlohmann::json& value : list)
        values.push_back(value.is_null() ? gap : value.get<double>());
    return values;
}

} // namespace halocline::test
