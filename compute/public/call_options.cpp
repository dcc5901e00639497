#include "compute/public/call_options.h"

#include "compute/analysis/analyses.h"

#include <algorithm>

namespace halocline {
namespace {

using Keyword = AnalysisHelp::Keyword;

Keyword keywordOf(const Option& option)
{
    using enum Keyword::Form;
    return {std::string(option.name), option.explanation(),
            option.form == Option::Form::Flag   ? Flag
            : option.form == Option::Form::List ? List
                                                : Text};
}

std::vector<Keyword> keywordsOf(Analysis analysis)
{
    std::vector<Keyword> keywords;
    for (const Option& option : requestOptions())
        if (option.serves(analysis))
            keywords.push_back(keywordOf(option));
    keywords.push_back({"demo", "Takes the built-in demo in place of any data", Keyword::Form::Flag});
    keywords.push_back({"output", "Also writes this file, in the format of its extension", Keyword::Form::List});
    keywords.push_back({"timings", "Adds the seconds of each stage to the attributes", Keyword::Form::Flag});
    if (analysis == Analysis::Fmap) {
        keywords.push_back({"peaks", "Writes the peaks that pass the threshold, or each grouping's, as CSV"});
        keywords.push_back({"clusters", "Writes the clusters as CSV"});
    }
    for (const Option& option : figureOptions())
        if (option.serves(analysis))
            keywords.push_back(keywordOf(option));
    return keywords;
}

Analysis analysisNamed(const std::string& name)
{
    Names names;
    for (const AnalysisEntry& entry : analyses())
        if (names.emplace_back(entry.name) == name)
            return entry.analysis;
    throw UsageError("'{}' is no analysis.{} The analyses are: {}.", name, suggestion(name, names), join(names));
}

void checkKeywords(const AnalysisCall& call, Analysis analysis)
{
    const std::vector<Keyword> keywords = keywordsOf(analysis);
    Names names;
    std::ranges::transform(keywords, std::back_inserter(names), &Keyword::name);
    for (const auto& [name, texts] : call.options) {
        const auto keyword = std::ranges::find(keywords, name, &Keyword::name);
        if (keyword == keywords.end())
            throw UsageError("'{}' is no option of {}.{}", name, call.analysis, suggestion(name, names));
        if (keyword->form != Keyword::Form::List && texts.size() != 1)
            throw UsageError("--{} takes one value, and has {}.", name, texts.size());
        if (keyword->form == Keyword::Form::Flag && texts[0] != "on")
            throw UsageError("--{} is a flag, so its text is \"on\", and not \"{}\".", name, texts[0]);
    }
}

void requireOneKindOfInput(const AnalysisCall& call)
{
    const int inputs = static_cast<int>(!call.files.empty() || call.options.contains("run"))
                       + static_cast<int>(!call.data.arrays.empty()) + static_cast<int>(call.options.contains("demo"));
    if (inputs != 1)
        throw UsageError("Give one of these: files or runs, arrays, or the demo.");
}

} // namespace

ParsedCall parseCall(const AnalysisCall& call)
{
    ParsedCall parsed{{{.analysis = analysisNamed(call.analysis), .files = call.files}}};
    Request& request = parsed.recipe.request;
    checkKeywords(call, request.analysis);
    requireOneKindOfInput(call);
    for (const auto& [name, texts] : call.options) {
        if (const OptionOf<Request>* option = requestOption(request.analysis, name))
            option->assign(request, texts);
        else if (name == "output")
            parsed.outputs.paths = texts;
        else if (name == "peaks" || name == "clusters")
            (name == "peaks" ? parsed.outputs.peaks : parsed.outputs.clusters) = texts[0];
        else if (name != "demo" && name != "timings")
            parsed.recipe.figure[name] = texts[0];
    }
    parsed.wantsTimings = call.options.contains("timings");
    return parsed;
}

std::vector<AnalysisHelp> analysisHelp()
{
    std::vector<AnalysisHelp> all;
    for (const AnalysisEntry& entry : analyses())
        all.push_back({std::string(entry.name), std::string(entry.summary), keywordsOf(entry.analysis)});
    return all;
}

} // namespace halocline
