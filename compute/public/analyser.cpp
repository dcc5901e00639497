#include "compute/core/prefix.h"
#include "compute/public/call_options.h"
#include "compute/public/named_arrays.h"
#include "compute/request/open_inputs.h"
#include "compute/request/overrides.h"
#include "compute/service/plain_view.h"
#include "compute/service/run_results.h"
#include "compute/service/service.h"

#include <boost/scope/scope_exit.hpp>

namespace halocline {
namespace {

/// A recipe with no file would stand for the demo.
constexpr auto inPlaceOfAFile = "(arrays in memory)";

Result runOnArrays(Service& service, const ArraySet& data, Request& request, const Job& job)
{
    const Dataset dataset = openArrays(labelledFileOf(data), request);
    request.files = {inPlaceOfAFile};
    for (const NamedArray& array : data.arrays)
        if (array.device != "cpu" && DevicePool::isAuto(*request.device))
            request.device = array.device;
    return service.run(dataset, request, job);
}

void addTimings(const Report& report, NamedAttributes& attributes)
{
    const Timings& timings = report.timings;
    attributes["device"] = report.device;
    for (const auto& [stage, seconds] : {std::pair{"read", timings.read},
                                         {"upload", timings.upload},
                                         {"compile", timings.compile},
                                         {"compute", timings.compute},
                                         {"download", timings.download},
                                         {"total", timings.total}})
        attributes[fmt::format("{}_seconds", stage)] = Values{seconds};
}

ArraySet answerOf(const Result& result, const ParsedCall& parsed)
{
    ArraySet answer
        = arraySetOf(cfLayoutOf(std::make_shared<const Result>(stackedRuns(result)),
                                {result.name, result.report.caption().plain, recipeText(parsed.recipe, {})}));
    answer.notes = result.notes;
    answer.warnings = result.warnings;
    if (parsed.wantsTimings)
        addTimings(result.report, answer.attributes);
    return answer;
}

} // namespace

struct Analyser::State {
    Service service;
};

Analyser::Analyser()
    : m_state(std::make_unique<State>())
{
}

Analyser::Analyser(Analyser&&) noexcept = default;
Analyser& Analyser::operator=(Analyser&&) noexcept = default;
Analyser::~Analyser() = default;

ArraySet Analyser::run(const AnalysisCall& call)
{
    Service& service = m_state->service;
    const boost::scope::scope_exit letGo([&] { service.release(); });
    ArraySet answer;
    withCallErrors([&] {
        ParsedCall parsed = parseCall(call);
        Request& request = parsed.recipe.request;
        checkOptions(request);
        requireNumbers(request);
        if (parsed.outputs.include(OutputKind::Figure))
            throw UsageError("The library draws no figures. Write the recipe, and give that to 'halocline run'.");
        checkOutputs(parsed.outputs, parsed.recipe);
        const Job job{.stop = call.stop, .progress = call.progress, .scratchFolder = parsed.outputs.folder()};
        const Result result
            = call.data.arrays.empty() ? service.run(request, job) : runOnArrays(service, call.data, request, job);
        writeOutputs(parsed.outputs, result, parsed.recipe);
        answer = answerOf(result, parsed);
    });
    return answer;
}

ArraySet openFields(const AnalysisCall& call)
{
    ArraySet fields;
    withCallErrors([&] {
        const Request request = parseCall(call).recipe.request;
        for (const auto& [name, texts] : call.options)
            if (const Option* option = requestOption(request.analysis, name);
                name != "demo" && !(option && option->describesFiles))
                throw UsageError("--{} is for an analysis, and does not describe the files.", name);
        const Dataset opened
            = call.data.arrays.empty() ? Service().open(request) : openArrays(labelledFileOf(call.data), request);
        const auto view = std::make_shared<const Dataset>(plainViewOf(withOverrides(opened, request)));
        fields = arraySetOf(cfLayoutOf(view, {view->name}, CfContent::Model));
        fields.notes = view->notes;
        fields.warnings = view->warnings;
    });
    return fields;
}

std::string recipeOfCall(const AnalysisCall& call)
{
    std::string text;
    withCallErrors([&] {
        Recipe recipe = parseCall(call).recipe;
        checkOptions(recipe.request);
        if (!call.data.arrays.empty())
            recipe.request.files = {inPlaceOfAFile};
        text = recipeText(recipe, {});
    });
    return text;
}

std::string programPath()
{
    return programPrefix() / "bin/halocline";
}

} // namespace halocline
