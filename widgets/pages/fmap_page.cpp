#include "widgets/pages/fmap_page.h"

#include "compute/service/describe.h"
#include "widgets/figure/builders.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {
namespace {

constexpr Index mostListedPeaks = 500;
const QString noTable = "Choose a table with a row for each sample. The sizes of its groups will show here.";

/// Each group's values as a column of dots, with a bar at their mean.
Figure groupFigure(const SampleGroups& groups, const Variable& samples)
{
    const Values values = samples.values();
    FigurePanel panel{.x = {.name = "group",
                            .tight = true,
                            .covers = {-0.6, static_cast<double>(groups.labels.size()) - 0.4},
                            .categories = groups.labels},
                      .y = {samples.name, samples.units}};
    for (int group = 0; group < std::ssize(groups.labels); ++group) {
        Curve dots{.colour = group, .style = Curve::Style::Points};
        for (std::size_t sample = 0; sample < groups.groupOf.size(); ++sample) {
            if (groups.groupOf[sample] == group && !std::isnan(values[sample])) {
                dots.x.push_back(group + 0.04 * static_cast<double>(std::ssize(dots.y) * 3 % 7 - 3));
                dots.y.push_back(values[sample]);
            }
        }
        const double mean = std::reduce(dots.y.begin(), dots.y.end()) / static_cast<double>(dots.y.size());
        panel.curves.push_back(std::move(dots));
        panel.curves.push_back(
            {.x = {group - 0.3, group + 0.3}, .y = {mean, mean}, .colour = group, .style = Curve::Style::Steps});
    }
    return {"", {panel}};
}

} // namespace

FmapPage::FmapPage()
    : AnalysisPage(Analysis::Fmap, "F map",
                   "Open one image for each subject, or a file with an axis of samples. Choose a table of groups, and "
                   "click F map.")
    , m_solid(toolButton("large3d", "3D", "See the map in three dimensions"))
    , m_preview(plainLabel("groupPreview"))
    , m_peaks(new QTableWidget)
    , m_values(new FigureView("Click a voxel to see each group's values."))
{
    figureControls()->findChild<QComboBox*>()->setMinimumContentsLength(11);
    figureControls()->setHint("at", "the peak; click a voxel");
    figureControls()->addRow({}, m_solid);
    m_solid->setCheckable(true);
    connect(m_solid, &QToolButton::toggled, this, &FmapPage::redraw);
    addScenePane();
    scenePane()->controls()->hide();
    connect(m_solid, &QToolButton::toggled, scenePane()->controls(), &QWidget::setVisible);
    // With room from the start, so that the fields below stay in place while the table is chosen.
    m_preview->setMinimumHeight(3 * fontMetrics().lineSpacing());
    m_preview->setAlignment(Qt::AlignTop);
    options()->addRowBelow("column", m_preview);
    m_peaks->setObjectName("peaks");
    m_peaks->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_peaks->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_peaks->verticalHeader()->setDefaultSectionSize(20);
    m_values->setObjectName("groupValues");
    auto* details = new QWidget;
    details->setFixedHeight(140);
    auto* layout = new QHBoxLayout(details);
    layout->setContentsMargins({});
    layout->addWidget(m_peaks, 3);
    layout->addWidget(m_values, 2);
    addBelowFigure(details);

    connect(m_peaks, &QTableWidget::cellClicked, this, &FmapPage::moveToPeak);
    connect(view(), &FigureView::pointed, this, [this](int panel, QPointF point) {
        moveCursor(cursorAfterClick(*result(), cursorOf(*result(), drawingOptions()), panel, point.x(), point.y()));
    });
}

void FmapPage::setDataset(const Dataset& dataset)
{
    m_preview->setText(noTable);
    AnalysisPage::setDataset(dataset);
}

void FmapPage::preview(const Dataset& dataset, const Request& request)
{
    try {
        if (std::exchange(m_table, request.groups) != request.groups) {
            QStringList columns{"auto"};
            options()->setChoices("column", columns);
            for (const std::string& column : m_table.empty() ? Names() : groupColumnsIn(m_table))
                if (columns.size() < 10000)
                    columns << qt(column);
            options()->setChoices("column", columns);
        }
        const GroupsPreview groups = previewGroups(dataset, request);
        m_preview->setText(qt(trimmed(groups.sizes + "\n" + join(groups.warnings, "\n"))));
    } catch (const Error& error) {
        m_preview->setText(request.groups.empty() ? noTable : withControlNames(qt(error.what()), *this));
    }
}

void FmapPage::redraw()
{
    AnalysisPage::redraw();
    showPeaks();
    m_values->setFigure({});
    // The mean that a prime departs from would change with a selection of one voxel.
    if (view()->plots().empty() || result()->report.groups.labels.empty() || result()->report.hasPrimes)
        return;
    Request voxel = request();
    voxel.analysis = Analysis::Profile;

    voxel.over = "none";

    voxel.device = "cpu";
    const Shape cursor = cursorOf(*result(), drawingOptions());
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
    const bool wanted = m_solid->isChecked() && figure.panels[0].map;
    view()->setCompanion(scenePane(), wanted ? FigureView::Companion::Alone : FigureView::Companion::Hidden);
    return wanted ? scenePane()->setSolid(solidOfFmap(*result(), drawingOptions(), *figure.panels[0].map)) : Names();
}

void FmapPage::showDetail(const Result& detail)
{
    if (result() && product(detail.variables[0].shape()) == std::ssize(result()->report.groups.groupOf))
        m_values->setFigure(groupFigure(result()->report.groups, detail.variables[0]));
}

void FmapPage::showPeaks()
{
    if (std::exchange(m_listed, result().get()) == result().get())
        return;
    m_peaks->setRowCount(0);
    if (!result())
        return;
    const Dataset& peaks = *result()->report.peaks;
    const Values p = peaks.at(Statistic::P).values();
    std::vector<Index> rows = indicesIn({0, std::ssize(p)});
    std::erase_if(rows, [&](Index row) { return std::isnan(p[row]); });
    std::ranges::stable_sort(rows, {}, [&](Index row) { return p[row]; });
    m_peaks->setColumnCount(static_cast<int>(peaks.variables.size()));
    m_peaks->setRowCount(static_cast<int>(std::min(std::ssize(rows), mostListedPeaks)));
    for (int column = 0; column < m_peaks->columnCount(); ++column) {
        const Variable& variable = peaks.variables[column];
        const Values values = variable.values();
        m_peaks->setHorizontalHeaderItem(column, new QTableWidgetItem(qt(variable.name)));
        for (int row = 0; row < m_peaks->rowCount(); ++row) {
            auto* item = new QTableWidgetItem(QString::number(values[rows[row]], 'g', 4));
            item->setData(Qt::UserRole, values[rows[row]]);
            m_peaks->setItem(row, column, item);
            if (column == 0 && !variable.dims[0].labels.empty())
                m_peaks->setVerticalHeaderItem(row, new QTableWidgetItem(qt(variable.dims[0].labels[rows[row]])));
        }
    }
    m_peaks->resizeColumnsToContents();
}

void FmapPage::moveToPeak(int row)
{
    const std::vector<Dimension>& axes = result()->variables[0].dims;
    Shape cursor;
    for (const Dimension& axis : axes) {
        const double coordinate
            = m_peaks->item(row, static_cast<int>(axes.size() - 1 - cursor.size()))->data(Qt::UserRole).toDouble();
        const Values nodes = axis.allNodes();
        cursor.push_back(std::ranges::find(nodes, coordinate) - nodes.begin());
    }
    moveCursor(cursor);
}

} // namespace halocline
