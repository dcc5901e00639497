#include "widgets/plot/figure_view.h"

#include "widgets/plot/frames.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

#include <QEvent>
#include <QVBoxLayout>

namespace halocline {
namespace {

/// The first panel and the companion take the upper row, and the others share the lower.
std::vector<QRectF> arrangeBeside(const std::vector<PanelPlot*>& plots, const QRectF& area, QRectF& companion)
{
    const double upper = plots.size() > 1 ? 0.54 * area.height() : area.height();
    const QRectF left(area.topLeft(), QSizeF(area.width() / 2, upper));
    companion = left.translated(left.width(), 0).adjusted(8, 0, 0, 0);
    std::vector<Slot> lower;
    for (PanelPlot* plot : std::span(plots).subspan(1))
        lower.push_back({.column = static_cast<int>(lower.size()), .plot = plot});
    std::vector<QRectF> boxes = arrange(lower, area.adjusted(0, upper + 4, 0, 0));
    boxes.insert(boxes.begin(), arrange({{.plot = plots[0]}}, left)[0]);
    return boxes;
}

/// A map that is not wide has more room at the left of the others than above them.
bool standsAtLeft(const std::vector<Slot>& places, const QRectF& area)
{
    return places.size() > 2 && places[0].span + 1 == std::ssize(places) && area.width() > area.height()
           && aspectOf(places[0].plot->panel()) > 0.7;
}

std::vector<QRectF> arrangeAtLeft(const std::vector<PanelPlot*>& plots, const QRectF& area)
{
    const double left = 0.6 * area.width();
    std::vector<Slot> column;
    for (PanelPlot* plot : std::span(plots).subspan(1))
        column.push_back({.row = static_cast<int>(column.size()), .plot = plot});
    std::vector<QRectF> boxes = arrange(column, area.adjusted(left + 14, 0, 0, 0));
    boxes.insert(boxes.begin(), arrange({{.plot = plots[0]}}, {area.topLeft(), QSizeF(left, area.height())})[0]);
    return boxes;
}

} // namespace

FigureView::FigureView(const QString& hint)
    : m_hint(hint)
    , m_title(plainLabel("figureTitle"))
    , m_sheet(new QWidget)
{
    setAutoFillBackground(true);
    m_title->setAlignment(Qt::AlignCenter);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 4);
    layout->setSpacing(0);
    layout->addWidget(m_title);
    layout->addWidget(m_sheet, 1);
    m_sheet->installEventFilter(this);
    setFigure({});
}

void FigureView::setCompanion(QWidget* widget, Companion place)
{
    m_companion = widget;
    m_place = place;
    if (widget->parent() != m_sheet)
        widget->setParent(m_sheet);
}

void FigureView::showTitle(const Figure& figure)
{
    const QwtText title = figure.titleIsTyped ? typedText(figure.title, font()) : plainText(figure.title, font());
    m_title->setTextFormat(!figure.titleIsTyped || title.text() == qt(figure.title) ? Qt::PlainText : Qt::RichText);
    m_title->setText(figure.panels.empty() ? m_hint : title.text());
    m_title->setHidden(m_title->text().isEmpty());
    m_sheet->setHidden(figure.panels.empty());
}

/// Plots are reused, which is quicker, and lets a drag go on while its figure changes.
void FigureView::setFigure(Figure figure)
{
    setPalette(figurePalette(isDarkTheme()));
    showTitle(figure);
    std::vector<bool> bars;
    for (std::size_t index = 0; index < figure.panels.size(); ++index) {
        const bool isFirstBeside = m_place == Companion::Beside && index == 0;
        const bool isAsFirst = m_place == Companion::Beside && figure.panels[index].map && figure.panels[0].map
                               && figure.panels[index].map->limits == figure.panels[0].map->limits;
        bars.push_back(m_hasColourBars && (isFirstBeside || (needsColourBar(figure, index) && !isAsFirst)));
    }
    while (m_plots.size() < figure.panels.size())
        addPlot();
    for (; m_plots.size() > figure.panels.size(); m_plots.pop_back()) {
        m_plots.back()->hide();
        // Later, because a click on it may be what led here.
        m_plots.back()->deleteLater();
    }
    for (std::size_t index = 0; FigurePanel& panel : figure.panels) {
        m_plots[index]->setPanel(std::exchange(panel, {.span = panel.span}), bars[index], isDarkTheme());
        ++index;
    }
    m_outline = std::move(figure);
    layOut();
}

