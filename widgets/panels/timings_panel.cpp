#include "widgets/panels/timings_panel.h"

#include "widgets/figure/stages_figure.h"
#include "widgets/figure/sweep_figure.h"
#include "widgets/plot/curve_items.h"
#include "widgets/plot/figure_view.h"
#include "widgets/plot/qt_text.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTableWidget>

namespace halocline {
namespace {

constexpr std::array stages{&Timings::read, &Timings::upload, &Timings::compile, &Timings::compute, &Timings::download};
constexpr int firstStageColumn = 1;
constexpr int barColumn = firstStageColumn + stages.size() + 4;
constexpr int secondsRole = Qt::UserRole;

QString formatSeconds(double seconds)
{
    return seconds == 0 ? "–"
                        : qt(seconds < 1 ? fmt::format("{:.{}f} ms", 1e3 * seconds,
                                                       seconds < 0.01  ? 2
                                                       : seconds < 0.1 ? 1
                                                                       : 0)
                                         : fmt::format("{:.2f} s", seconds));
}

double secondsAt(const QAbstractItemModel& model, int row, int stage)
{
    return model.index(row, firstStageColumn + stage).data(secondsRole).toDouble();
}

/// The stages of a row as one stacked bar. The cell's data is the longest row's total.
class BarDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QRectF bar = QRectF(option.rect).adjusted(6, 5, -6, -5);
        const double perSecond = bar.width() / index.data(secondsRole).toDouble();
        for (int stage = 0; stage < std::ssize(stages); ++stage) {
            bar.setWidth(perSecond * secondsAt(*index.model(), index.row(), stage));
            painter->fillRect(bar, curveColour(stage));
            bar.translate(bar.width(), 0);
        }
    }
};

QString ratio(double reference, double own)
{
    return qt(fmt::format("{:.3g}×", reference / own));
}

/// With a limit of 0, the rate alone.
QString rateText(const Timings& timings, double limit)
{
    const char* unit = timings.flops > 0 ? "GFLOP/s" : "GB/s";
    const auto giga = [](double rate) {
        return fmt::format("{:.{}f}", rate / 1e9, rate < 1e9 ? 2 : rate < 1e11 ? 1 : 0);
    };
    return qt(fmt::format("{}{} {}", giga(rateOf(timings)), limit > 0 ? " of " + giga(limit) : "", unit));
}

QString deviceWord(const std::string& id)
{
    return id == "cpu" ? "CPU" : "GPU";
}

/// Of the last device that ran.
QString gistOf(const Comparison& comparison)
{
    const DeviceRun& cpu = comparison.runs.front();
    for (const DeviceRun& run : std::views::reverse(comparison.runs))
        if (run.failure.empty() && !run.device.isHost)
            return "GPU " + formatSeconds(run.repeat.total) + ", " + ratio(cpu.repeat.total, run.repeat.total)
                   + " the CPU";
    return "CPU " + formatSeconds(cpu.repeat.total);
}

QPushButton* button(const QString& name, const QString& text, const QString& tip)
{
    auto* made = new QPushButton(text);
    made->setObjectName(name);
    made->setToolTip(tip);
    return made;
}

} // namespace

TimingsPanel::TimingsPanel()
    : m_table(new QTableWidget(0, barColumn + 1))
    , m_summary(plainLabel("timingsSummary", false))
    , m_sweepDialog(new QDialog(this))
    , m_sweepView(new FigureView({}))
{
    makeTable();
    makeSweepDialog();
    QPushButton* sweep = button("sweep", "Sweep", "Time the request on ever smaller parts of the data");
    QPushButton* save = button("exportTimings", "Export…", "Save the comparison as a table or a figure");
    m_export = save;
    m_export->setEnabled(false);
    connect(sweep, &QPushButton::clicked, this, &TimingsPanel::sweepRequested);
    connect(save, &QPushButton::clicked, this, [this] { emit exportRequested(m_compared, m_stages); });

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(9, 0, 9, 0);
    layout->setSpacing(4);
    layout->addWidget(m_table, 0, 0);
    layout->addWidget(m_summary, 1, 0, 1, 4);
    for (int column = 1; QPushButton* each : {sweep, save})
        layout->addWidget(each, 0, column++, Qt::AlignTop);
    layout->setColumnStretch(0, 1);
    m_summary->hide();
}

void TimingsPanel::makeTable()
{
    m_table->setObjectName("timings");
    m_table->setHorizontalHeaderLabels(
        {"Device", "Read", "Upload", "Compile", "Compute", "Download", "Total", "Speed-up", "Difference", "Rate", ""});
    for (int stage = 0; stage < std::ssize(stages); ++stage) {
        QPixmap swatch(9, 9);
        swatch.fill(curveColour(stage));
        m_table->horizontalHeaderItem(firstStageColumn + stage)->setIcon(swatch);
    }
    int column = barColumn - 4;
    for (const char* tip : {"Of repeats: the median, and half the interquartile range",
                            "Against the CPU: of the computation alone, and of the whole run with its transfers",
                            "The largest from the CPU's result, relative to the largest value of its column",
                            "Of the computation, and the most that this device was just measured to do"})
        m_table->horizontalHeaderItem(column++)->setToolTip(tip);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(20);
    m_table->verticalHeader()->setDefaultSectionSize(20);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setShowGrid(false);
    m_table->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_table->setItemDelegateForColumn(barColumn, new BarDelegate(this));
    scaleBars();
}

