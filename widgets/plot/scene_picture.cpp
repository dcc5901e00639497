#include "widgets/plot/scene_picture.h"

#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

#include <QPainter>
#include <qwt_plot_renderer.h>
#include <qwt_scale_widget.h>

namespace halocline {

QImage withColourBar(const QImage& scene, const Figure& figure)
{
    constexpr double barWidth = 90;
    constexpr double titleHeight = 32;
    const double scale = scene.width() / 760.0;
    const QSizeF room = QSizeF(scene.size()) / scale;
    // Sections span the whole field, as the scene does, where the first slice may have a scale of its own.
    const bool hasSection = figure.panels.size() > 1 && figure.panels[1].map;
    const PanelPlot plot(figure.panels.at(hasSection ? 1 : 0), true, nullptr, isDarkTheme());
    QImage image((QSizeF(room.width() + barWidth, room.height() + titleHeight) * scale).toSize(), QImage::Format_RGB32);
    image.fill(plot.palette().color(QPalette::Window));
    QPainter painter(&image);
    painter.drawImage(QPointF(0, titleHeight * scale), scene);
    painter.scale(scale, scale);
    painter.setFont(plot.font());
    painter.setPen(plot.palette().color(QPalette::WindowText));
    painter.drawText(QRectF(0, 0, room.width() + barWidth, titleHeight), Qt::AlignCenter, qt(figure.title));
    const QRectF bar(room.width(), titleHeight + 0.1 * room.height(),
                     plot.axisWidget(QwtAxis::YRight)->sizeHint().width(), 0.8 * room.height());
    QwtPlotRenderer().renderScale(&plot, &painter, QwtAxis::YRight, 9, 9, plot.axisWidget(QwtAxis::YRight)->margin(),
                                  bar);
    painter.end();
    return image;
}

} // namespace halocline