void FigureView::addPlot()
{
    const auto index = static_cast<int>(m_plots.size());
    auto* plot = m_plots.emplace_back(new PanelPlot({}, false, m_sheet));
    connect(plot, &PanelPlot::pointed, this, [this, index](QPointF point) { emit pointed(index, point); });
    connect(plot, &PanelPlot::clicked, this, [this, index](QPointF point) { emit clicked(index, point); });
    connect(plot, &PanelPlot::boxed, this, [this, index](QRectF box) { emit boxed(index, box); });
    connect(plot, &PanelPlot::lineDrawn, this, &FigureView::lineDrawn);
    connect(plot, &PanelPlot::zoomed, this, &FigureView::zoomed);
    connect(plot, &PanelPlot::canvasResized, this, &FigureView::shareScales);
}

void FigureView::shareScales()
{
    double perPixel = 0;
    for (const PanelPlot* plot : m_plots)
        perPixel = std::max(perPixel, plot->panel().isPicture ? plot->unitsPerPixel(plot->canvas()->size()) : 0);
    for (PanelPlot* plot : m_plots) {
        if (!plot->panel().isPicture)
            continue;
        plot->shareScale(perPixel);
        plot->fitScales(plot->canvas()->size());
        QMetaObject::invokeMethod(plot, &QwtPlot::replot, Qt::QueuedConnection);
    }
}

void FigureView::layOut()
{
    const Companion place = m_plots.empty() ? Companion::Hidden : m_place;
    const QRectF area = m_sheet->rect();
    QRectF companion = area;
    std::vector<Slot> places = slotsOf(m_outline);
    for (std::size_t index = 0; index < places.size(); ++index)
        places[index].plot = m_plots[index];
    std::vector<QRectF> boxes;
    if (place == Companion::Beside)
        boxes = arrangeBeside(m_plots, area, companion);
    else
        boxes = standsAtLeft(places, area) ? arrangeAtLeft(m_plots, area) : arrange(places, area);
    for (std::size_t index = 0; index < m_plots.size(); ++index) {
        m_plots[index]->setGeometry(boxes[index].toRect());
        m_plots[index]->updateLayout();
        m_plots[index]->setVisible(place != Companion::Alone);
    }
    if (m_companion) {
        m_companion->setGeometry(companion.toRect());
        m_companion->setVisible(place != Companion::Hidden);
    }
    shareScales();
}

bool FigureView::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        layOut();
    return QWidget::eventFilter(watched, event);
}

bool FigureView::isComplete() const
{
    return std::ranges::none_of(m_plots, &PanelPlot::awaitsRaster);
}

void FigureView::resetZoom()
{
    for (PanelPlot* plot : m_plots)
        plot->resetZoom();
}

Figure FigureView::figure() const
{
    Figure shown = m_outline;
    for (std::size_t index = 0; index < m_plots.size(); ++index) {
        shown.panels[index] = m_plots[index]->panel();
        shown.panels[index].zoom = m_plots[index]->zoom();
    }
    return shown;
}

std::string FigureView::zoomText() const
{
    Names entries;
    for (const PanelPlot* plot : m_plots) {
        const std::optional<Rectangle> zoom = plot->zoom();
        entries.push_back(zoom ? fmt::format("{}:{},{}:{}", zoom->left, zoom->right, zoom->bottom, zoom->top) : "");
    }
    while (!entries.empty() && entries.back().empty())
        entries.pop_back();
    return join(entries, ";");
}

} // namespace halocline
