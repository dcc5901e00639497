#include "widgets/plot/figure_export.h"

#include "compute/core/error.h"
#include "widgets/plot/frames.h"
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

constexpr auto recipeKey = "halocline_recipe";
constexpr double titleHeight = 28;
constexpr double margin = 10;
constexpr double colourBarWidth = 80;
/// The size of the plots' own labels.
constexpr double labelPixels = 13;
constexpr double usualPoints = 10;

double heightOfTitle(const Figure& figure)
{
    return figure.title.empty() ? 0 : titleHeight;
}

QSizeF gridOf(const Figure& figure)
{
    QSizeF grid;
    for (const Slot& place : slotsOf(figure))
        grid = grid.expandedTo(QSizeF(place.column + place.span, place.row + 1));
    return grid;
}

/// Whether all panels have the same vertical axis of heights, which then has its labels once in each row.
bool sharesHeights(const Figure& figure)
{
    const auto traits = [](const FigurePanel& panel) {
        const FigureAxis& y = panel.y;
        return std::tuple(y.name, y.units, y.label, y.limits, std::ranges::min(y.covers), std::ranges::max(y.covers));
    };
    return std::ranges::all_of(figure.panels, [&](const FigurePanel& panel) {
        return !panel.y.covers.empty() && !panel.map && !panel.zoom && panel.y.tight
               && traits(panel) == traits(figure.panels[0]);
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

bool arePictures(const Figure& figure)
{
    return std::ranges::all_of(figure.panels, &FigurePanel::isPicture);
}

/// In one row, each map is as wide as its shape asks. In several, each row of maps is as high.
QSizeF usualSize(const Figure& figure)
{
    constexpr double rowHeight = 420;
    constexpr QSizeF labelsOfMap(150, 75);
    const QSizeF grid = gridOf(figure);
    const bool tall = figure.columns != 2 && std::ranges::all_of(figure.panels, &FigurePanel::valuesRunAcross);
    QSizeF size(std::max(grid.width() * (tall ? 330.0 : 450.0), tall ? 480.0 : 600.0), rowHeight);
    if (grid.width() > 2 && !tall)
        size.setWidth(grid.width() * 380);
    if (grid.height() == 1 && std::ranges::any_of(figure.panels, aspectOf)) {
        size.setWidth(0);
        for (const FigurePanel& panel : figure.panels) {
            const double shaped
                = (rowHeight - labelsOfMap.height()) / std::max(aspectOf(panel), 0.45) + labelsOfMap.width();
            size.rwidth() += aspectOf(panel) > 0 ? std::max(shaped, 330.0) : (panel.valuesRunAcross() ? 320 : 450);
        }
        return size.expandedTo({520, 0});
    }
    Values heights(static_cast<std::size_t>(grid.height()));
    for (std::size_t index = 0; const Slot& place : slotsOf(figure)) {
        const double frame = size.width() * place.span / grid.width() - labelsOfMap.width() / 2;
        const double aspect = aspectOf(figure.panels[index++]);
        const double plain = grid.height() > 1 && grid.width() > 2 && !tall ? 330 : rowHeight;
        heights[place.row]
            = std::max(heights[place.row], aspect > 0 ? std::min(aspect * frame + labelsOfMap.height(), 560.0) : plain);
    }
    return {size.width(), std::reduce(heights.begin(), heights.end())};
}

QSizeF sizeOf(const Figure& figure, const FigureOptions& options)
{
    if (!options.size.isGiven())
        return arePictures(figure) ? sizeOfPictures(figure) : usualSize(figure) + QSizeF(0, heightOfTitle(figure));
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
    const QSizeF roomy = arePictures(figure) ? QSizeF(200, 200) : QSizeF(320, options.size.isGiven() ? 340 : 200);
    const QSizeF grid = gridOf(figure);
    const double room
        = std::min(size.width() / (grid.width() * roomy.width()), size.height() / (grid.height() * roomy.height()));
    const double chosen
        = options.fontSize.isGiven() ? *options.fontSize : std::clamp(usualPoints * room, 6.0, usualPoints);
    return {size, chosen / 72 * pixelsPerInch() / labelPixels};
}

void paintTitle(const Figure& figure, double width, QPainter& painter)
{
    QFont font("DejaVu Sans");
    font.setPixelSize(14);
    const QRectF box(margin, margin - 3, width - 2 * margin, titleHeight - margin + 3);
    const QString fitted = QFontMetricsF(font).elidedText(qt(figure.title), Qt::ElideRight, box.width());
    QwtText title = figure.titleIsTyped ? typedText(figure.title, font) : plainText(fitted.toStdString(), font);
    title.setRenderFlags(Qt::AlignCenter);
    title.draw(&painter, box);
}

using Plots = std::vector<std::unique_ptr<PanelPlot>>;

/// Without cursors.
Plots plotsOf(const Figure& figure, std::vector<Slot>& places, const Patience& patience)
{
    const bool labelsOnce = sharesHeights(figure);
    Plots plots;
    for (Slot& place : places) {
        FigurePanel panel;
        patience.aside([&] { panel = figure.panels[plots.size()]; });
        panel.cursor.reset();
        const bool withColourBar = needsColourBar(figure, plots.size());
        place.plot = plots.emplace_back(std::make_unique<PanelPlot>(std::move(panel), withColourBar)).get();
        place.plot->startExport(patience);
        if (labelsOnce && place.column > 0)
            place.plot->hideVerticalLabels();
        patience.betweenPanels();
    }
    return plots;
}

void render(const Plots& plots, const std::vector<QRectF>& boxes, double scale, QPainter& painter,
            const Patience& patience)
{
    double perPixel = 0;
    for (auto box = boxes.begin(); const auto& plot : plots) {
        plot->plotLayout()->activate(plot.get(), *box++);
        if (plot->panel().isPicture)
            perPixel = std::max(perPixel, plot->unitsPerPixel(plot->plotLayout()->canvasRect().size()));
    }
    QwtPlotRenderer renderer;
    renderer.setDiscardFlags(QwtPlotRenderer::DiscardBackground | QwtPlotRenderer::DiscardCanvasBackground
                             | QwtPlotRenderer::DiscardCanvasFrame);
    for (auto next = boxes.begin(); const auto& plot : plots) {
        const QRectF box = *next++;
        patience.betweenPanels();
        plot->plotLayout()->activate(plot.get(), box);
        plot->shareScale(perPixel);
        plot->fitScales(plot->plotLayout()->canvasRect().size());
        renderer.render(plot.get(), &painter, QRectF(box.topLeft() * scale, box.size() * scale));
    }
}

void paint(const Figure& figure, const Sheet& sheet, QPaintDevice& device, const Patience& patience)
{
    // Laid out at the usual size of text, and scaled whole.
    QPainter painter(&device);
    const double scale = device.logicalDpiX() / pixelsPerInch();
    const QSizeF size = sheet.size / sheet.zoom;
    painter.fillRect(QRectF({}, sheet.size * scale), Qt::white);
    painter.scale(sheet.zoom, sheet.zoom);
    painter.save();
    painter.scale(scale, scale);
    paintTitle(figure, size.width(), painter);
    painter.restore();

    std::vector<Slot> places = slotsOf(figure);
    const Plots plots = plotsOf(figure, places, patience);
    const QRectF area = QRectF({}, size).adjusted(margin, std::max(heightOfTitle(figure), margin), -margin, -margin);
    render(plots, arrange(places, area), scale, painter, patience);
    // A PDF is compressed here.
    patience.aside([&] { painter.end(); });
}

void writeBytes(const QBuffer& bytes, OutputFile& file)
{
    file.stream([&](std::ostream& stream) { stream.write(bytes.data().constData(), bytes.data().size()); });
}

void writeSvg(const Figure& figure, const Sheet& sheet, QBuffer& out, const Patience& patience)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(qRound(pixelsPerInch()));
    svg.setSize(sheet.size.toSize());
    svg.setViewBox(QRectF({}, sheet.size));
    paint(figure, sheet, svg, patience);
}

void writePdf(const Figure& figure, const Sheet& sheet, QBuffer& out, const Patience& patience)
{
    QPdfWriter pdf(&out);
    pdf.setCreator("Halocline");
    pdf.setTitle(qt(figure.title));
    pdf.setResolution(300);
    pdf.setPageSize(QPageSize(sheet.size / pixelsPerInch(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint(figure, sheet, pdf, patience);
}

} // namespace

QImage figureImage(const Figure& figure, const FigureOptions& options, const Patience& patience)
{
    const Sheet sheet = sheetOf(figure, options);
    const auto dpi = static_cast<double>(*options.dpi);
    QImage image((sheet.size * dpi / pixelsPerInch()).toSize(), QImage::Format_RGB32);
    if (image.isNull())
        throw Error("The figure is too large for a PNG. Lower --dpi or --size.");
    image.setDotsPerMeterX(qRound(dpi / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    patience.aside([&] { image.fill(Qt::white); });
    paint(figure, sheet, image, patience);
    return image;
}

void exportImage(QImage image, const std::string& recipe, OutputFile& file)
{
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    image.setText(recipeKey, qt(recipe));
    if (!image.save(&out, "PNG"))
        throw Error("The figure is too large for a PNG. Lower --dpi or --size.");
    writeBytes(out, file);
}

void exportFigure(const Figure& figure, const FigureOptions& options, const std::string& recipe, OutputFile& file,
                  const Patience& patience)
{
    const std::string extension = lowerCase(file.target().extension().string());
    if (extension == ".png") {
        QImage image = figureImage(figure, options, patience);
        return patience.aside([&] { exportImage(std::move(image), recipe, file); });
    }
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    (extension == ".svg" ? writeSvg : writePdf)(figure, sheetOf(figure, options), out, patience);
    patience.aside([&] { writeBytes(out, file); });
}

std::string recipeInImage(const std::string& path)
{
    return QImage(qt(path), "PNG").text(recipeKey).toStdString();
}

} // namespace halocline
