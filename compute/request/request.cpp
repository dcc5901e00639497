#include "compute/request/request.h"

#include "compute/request/option_access.h"

namespace halocline {
namespace {

void checkModelOptions(const Request& request)
{
    const bool hasModel = request.model.isGiven() || !request.columns.empty() || !request.covariates.empty();
    if (request.model.isGiven() && !request.columns.empty())
        throw UsageError("--model and --column each say what is tested, so give one of them.");
    if (!request.test.empty() && !request.contrast.empty())
        throw UsageError("--test gives an F and --contrast a t, so give one of them.");
    if (request.design.empty() != request.contrasts.empty())
        throw UsageError("--design and --contrasts go together.");
    if (!request.design.empty() && (hasModel || !request.within.empty() || request.welch || request.additive))
        throw UsageError("--design is the whole model, so leave out --model, --column, --covariate, --within, --welch "
                         "and --additive.");
    if (request.welch && !request.covariates.empty())
        throw UsageError("Welch's F has no form with covariates. Leave out --welch or --covariate.");
}

void checkShuffleOptions(const Request& request)
{
    if (!request.blocks.empty() && !request.permutations.isGiven())
        throw UsageError("--blocks restricts shuffles, so it needs --permutations.");
    if (request.flipSigns && !request.permutations.isGiven())
        throw UsageError("--flip-signs needs --permutations.");
    if (!request.within.empty() && (request.wholeBlocks || !contains({"", request.within}, request.blocks)))
        throw UsageError("--within keeps shuffles inside subjects, so leave out --blocks and --whole-blocks.");
    if (request.wholeBlocks && request.blocks.empty())
        throw UsageError("--whole-blocks needs --blocks.");
}

void checkFmapOptions(const Request& request)
{
    checkModelOptions(request);
    checkShuffleOptions(request);
    if (!mayGive(request, *request.map))
        throw UsageError("--map {} needs {}.", nameOf(*request.map), optionsThatGive(*request.map));
}

} // namespace

bool Request::operator==(const Request&) const = default;

std::span<const OptionOf<Request>> requestOptions()
{
    using enum Analysis;
    using enum Option::Place;
    using Offers = Option::Offers;
    using Needs = Option::Needs;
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

bool mayGive(const Request& request, Statistic map)
{
    const bool shuffles = *request.permutations > 0;
    switch (map) {
    case Statistic::FamilyWiseP: return shuffles;
    case Statistic::Underlay: return !request.underlay.empty();
    case Statistic::Tfce: return request.tfce;
    case Statistic::TfceP: return request.tfce && shuffles;
    case Statistic::Cluster: return request.cluster->has_value();
    case Statistic::ClusterP: return request.cluster->has_value() && shuffles;
    case Statistic::T:
    case Statistic::Effect:
    case Statistic::StandardError: return request.test.empty() && !request.welch;
    default: return true;
    }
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
