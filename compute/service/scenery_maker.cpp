#include "compute/service/scenery_maker.h"

#include "compute/analysis/scenery/cartographer.h"
#include "compute/service/describe.h"

namespace halocline {
namespace {

/// Another quantity on the points of the request's first.
Variable companionOf(const Dataset& dataset, Request request, const std::string& quantity,
                     const SceneryMaker::Runner& run, Names& warnings)
{
    request.onPointsOf = quantitiesOf(dataset, request).front();
    // The names that the quantities define stay known.
    request.quantities.insert(request.quantities.begin(), quantity);
    request.stats = {};
    const Result companion = run(request);
    for (const std::string& warning : companion.warnings)
        addOnce(warnings, warning);
    return companion.variables[0];
}

bool pointsEast(const Dataset& dataset, const std::string& quantity)
{
    const Variable* field = dataset.find(quantity);
    return field
           && lowerCase(field->attributes.text("standard_name") + field->name).find("eastward") != std::string::npos;
}

bool needsHeights(const Dataset& dataset, const Request& request, const Result& result)
{
    return request.analysis == Analysis::Field && !request.levels.isGiven() && !request.layers.isGiven()
           && result.variables[0].dims[0].size > 1 && followsTerrain(dataset);
}

} // namespace

SceneryMaker::SceneryMaker()
    : m_cartographer(std::make_unique<Cartographer>())
{
}

SceneryMaker::~SceneryMaker() = default;

void SceneryMaker::forget()
{
    m_cartographer->forget();
}

void SceneryMaker::addTo(Result& result, const Dataset& dataset, const Request& request, const Runner& run)
{
    const auto scenery = std::make_shared<Scenery>();
    try {
        scenery->charts = m_cartographer->chart(withOverrides(dataset, request), request, result);
        if (needsHeights(dataset, request, result)) {
            Request unmasked = request;
            unmasked.mask = unmasked.where = "";
            scenery->heights = companionOf(dataset, unmasked, "height", run, result.warnings);
        }
    } catch (const Error& error) {
        addOnce(result.warnings, fmt::format("This is drawn on the grid's own axes. {}", error.what()));
    }
    if (!request.contours.empty())
        scenery->contours = companionOf(dataset, request, request.contours, run, result.warnings);
    for (const std::string& component : *request.arrows)
        scenery->arrows.push_back(companionOf(dataset, request, component, run, result.warnings));
    scenery->arrowsAreCompass = request.arrows.isGiven() && pointsEast(dataset, request.arrows->front());
    result.report.scenery = scenery;
}

} // namespace halocline