void TimingsPanel::makeSweepDialog()
{
    m_sweepView->setObjectName("sweepFigure");
    m_sweepDialog->setWindowTitle("Time against size");
    m_sweepDialog->resize(720, 480);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(button("exportSweep", "Export…", "Save the sweep as a table or a figure"),
                       QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, m_sweepDialog, &QDialog::hide);
    connect(buttons, &QDialogButtonBox::accepted, this,
            [this] { emit exportRequested(m_swept, m_sweepView->figure()); });
    (new QVBoxLayout(m_sweepDialog))->addWidget(m_sweepView);
    m_sweepDialog->layout()->addWidget(buttons);
}

void TimingsPanel::showSweep(const Sweep& sweep)
{
    m_swept = tableOf(sweep);
    m_sweepView->setFigure(sweepFigure(sweep));
    m_sweepDialog->show();
}

void TimingsPanel::addRow(const std::string& device, const Timings& timings, const Remarks& remarks)
{
    const int row = m_table->rowCount();
    m_table->insertRow(row);
    int column = 0;
    const auto add = [&](const QString& text, double seconds = 0) {
        auto* item = new QTableWidgetItem(text);
        item->setData(secondsRole, seconds);
        item->setTextAlignment((column == 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
        m_table->setItem(row, column++, item);
    };
    add(qt(device));
    for (const auto stage : stages)
        add(formatSeconds(timings.*stage), timings.*stage);
    for (const QString& text :
         {formatSeconds(timings.total) + remarks.spread, remarks.speedUp, remarks.difference, remarks.rate, QString()})
        add(text);
    scaleBars();
}

void TimingsPanel::scaleBars()
{
    double longest = 1e-9;
    for (int row = 0; row < m_table->rowCount(); ++row) {
        double total = 0;
        for (int stage = 0; stage < std::ssize(stages); ++stage)
            total += secondsAt(*m_table->model(), row, stage);
        longest = std::max(longest, total);
    }
    for (int row = 0; row < m_table->rowCount(); ++row)
        m_table->item(row, barColumn)->setData(secondsRole, longest);
    m_table->setMinimumHeight(m_table->horizontalHeader()->sizeHint().height()
                              + 20 * std::clamp(m_table->rowCount(), 1, 4) + 4);
}

void TimingsPanel::clear()
{
    m_table->setRowCount(0);
    m_export->setEnabled(false);
    m_summary->hide();
    emit summarised("Timings");
}

void TimingsPanel::showRun(const Report& report)
{
    clear();
    addRow(report.device, report.timings, {.rate = rateText(report.timings, 0)});
    emit summarised(deviceWord(report.device) + " " + formatSeconds(report.timings.total));
}

void TimingsPanel::showComparison(const Comparison& comparison)
{
    m_table->setRowCount(0);
    m_compared = tableOf(comparison);
    m_stages = stagesFigure(comparison);
    m_export->setEnabled(true);
    m_summary->show();
    Names remarks;
    const DeviceRun& cpu = comparison.runs.front();
    for (const DeviceRun& run : comparison.runs) {
        if (!run.failure.empty()) {
            remarks.push_back(fmt::format("{} failed. {}", run.device.name, run.failure));
            continue;
        }
        for (const auto pass : {&DeviceRun::first, &DeviceRun::repeat}) {
            const Timings& own = run.*pass;
            const bool first = pass == &DeviceRun::first;
            Remarks shown{.spread = first || run.repeats < 3 ? "" : " ± " + formatSeconds(run.spread / 2),
                          .rate = rateText(own, run.limit)};
            if (!run.device.isHost) {
                shown.speedUp = ratio((cpu.*pass).compute, own.compute) + " compute, "
                                + ratio((cpu.*pass).total, own.total) + " total";
                shown.difference = qt(fmt::format("{:.1e}", run.difference));
            }
            addRow(run.device.name + (first ? ": first run" : fmt::format(": median of {}", run.repeats)), own, shown);
        }
    }
    emit summarised(gistOf(comparison));
    if (!comparison.whyNoGpu.empty())
        remarks.push_back(fmt::format("Only the CPU ran: {}.", comparison.whyNoGpu));
    m_summary->setText(
        qt(remarks.empty() ? "A repeat uses the fields and kernels that the device has kept." : join(remarks, " ")));
}

} // namespace halocline
