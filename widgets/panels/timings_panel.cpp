#include "widgets/panels/timings_panel.h"

#include "widgets/plot/curve_items.h"
#include "widgets/plot/qt_text.h"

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
constexpr int barColumn = firstStageColumn + stages.size() + 3;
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

} // namespace

TimingsPanel::TimingsPanel()
    : m_table(new QTableWidget(0, barColumn + 1))
    , m_summary(plainLabel("timingsSummary"))
{
    m_table->setObjectName("timings");
    m_table->setHorizontalHeaderLabels(
        {"Device", "Read", "Upload", "Compile", "Compute", "Download", "Total", "Speed-up", "Largest difference", ""});
    for (int stage = 0; stage < std::ssize(stages); ++stage) {
        QPixmap swatch(9, 9);
        swatch.fill(curveColour(stage));
        m_table->horizontalHeaderItem(firstStageColumn + stage)->setIcon(swatch);
    }
    m_table->horizontalHeaderItem(barColumn - 2)
        ->setToolTip("Against the CPU: of the computation alone, and of the whole run");
    m_table->horizontalHeaderItem(barColumn - 1)
        ->setToolTip("From the CPU's result, relative to the largest value of its column");
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(22);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setShowGrid(false);
    m_table->setItemDelegateForColumn(barColumn, new BarDelegate(this));
    m_summary->setText("Compare runs the request on every device.");

    auto* compare = new QPushButton("Compare");
    compare->setObjectName("compare");
    connect(compare, &QPushButton::clicked, this, &TimingsPanel::compareRequested);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(9, 2, 9, 2);
    layout->addWidget(m_table, 0, 0, 1, 2);
    layout->addWidget(m_summary, 1, 0);
    layout->addWidget(compare, 1, 1);
    layout->setColumnStretch(0, 1);
}

void TimingsPanel::addRow(const std::string& device, const Timings& timings, const QString& speedUp,
                          const QString& difference)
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
    for (const QString& text : {formatSeconds(timings.total), speedUp, difference, QString()})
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
}

void TimingsPanel::showRun(const Result& result)
{
    m_table->setRowCount(0);
    addRow(result.device, result.timings, {}, {});
    m_summary->setText("Compare runs the request on every device.");
}

void TimingsPanel::showComparison(const Comparison& comparison)
{
    m_table->setRowCount(0);
    Names remarks;
    const DeviceRun& cpu = comparison.runs.front();
    for (const DeviceRun& run : comparison.runs) {
        if (!run.failure.empty()) {
            remarks.push_back(fmt::format("{} failed. {}", run.device.name, run.failure));
            continue;
        }
        for (const auto pass : {&DeviceRun::first, &DeviceRun::repeat}) {
            const Timings& own = run.*pass;
            const QString speedUp = ratio((cpu.*pass).compute, own.compute) + " compute, "
                                    + ratio((cpu.*pass).total, own.total) + " total";
            addRow(run.device.name + (pass == &DeviceRun::first ? ": first run" : ": repeat"), own,
                   run.device.isHost ? QString() : speedUp,
                   run.device.isHost ? QString() : qt(fmt::format("{:.1e}", run.difference)));
        }
    }
    if (!comparison.whyNoGpu.empty())
        remarks.push_back(fmt::format("Only the CPU ran: {}.", comparison.whyNoGpu));
    m_summary->setText(
        qt(remarks.empty() ? "A repeat uses the fields and kernels that the device has kept." : join(remarks, " ")));
}

} // namespace halocline
