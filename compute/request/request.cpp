#include "compute/request/request.h"

#include "compute/request/option_access.h"

namespace halocline {
namespace {

void checkFmapOptions(const Request& request)
{
    if (request.welch && !request.covariates.empty())
        throw UsageError("Welch's F has no form with covariates. Leave out --welch or --covariate.");
    if (!request.blocks.empty() && !request.permutations.isGiven())
        throw UsageError("--blocks restricts shuffles, so it needs --permutations.");
    if (*request.map == Statistic::FamilyWiseP && *request.permutations == 0)
        throw UsageError("--map p_fwe needs --permutations.");
    if (*request.map == Statistic::Underlay && request.underlay.empty())
        throw UsageError("--map underlay needs --underlay.");
}

} // namespace

bool Request::operator==(const Request&) const = default;

std::span<const OptionOf<Request>> requestOptions()
{
    using enum Analysis;
    using enum Option::Place;
    static const std::vector<OptionOf<Request>> options{
#define OPTION(type, member, ...) optionAt<Request, HALOCLINE_UNBRACKETED type, &Request::member>({__VA_ARGS__}),
#include "compute/request/request_options.inc"
#undef OPTION
    };
    return options;
}

const OptionOf<Request>* requestOption(Analysis analysis, std::string_view name)
{
    const auto found = std::ranges::find(requestOptions(), name, &Option::name);
    return found != requestOptions().end() && found->serves(analysis) ? &*found : nullptr;
}

void checkOptions(const Request& request)
{
    for (const OptionOf<Request>& option : requestOptions())
        requireUnderstood(option, request);
    if (request.overlap.isGiven() && !request.segment.isGiven())
        throw UsageError("--overlap {} needs --segment.", request.overlap.text());
    if (request.levels.isGiven() && request.layers.isGiven())
        throw UsageError("--levels and --layers each replace the vertical axis, so give one of them.");
    if (request.layers->values.size() == 1)
        throw UsageError("--layers {} needs at least two edges.", request.layers.text());
    if (!request.minus.empty() && request.runs.empty())
        throw UsageError("--minus {} needs runs, which --run names.", request.minus);
    if (request.analysis == Analysis::Fmap)
        checkFmapOptions(request);
}

void checkReadingOptions(const Request& request)
{
    for (const OptionOf<Request>& option : requestOptions())
        if (option.describesFiles)
            requireUnderstood(option, request);
}

std::vector<AxisChoice> axisChoices(const Request& request)
{
    std::vector<AxisChoice> all;
    for (const Setting<AxisChoices>& entry : request.select)
        all.insert(all.end(), entry->begin(), entry->end());
    return all;
}

} // namespace halocline
