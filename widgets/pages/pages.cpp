#include "widgets/pages/pages.h"

#include "widgets/pages/field_page.h"
#include "widgets/pages/fmap_page.h"

namespace halocline {
namespace {

AnalysisPage* curvesPage(Analysis analysis, const QString& title, const QString& hint)
{
    auto* page = new AnalysisPage(analysis, title, hint);
    page->offerPins();
    return page;
}

} // namespace

std::vector<AnalysisPage*> makePages()
{
    AnalysisPage* profile
        = curvesPage(Analysis::Profile, "Profile", "Tick quantities, choose the axes to average, and click Profile.");
    profile->figureControls()->setHint("at", "such as time=3600,7200");
    return {profile,
            curvesPage(Analysis::Spectrum, "Spectrum",
                       "Tick quantities, set the axes to transform to FFT, and click Spectrum."),
            curvesPage(
                Analysis::Fft, "FFT",
                "Tick one quantity, set the axes to transform to FFT, and click FFT. Export gives the complex values."),
            new FmapPage,
            curvesPage(Analysis::Histogram, "Histogram",
                       "Tick one quantity, or two for a joint histogram, and click Histogram."),
            new AnalysisPage(Analysis::Modes, "Modes", "Tick the quantities whose modes you want, and click Modes."),
            new FieldPage};
}

} // namespace halocline
