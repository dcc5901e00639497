#include "widgets/pages/pages.h"

#include "widgets/pages/field_page.h"
#include "widgets/pages/fmap_page.h"

namespace halocline {
namespace {

void addViewControls(AnalysisPage& page, const QString& example)
{
    QStringList views{"auto", "curves", "map"};
    if (page.analysis() == Analysis::Profile)
        views << "separate";
    page.figureControls()->addChoice("view", "View", views);
    page.figureControls()->addText("at", "At", example);
    page.offerPins();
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

AnalysisPage* spectrumPage()
{
    auto* page = new AnalysisPage(Analysis::Spectrum, "Spectrum",
                                  "Tick quantities, set the axes to transform to FFT, and click Spectrum.");
    addViewControls(*page, "such as z=-8,-30");
    page->figureControls()->addChoice("slope", "Slope", {"none", "-5/3", "-3"}, true);
    page->figureControls()->addCheck("premultiplied", "Premultiplied");
    OptionForm& options = *page->options();
    options.addCheck("radial", "Radial: sum over rings");
    options.addCheck("angular", "Angular wavenumbers");
    options.addText("cross", "Cross with", "a second quantity");
    options.addChoice("window", "Window", {"auto", "none", "hann", "hamming", "blackman", "tukey"}, true);
    options.addChoice("detrend", "Detrend", {"mean", "linear", "none"});
    options.addText("segment", "Welch segment", "the whole axis");
    options.addText("overlap", "Overlap", "50%");
    options.addChoice("gaps", "Lines with gaps", {"refuse", "skip"});
    return page;
}

AnalysisPage* transformPage()
{
    auto* page = new AnalysisPage(
        Analysis::Fft, "FFT",
        "Tick one quantity, set the axes to transform to FFT, and click FFT. Export gives the complex values.");
    addViewControls(*page, "such as z=-8");
    page->options()->addCheck("inverse", "Inverse");
    page->options()->addChoice("gaps", "Lines with gaps", {"refuse", "skip"});
    return page;
}

AnalysisPage* histogramPage()
{
    auto* page = new AnalysisPage(Analysis::Histogram, "Histogram",
                                  "Tick one quantity, or two for a joint histogram, and click Histogram.");
    addViewControls(*page, "such as z=-8,-30");
    page->figureControls()->addCheck("log", "Log scale");
    page->options()->addText("bins", "Bins", "64, or 40 by 40");
    page->options()->addText("range", "Range", "that of the data; or -1:1");
    page->options()->addText("mean-of", "Mean in each bin", "another quantity");
    return page;
}

} // namespace

std::vector<AnalysisPage*> makePages()
{
    return {profilePage(), spectrumPage(), transformPage(), new FmapPage, histogramPage(), new FieldPage};
}

} // namespace halocline
