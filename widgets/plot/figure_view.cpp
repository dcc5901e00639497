#include "widgets/plot/figure_view.h"

#include "widgets/plot/figure_export.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"

#include <QGridLayout>

namespace halocline {

FigureView::FigureView(const QString& hint)
    : m_hint(hint)
    , m_title(plainLabel("figureTitle"))
    , m_grid(new QGridLayout)
{
    QPalette paper(Qt::white, Qt::white);
    paper.setColor(QPalette::WindowText, Qt::black);
    setPalette(paper);
    setAutoFillBackground(true);
    m_title->setAlignment(Qt::AlignCenter);
    m_grid->setHorizontalSpacing(14);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(0);
    layout->addWidget(m_title);
    layout->addLayout(m_grid);
    setFigure({});
}

void FigureView::setFigure(Figure figure)
{
    // Later, because a click on one of them may be what led here.
    for (PanelPlot* plot : std::exchange(m_plots, {})) {
        m_grid->removeWidget(plot);
        plot->hide();
        plot->deleteLater();
    }
    m_title->setText(figure.panels.empty() ? m_hint : qt(figure.title));
    m_title->setHidden(m_title->text().isEmpty());
    static_cast<QVBoxLayout*>(layout())->setStretch(1, figure.panels.empty() ? 0 : 1);
    const int columns = panelColumns(figure);
    for (int column = 0; column < std::max(columns, m_grid->columnCount()); ++column)
        m_grid->setColumnStretch(column, column < columns ? 1 : 0);
    for (int index = 0; index < std::ssize(figure.panels); ++index) {
        auto* plot = m_plots.emplace_back(new PanelPlot(figure.panels[index], needsColourBar(figure, index)));
        m_grid->addWidget(plot, index / columns, index % columns);
        connect(plot, &PanelPlot::pointed, this, [this, index](QPointF point) { emit pointed(index, point); });
    }
}

Figure FigureView::figure() const
{
    Figure shown{m_title->text().toStdString(), {}};
    for (const PanelPlot* plot : m_plots)
        shown.panels.push_back(plot->panel());
    return shown;
}

} // namespace halocline
