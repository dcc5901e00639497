#include "widgets/pages/pages.h"

namespace halocline {
namespace {

void addViewControls(AnalysisPage& page, const QString& example)
{
    page.figureControls()->addChoice("view", "View", {"auto", "curves", "map"});
    page.figureControls()->addText("at", "At", example);
}

AnalysisPage* profilePage()
{
    auto* page = new AnalysisPage(Analysis::Profile, "Profile",
                                  "Tick quantities, choose the axes to average, and click Profile.");
    addViewControls(*page, "such as time=3600,7200");
    page->options()->addCheck("stats", "Standard deviation", "std");
    page->options()->addCheck("stats", "Minimum", "min");
    page->options()->addCheck("stats", "Maximum", "max");
    page->options()->addCheck("stats", "Count", "count");
    return page;
}

} // namespace

std::vector<AnalysisPage*> makePages()
{
    return {profilePage()};
}

} // namespace halocline
