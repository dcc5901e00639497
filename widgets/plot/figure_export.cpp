#include "widgets/plot/figure_export.h"

#include "compute/core/error.h"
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
constexpr double colourBarWidth = 80;
constexpr double verticalLabelsWidth = 55;
/// The size of the plots' own labels.
constexpr double labelPixels = 13;
constexpr double usualPoints = 10;

double heightOfTitle(const Figure& figure)
{
    return figure.title.empty() ? 0 : titleHeight;
}

QSizeF gridOf(const Figure& figure)
{
    const int columns = panelColumns(figure);
    return {static_cast<double>(columns), std::ceil(static_cast<double>(figure.panels.size()) / columns)};
}

/// Whether all panels have the same vertical axis of heights, which then has its labels once in each row.
bool sharesHeights(const Figure& figure)
{
    const auto traits = [](const FigurePanel& panel) {
        const FigureAxis& y = panel.y;
        return std::tuple(y.name, y.label, y.limits, std::ranges::min(y.covers), std::ranges::max(y.covers));
    };
    return std::ranges::all_of(figure.panels, [&](const FigurePanel& panel) {
        return !panel.y.covers.empty() && !panel.map && panel.y.tight && traits(panel) == traits(figure.panels[0]);
    });
}

/// Layout is in the plots' own pixels, and scaled from there to every device.
double pixelsPerInch()
{
    return QWidget().logicalDpiX();
}

/// Cells in the proportions of the pictures, so that no room is left around them.
QSizeF sizeOfPictures(const Figure& figure)
{
    constexpr double panelTitle = 35;
    QSizeF largest;
    for (const FigurePanel& panel : figure.panels)
        largest = largest.expandedTo({panel.map->xEdges.back() - panel.map->xEdges.front(),
                                      panel.map->yEdges.back() - panel.map->yEdges.front()});
    const QSizeF grid = gridOf(figure);
    const double width = std::max(260.0, 480 / grid.width());
    const double height = std::clamp((width - 1.5 * margin) * largest.height() / largest.width(), 200.0, 600.0);
    return {grid.width() * width + colourBarWidth + margin,
            grid.height() * (height + panelTitle) + heightOfTitle(figure)};
}

QSizeF sizeOf(const Figure& figure, const FigureOptions& options)
{
    if (!options.size.isGiven()) {
        const QSizeF grid = gridOf(figure);
        if (figure.panels[0].isPicture)
            return sizeOfPictures(figure);
        const bool tall
            = figure.columns == 0 && !figure.panels[0].curves.empty() && figure.panels[0].curves[0].vertical;
        return {std::max(grid.width() * (tall ? 330.0 : 450.0), tall ? 480.0 : 600.0),
                grid.height() * 420 + heightOfTitle(figure)};
    }
    const auto [width, height] = *options.size;
    return QSizeF(width, height) * pixelsPerInch();
}

struct Sheet {
    QSizeF size;
    double zoom = 1; ///< Of text, lines and margins.
};

Sheet sheetOf(const Figure& figure, const FigureOptions& options)
{
    const QSizeF size = sizeOf(figure, options);
    // What a panel needs beside labels of the usual size.
    const QSizeF roomy = figure.panels[0].isPicture ? QSizeF(200, 200) : QSizeF(320, 340);
    const QSizeF grid = gridOf(figure);
    const double room
        = std::min(size.width() / (grid.width() * roomy.width()), size.height() / (grid.height() * roomy.height()));
    const double chosen
        = options.fontSize.isGiven() ? *options.fontSize : std::clamp(usualPoints * room, 6.0, usualPoints);
    return {size, chosen / 72 * pixelsPerInch() / labelPixels};
}

void paintTitle(const std::string& title, double width, QPainter& painter)
{
    QFont font("DejaVu Sans");
    font.setPixelSize(14);
    painter.setFont(font);
    const QRectF box(margin, margin, width - 2 * margin, titleHeight);
    painter.drawText(box, Qt::AlignHCenter | Qt::AlignTop,
                     QFontMetricsF(font).elidedText(qt(title), Qt::ElideRight, box.width()));
}

