#include "widgets/pages/fmap_page.h"

#include "compute/service/outputs.h"
#include "widgets/figure/map_axes.h"
#include "widgets/figure/model_figures.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/model_picker.h"
#include "widgets/panels/peak_list.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {
namespace {

constexpr std::size_t mostListedGroupings = 10000;
const QString noTable = "Choose a table with a row for each sample.";

Variable smoothedAt(const Result& map, const Shape& cursor)
{
    const ModelReport& model = *map.report.model;
    Box box{{0, model.selected}};
    for (const Index index : cursor)
        box.push_back({index, index + 1});
    const Variable& mean = map.at(Statistic::Mean);
    Variable values
        = variableOf("smoothed " + mean.quantity, {model.smoothed->dims[0]}, model.smoothed->source->readDoubles(box));
    values.units = mean.units;
    return values;
}

} // namespace

FmapPage::FmapPage()
    : AnalysisPage(Analysis::Fmap, "F map",
                   "Open one image for each subject, or a file with an axis of samples. Choose a table, pick a model "
                   "from its columns, and click F map.")
    , m_picker(new ModelPicker)
    , m_tables(new QTabWidget)
    , m_peaks(new PeakList("peaks"))
    , m_clusters(new PeakList("clusters"))
    , m_design(new FigureView("The model's design matrix will show here."))
    , m_values(new FigureView("Click a voxel to see its samples."))
{
    figureControls()->findChild<QComboBox*>("threshold")->setMinimumContentsLength(11);
    addScenePane();
    options()->addRowBelow("groups", m_picker);
    options()->setShownElsewhere({"model", "test", "contrast", "within"});
    addDetails();

    connect(m_picker, &ModelPicker::picked, this, [this](const Request& request) {
        options()->show(request);
        emit options() -> changed();
    });
    connect(view(), &FigureView::pointed, this, &FmapPage::moveToPoint);
}

void FmapPage::addDetails()
{
    m_tables->setObjectName("details");
    m_tables->setDocumentMode(true);
    m_tables->addTab(m_peaks, "Peaks");
    m_tables->addTab(m_clusters, "Clusters");
    m_tables->addTab(m_design, "Design");
    m_design->setObjectName("designMatrix");
    m_design->hideColourBars();
    m_values->setObjectName("groupValues");
    auto* details = new QWidget;
    details->setFixedHeight(175);
    auto* layout = new QHBoxLayout(details);
    layout->setContentsMargins({});
    layout->addWidget(m_tables, 3);
    layout->addWidget(m_values, 2);
    addBelowFigure(details);
    for (PeakList* list : {m_peaks, m_clusters})
        connect(list, &PeakList::voxelChosen, this, &FmapPage::moveToVoxel);
}

void FmapPage::reset()
{
    m_picker->showReason(noTable);
    AnalysisPage::reset();
}

void FmapPage::preview(const Dataset& dataset, const Request& request)
{
    ModelOffer offer;
    try {
        offer = offerModel(dataset, request);
    } catch (const Error& error) {
        m_design->setFigure({});
        return m_picker->showReason(withControlNames(qt(error.what()), *this));
    }
    offer.groupings.resize(std::min(offer.groupings.size(), mostListedGroupings));
    if (std::exchange(m_groupings, offer.groupings) != offer.groupings)
        options()->setChoices("column", QStringList{"auto"} + qt(m_groupings));
    Figure design = offer.model ? designFigure(*offer.model) : Figure();
    for (FigurePanel& panel : design.panels)
        panel.title.clear();
    m_design->setFigure(design);
    if (!offer.model && offer.columns.empty() && request.groups.empty() && request.design.empty())
        offer.summary = noTable.toStdString() + " A test of the mean needs none.";
    m_picker->setOffer(request, std::move(offer));
}

void FmapPage::redraw()
{
    AnalysisPage::redraw();
    m_values->setFigure({});
    if (view()->plots().empty())
        return showTables({});
    showTables(drawingOptions());
    // The mean that a prime departs from would change with a selection of one voxel.
    const std::optional<ModelReport>& model = result()->report.model;
    if (model && model->smoothed)
        m_values->setFigure(samplesFigure(*model, smoothedAt(*result(), cursorOf(*result(), drawingOptions()))));
    else if (model && !result()->report.hasPrimes)
        requestSamples(cursorOf(*result(), drawingOptions()));
}

void FmapPage::requestSamples(const Shape& cursor)
{
    Request voxel = request();
    voxel.analysis = Analysis::Profile;
    voxel.over = "none";
    voxel.device = "cpu";
    if (result()->report.model->masksByMeanImage)
        voxel.primesAbout = result()->report.model->axis;
    for (std::size_t i = 0; i < cursor.size(); ++i) {
        const Dimension& axis = result()->variables[0].dims[i];
        std::erase_if(voxel.select,
                      [&](const Setting<AxisChoices>& entry) { return entry->front().axis == axis.name; });
        voxel.select.emplace_back(fmt::format("{}=@{}", axis.name, axis.node(cursor[i])));
    }
    emit detailRequested(voxel);
}

Names FmapPage::showScene(const Figure& figure)
{
    const bool wanted = largeSceneButton().isChecked() && figure.panels[0].map && *drawingOptions().show != "design";
    view()->setCompanion(scenePane(), wanted ? FigureView::Companion::Alone : FigureView::Companion::Hidden);
    return wanted ? scenePane()->setSolid(solidOfFmap(*result(), drawingOptions(), *figure.panels[0].map)) : Names();
}

void FmapPage::showDetail(const Result& detail)
{
    if (result() && result()->report.model && product(detail.variables[0].shape()) == result()->report.model->selected)
        m_values->setFigure(samplesFigure(*result()->report.model, detail.variables[0]));
}

void FmapPage::showTables(const FigureOptions& options)
{
    const std::pair wanted{result(), options.threshold.text()};
    const bool isNew = m_listed.first != result();
    if (std::exchange(m_listed, wanted) == wanted)
        return;
    m_peaks->setTable(result() && result()->report.peaks ? peaksThatPass(*result(), *options.threshold) : Dataset());
    const bool hasClusters = result() && result()->report.clusters;
    m_clusters->setTable(hasClusters ? *result()->report.clusters : Dataset());
    m_tables->setTabVisible(m_tables->indexOf(m_clusters), hasClusters);
    if (isNew && result())
        m_tables->setCurrentWidget(hasClusters ? m_clusters : m_peaks);
}

/// A montage and a design have no cursor.
void FmapPage::moveToPoint(int panel, QPointF point)
{
    if (view()->plots().at(panel)->panel().cursor)
        moveCursor(cursorAfterClick(*result(), cursorOf(*result(), drawingOptions()), panel, point.x(), point.y()));
}

void FmapPage::moveToVoxel(Index voxel)
{
    const Shape shape = result()->variables[0].shape();
    Shape cursor = denseStrides(shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        cursor[axis] = voxel / cursor[axis] % shape[axis];
    moveCursor(cursor);
}

} // namespace halocline
