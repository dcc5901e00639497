#include "widgets/plot/figure_view.h"

#include "widgets/plot/figure_export.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

#include <QGridLayout>

namespace halocline {

FigureView::FigureView(const QString& hint)
    : m_hint(hint)
    , m_title(plainLabel("figureTitle"))
    , m_grid(new QGridLayout)
{
    setAutoFillBackground(true);
    m_title->setAlignment(Qt::AlignCenter);
    m_grid->setHorizontalSpacing(14);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 4);
    layout->setSpacing(0);
    layout->addWidget(m_title);
    layout->addLayout(m_grid);
    setFigure({});
}

void FigureView::setCompanion(QWidget* widget, Companion place)
{
    m_companion = widget;
    m_place = place;
    if (widget->parent() != this)
        widget->setParent(this);
}

void FigureView::setFigure(const Figure& figure)
{
    setPalette(figurePalette(isDarkTheme()));
    m_title->setText(figure.panels.empty() ? m_hint : qt(figure.title));
    m_title->setHidden(m_title->text().isEmpty());
    static_cast<QVBoxLayout*>(layout())->setStretch(1, figure.panels.empty() ? 0 : 1);
    m_columns = figure.columns;
    for (int index = 0; index < std::ssize(figure.panels); ++index)
        showPanel(figure, index);
    for (; m_plots.size() > figure.panels.size(); m_plots.pop_back()) {
        m_plots.back()->hide();
        // Later, because a click on it may be what led here.
        m_plots.back()->deleteLater();
    }
    layOut(figure);
    shareScales();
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

/// Plots are reused, which is quicker, and lets a drag go on while its figure changes.
void FigureView::showPanel(const Figure& figure, int index)
{
    if (index == std::ssize(m_plots)) {
        auto* plot = m_plots.emplace_back(new PanelPlot({}, false, this));
        plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        connect(plot, &PanelPlot::pointed, this, [this, index](QPointF point) { emit pointed(index, point); });
        connect(plot, &PanelPlot::clicked, this, [this, index](QPointF point) { emit clicked(index, point); });
        connect(plot, &PanelPlot::boxed, this, [this, index](QRectF box) { emit boxed(index, box); });
        connect(plot, &PanelPlot::canvasResized, this, &FigureView::shareScales);
    }
    const bool beside = m_place == Companion::Beside;
    const bool withColourBar = m_hasColourBars && (beside ? index == 0 : needsColourBar(figure, index));
    m_plots[index]->setPanel(figure.panels[index], withColourBar, isDarkTheme());
    // The second row shares its vertical axis.
    if (beside && index > 1 && figure.panels[index].y.name == figure.panels[1].y.name)
        m_plots[index]->hideVerticalLabels();
}

/// The grid has twelve equal columns, which any number of panels in a row divides.
void FigureView::layOut(const Figure& figure)
{
    constexpr int width = 12;
    const int count = static_cast<int>(m_plots.size());
    const Companion place = count == 0 ? Companion::Hidden : m_place;
    const int columns = panelColumns(figure);
    const int rows = place == Companion::Alone    ? 1
                     : place == Companion::Beside ? std::min(count, 2)
                                                  : static_cast<int>(ceilDiv(count, columns));
    while (m_grid->count() > 0)
        delete m_grid->takeAt(0);
    for (int index = 0; index < count; ++index) {
        constexpr std::array starts{0, 0, 5, 9, width};
        if (place == Companion::Hidden)
            m_grid->addWidget(m_plots[index], index / columns, index % columns * width / columns, 1, width / columns);
        else if (place == Companion::Beside)
            m_grid->addWidget(m_plots[index], std::min(index, 1), starts.at(index), 1,
                              index == 0 ? width / 2
                                         : (index + 1 == count ? width : starts.at(index + 1)) - starts.at(index));
        m_plots[index]->setVisible(place != Companion::Alone);
    }
    if (m_companion) {

        m_grid->addWidget(m_companion, 0, place == Companion::Alone ? 0 : width / 2, 1,
                          place == Companion::Alone ? width : width / 2);
        m_companion->setVisible(place != Companion::Hidden);
    }
    for (int column = 0; column < width; ++column)
        m_grid->setColumnStretch(
            column, column + 1 == width && place == Companion::Hidden && sharesOneColourBar(figure) ? 5 : 2);
    for (int row = 0; row < m_grid->rowCount(); ++row)
        m_grid->setRowStretch(row, row < rows ? 1 : 0);
}

void FigureView::resetZoom()
{
    for (PanelPlot* plot : m_plots)
        plot->resetZoom();
}

Figure FigureView::figure() const
{
    Figure shown{m_title->text().toStdString(), {}, m_columns};
    for (const PanelPlot* plot : m_plots)
        shown.panels.push_back(plot->zoomedPanel());
    return shown;
}

} // namespace halocline