void render(const std::vector<std::pair<std::unique_ptr<PanelPlot>, QRectF>>& plots, double scale, QPainter& painter)
{
    double perPixel = 0;
    for (const auto& [plot, box] : plots) {
        plot->plotLayout()->activate(plot.get(), box);
        if (plot->panel().isPicture)
            perPixel = std::max(perPixel, plot->unitsPerPixel(plot->plotLayout()->canvasRect().size()));
    }
    QwtPlotRenderer renderer;
    renderer.setDiscardFlags(QwtPlotRenderer::DiscardBackground | QwtPlotRenderer::DiscardCanvasBackground
                             | QwtPlotRenderer::DiscardCanvasFrame);
    for (const auto& [plot, box] : plots) {
        plot->shareScale(perPixel);
        plot->fitScales(plot->plotLayout()->canvasRect().size());
        renderer.render(plot.get(), &painter, QRectF(box.topLeft() * scale, box.size() * scale));
    }
}

void paint(const Figure& figure, const Sheet& sheet, QPaintDevice& device)
{
    // Laid out at the usual size of text, and scaled whole.
    QPainter painter(&device);
    const double scale = device.logicalDpiX() / pixelsPerInch();
    const QSizeF size = sheet.size / sheet.zoom;
    painter.fillRect(QRectF({}, sheet.size * scale), Qt::white);
    painter.scale(sheet.zoom, sheet.zoom);
    painter.save();
    painter.scale(scale, scale);
    paintTitle(figure.title, size.width(), painter);
    painter.restore();

    const int columns = panelColumns(figure);
    const double labels = sharesHeights(figure) ? verticalLabelsWidth : 0;
    const double bar = sharesOneColourBar(figure) ? colourBarWidth : 0;
    const QSizeF cell((size.width() - margin - labels - bar) / columns,
                      (size.height() - heightOfTitle(figure)) / gridOf(figure).height());
    std::vector<std::pair<std::unique_ptr<PanelPlot>, QRectF>> plots;
    for (int index = 0; index < std::ssize(figure.panels); ++index) {
        const auto [row, column] = std::div(index, columns);
        QRectF box(margin + labels + column * cell.width(), heightOfTitle(figure) + row * cell.height(),
                   cell.width() - 1.5 * margin, cell.height() - margin);
        box.adjust(column == 0 ? -labels : 0, 0, index + 1 == std::ssize(figure.panels) ? bar : 0, 0);
        FigurePanel panel = figure.panels[index];
        panel.cursor.reset();
        auto plot = std::make_unique<PanelPlot>(std::move(panel), needsColourBar(figure, index));
        if (labels > 0 && column > 0)
            plot->hideVerticalLabels();
        plots.emplace_back(std::move(plot), box);
    }
    render(plots, scale, painter);
}

void writeBytes(const QBuffer& bytes, OutputFile& file)
{
    file.stream([&](std::ostream& stream) { stream.write(bytes.data().constData(), bytes.data().size()); });
}

void writeSvg(const Figure& figure, const Sheet& sheet, QBuffer& out)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(qRound(pixelsPerInch()));
    svg.setSize(sheet.size.toSize());
    svg.setViewBox(QRectF({}, sheet.size));
    paint(figure, sheet, svg);
}

void writePdf(const Figure& figure, const Sheet& sheet, QBuffer& out)
{
    QPdfWriter pdf(&out);
    pdf.setCreator("Halocline");
    pdf.setTitle(qt(figure.title));
    pdf.setResolution(300);
    pdf.setPageSize(QPageSize(sheet.size / pixelsPerInch(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint(figure, sheet, pdf);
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

bool sharesOneColourBar(const Figure& figure)
{
    const std::size_t count = figure.panels.size();
    for (std::size_t panel = 0; panel < count; ++panel)
        if (!figure.panels[panel].map || needsColourBar(figure, panel) != (panel + 1 == count))
            return false;
    return count > 1;
}

QImage figureImage(const Figure& figure, const FigureOptions& options)
{
    const Sheet sheet = sheetOf(figure, options);
    const auto dpi = static_cast<double>(*options.dpi);
    QImage image((sheet.size * dpi / pixelsPerInch()).toSize(), QImage::Format_RGB32);
    if (image.isNull())
        throw Error("The figure is too large for a PNG. Lower --dpi or --size.");
    image.setDotsPerMeterX(qRound(dpi / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    image.fill(Qt::white);
    paint(figure, sheet, image);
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

void exportFigure(const Figure& figure, const FigureOptions& options, const std::string& recipe, OutputFile& file)
{
    const std::string extension = lowerCase(file.target().extension().string());
    if (extension == ".png")
        return exportImage(figureImage(figure, options), recipe, file);
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    (extension == ".svg" ? writeSvg : writePdf)(figure, sheetOf(figure, options), out);
    writeBytes(out, file);
}

} // namespace halocline
