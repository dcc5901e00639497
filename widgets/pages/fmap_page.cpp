#include "widgets/pages/fmap_page.h"

#include "compute/analysis/linear_model/grouped_samples.h"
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
Figure groupFigure(const SampleGroups& groups, const Column& values)
{
    FigurePanel panel{.x = {.name = "group",
                            .tight = true,
                            .covers = {-0.6, static_cast<double>(groups.labels.size()) - 0.4},
                            .categories = groups.labels},
                      .y = {values.name, values.units}};
    for (int group = 0; group < std::ssize(groups.labels); ++group) {
        Curve dots{.colour = group, .style = Curve::Style::Points};
        for (std::size_t sample = 0; sample < groups.groupOf.size(); ++sample) {
            if (groups.groupOf[sample] == group && !std::isnan(values.values[sample])) {
                dots.x.push_back(group + 0.04 * static_cast<double>(std::ssize(dots.y) * 3 % 7 - 3));
                dots.y.push_back(values.values[sample]);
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
    figureControls()->addChoice("threshold", "Threshold", {"none", "F>5", "p<0.05", "p<0.001", "q<0.05", "p_fwe<0.05"},
                                true);
    figureControls()->findChild<QComboBox*>()->setMinimumContentsLength(11);
    figureControls()->addText("at", "Cursor", "the peak");
    figureControls()->addRow({}, m_solid);
    m_solid->setCheckable(true);
    connect(m_solid, &QToolButton::toggled, this, &FmapPage::redraw);
    addScenePane();
    scenePane()->controls()->hide();
    connect(m_solid, &QToolButton::toggled, scenePane()->controls(), &QWidget::setVisible);
    addOptions();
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
        moveCursor(cursorAfterClick(*result(), cursorOf(*result(), figureControls()->settings()), panel, point.x(),
                                    point.y()));
    });
}

void FmapPage::addOptions()
{
    addFileOption("groups", "Table", "CSV, TSV or PLINK");
    options()->addChoice("column", "Column", {"auto"}, true);
    // With room from the start, so that the fields below stay in place while the table is chosen.
    m_preview->setMinimumHeight(3 * fontMetrics().lineSpacing());
    m_preview->setAlignment(Qt::AlignTop);
    options()->addRow(m_preview);
    options()->addText("samples", "Sample axis", "the files, time, or the slowest");
    options()->addText("covariate", "Covariates", "such as age, sex");
    addFileOption("covariate-table", "Their table", "the same");
    options()->addText("permutations", "Permutations", "none");
    options()->addText("blocks", "Blocks", "a column; shuffles stay inside");
    options()->addText("seed", "Seed", "0");
    options()->addCheck("welch", "Welch's F, for unequal variances");
    addFileOption("underlay", "Underlay", "the mean image");
}

void FmapPage::addFileOption(const std::string& name, const QString& label, const QString& placeholder)
{
    options()->addText(name, label, placeholder);
    auto* edit = options()->findChild<QLineEdit*>(qt(name));
    connect(edit->addAction(style()->standardIcon(QStyle::SP_DialogOpenButton), QLineEdit::TrailingPosition),
            &QAction::triggered, this, [this, edit, label] {
                if (const QString path = QFileDialog::getOpenFileName(this, label); !path.isEmpty()) {
                    edit->setText(path);
                    emit options() -> changed();
                }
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
        const Result groups = previewGroups(dataset, request);
        m_preview->setText(qt(trimmed(groups.notes.back() + "\n" + join(groups.warnings, "\n"))));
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
    if (view()->plots().empty() || result()->groups.labels.empty()
        || join(result()->notes).find("Primes are about") != std::string::npos)
        return;
    Request voxel = request();
    voxel.analysis = Analysis::Profile;

    voxel.over = "none";

    voxel.device = "cpu";
    const Shape cursor = cursorOf(*result(), figureControls()->settings());
    for (std::size_t i = 0; i < cursor.size(); ++i) {
        const ResultAxis& axis = result()->columns[0].axes[i];
        std::erase_if(voxel.select, [&](const std::string& part) { return part.starts_with(axis.name + "="); });
        voxel.select.push_back(fmt::format("{}=@{}", axis.name, axis.values[cursor[i]]));
    }
    emit detailRequested(voxel);
}

Names FmapPage::showScene(const Figure& figure)
{
    const bool wanted = m_solid->isChecked() && figure.panels[0].map;
    view()->setCompanion(scenePane(), wanted ? FigureView::Companion::Alone : FigureView::Companion::Hidden);
    return wanted ? scenePane()->setSolid(solidOfFmap(*result(), figureSettings(), *figure.panels[0].map)) : Names();
}

void FmapPage::showDetail(const Result& detail)
{
    if (result() && detail.columns[0].values.size() == result()->groups.groupOf.size())
        m_values->setFigure(groupFigure(result()->groups, detail.columns[0]));
}

void FmapPage::showPeaks()
{
    if (std::exchange(m_listed, result().get()) == result().get())
        return;
    m_peaks->setRowCount(0);
    if (!result())
        return;
    const Result& peaks = *result()->peaks;
    const Values& p = peaks.column("p").values;
    std::vector<Index> rows = combinedOffsets({Walk(std::ssize(p), 0, 1)});
    std::erase_if(rows, [&](Index row) { return std::isnan(p[row]); });
    std::ranges::stable_sort(rows, {}, [&](Index row) { return p[row]; });
    m_peaks->setColumnCount(static_cast<int>(peaks.columns.size()));
    m_peaks->setRowCount(static_cast<int>(std::min(std::ssize(rows), mostListedPeaks)));
    for (int column = 0; column < m_peaks->columnCount(); ++column) {
        const Column& values = peaks.columns[column];
        m_peaks->setHorizontalHeaderItem(column, new QTableWidgetItem(qt(values.name)));
        for (int row = 0; row < m_peaks->rowCount(); ++row) {
            auto* item = new QTableWidgetItem(QString::number(values.values[rows[row]], 'g', 4));
            item->setData(Qt::UserRole, values.values[rows[row]]);
            m_peaks->setItem(row, column, item);
            if (column == 0 && !values.axes[0].labels.empty())
                m_peaks->setVerticalHeaderItem(row, new QTableWidgetItem(qt(values.axes[0].labels[rows[row]])));
        }
    }
    m_peaks->resizeColumnsToContents();
}

void FmapPage::moveToPeak(int row)
{
    const std::vector<ResultAxis>& axes = result()->columns[0].axes;
    Shape cursor;
    for (const ResultAxis& axis : axes) {
        const double coordinate
            = m_peaks->item(row, static_cast<int>(axes.size() - 1 - cursor.size()))->data(Qt::UserRole).toDouble();
        cursor.push_back(std::ranges::find(axis.values, coordinate) - axis.values.begin());
    }
    moveCursor(cursor);
}

} // namespace halocline
