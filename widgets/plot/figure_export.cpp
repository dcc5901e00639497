#include "widgets/plot/figure_export.h"

#include "compute/analysis/study.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <qwt_painter.h>
#include <qwt_plot_layout.h>
#include <qwt_plot_renderer.h>

namespace halocline {
namespace {

constexpr double titleHeight = 28;
constexpr double margin = 10;

/// Layout is in the plots' own pixels, and scaled from there to every device.
double pixelsPerInch()
{
    return QWidget().logicalDpiX();
}

QSizeF sizeOf(const Figure& figure, const FigureSettings& settings)
{
    const std::string typed = setting(settings, "size");
    if (typed.empty()) {
        const int columns = panelColumns(figure);
        const bool tall
            = figure.columns == 0 && !figure.panels[0].curves.empty() && figure.panels[0].curves[0].vertical;
        const double rows = std::ceil(static_cast<double>(figure.panels.size()) / columns);
        return {std::max(columns * (tall ? 330.0 : 450.0), tall ? 480.0 : 600.0), rows * 420 + titleHeight};
    }
    const Names sides = split(lowerCase(typed), "x");
    const QSizeF inches(parseNumber(sides.front()).value_or(0), parseNumber(sides.back()).value_or(0));
    if (sides.size() != 2
        || !(inches.width() >= 2 && inches.height() >= 2 && inches.width() <= 40 && inches.height() <= 40))
        throw UsageError("--size {} is not understood. Write width and height in inches, from 2 to 40, such as 7x4.",
                         typed);
    return inches * pixelsPerInch();
}

void paint(const Figure& figure, QSizeF size, QPaintDevice& device)
{
    QPainter painter(&device);
    const double scale = device.logicalDpiX() / pixelsPerInch();
    painter.fillRect(QRectF({}, size * scale), Qt::white);
    QFont font("DejaVu Sans");
    font.setPixelSize(14);
    painter.save();
    painter.scale(scale, scale);
    painter.setFont(font);
    const QRectF titleBox(margin, margin, size.width() - 2 * margin, titleHeight);
    painter.drawText(titleBox, Qt::AlignHCenter | Qt::AlignTop,
                     QFontMetricsF(font).elidedText(qt(figure.title), Qt::ElideRight, titleBox.width()));
    painter.restore();

    const int columns = panelColumns(figure);
    const double rows = std::ceil(static_cast<double>(figure.panels.size()) / columns);
    const QSizeF cell((size.width() - margin) / columns, (size.height() - titleHeight) / rows);
    QwtPlotRenderer renderer;
    renderer.setDiscardFlags(QwtPlotRenderer::DiscardBackground | QwtPlotRenderer::DiscardCanvasBackground
                             | QwtPlotRenderer::DiscardCanvasFrame);
    for (int index = 0; index < std::ssize(figure.panels); ++index) {
        const auto [row, column] = std::div(index, columns);
        const QRectF box(margin + column * cell.width(), titleHeight + row * cell.height(), cell.width() - 1.5 * margin,
                         cell.height() - margin);
        PanelPlot plot(figure.panels[index], needsColourBar(figure, index));
        plot.plotLayout()->activate(&plot, box);
        plot.fitScales(plot.plotLayout()->canvasRect().size());
        renderer.render(&plot, &painter, QRectF(box.topLeft() * scale, box.size() * scale));
    }
}

void writeBytes(const QBuffer& bytes, OutputFile& file)
{
    file.stream([&](std::ostream& stream) { stream.write(bytes.data().constData(), bytes.data().size()); });
}

void writeSvg(const Figure& figure, QSizeF size, QBuffer& out)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(qRound(pixelsPerInch()));
    svg.setSize(size.toSize());
    svg.setViewBox(QRectF({}, size));
    paint(figure, size, svg);
}

void writePdf(const Figure& figure, QSizeF size, QBuffer& out)
{
    QPdfWriter pdf(&out);
    pdf.setCreator("Halocline");
    pdf.setTitle(qt(figure.title));
    pdf.setResolution(300);
    pdf.setPageSize(QPageSize(size / pixelsPerInch(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint(figure, size, pdf);
}

} // namespace

int panelColumns(const Figure& figure)
{
    const auto count = std::max<Index>(std::ssize(figure.panels), 1);
    return static_cast<int>(ceilDiv(count, ceilDiv(count, figure.columns > 0 ? figure.columns : 4)));
}

bool needsColourBar(const Figure& figure, std::size_t panel)
{
    const auto& own = figure.panels[panel].map;
    const FigurePanel* next = panel + 1 < figure.panels.size() ? &figure.panels[panel + 1] : nullptr;
    return own
           && !(own->limits && next && next->map && next->map->limits == own->limits
                && next->map->scale.limits == own->scale.limits);
}

QImage figureImage(const Figure& figure, const FigureSettings& settings)
{
    const QSizeF size = sizeOf(figure, settings);
    const auto dpi = static_cast<double>(wholeNumber("dpi", setting(settings, "dpi"), 150, 30, 1200));
    QImage image((size * dpi / pixelsPerInch()).toSize(), QImage::Format_RGB32);
    if (image.isNull())
        throw Error("The figure is too large for a PNG. Lower --dpi or --size.");
    image.setDotsPerMeterX(qRound(dpi / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    image.fill(Qt::white);
    paint(figure, size, image);
    return image;
}

void exportImage(QImage image, const std::string& recipe, OutputFile& file)
{
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    image.setText("halocline_recipe", qt(recipe));
    if (!image.save(&out, "PNG"))
        throw Error("The figure is too large for a PNG. Lower --dpi or --size.");
    writeBytes(out, file);
}

void exportFigure(const Figure& figure, const FigureSettings& settings, const std::string& recipe, OutputFile& file)
{
    const std::string extension = lowerCase(file.target().extension().string());
    if (extension == ".png")
        return exportImage(figureImage(figure, settings), recipe, file);
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    (extension == ".svg" ? writeSvg : writePdf)(figure, sizeOf(figure, settings), out);
    writeBytes(out, file);
}

} // namespace halocline
