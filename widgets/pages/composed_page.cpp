#include "widgets/pages/composed_page.h"

#include "widgets/figure/exhibit_figure.h"
#include "widgets/plot/qt_text.h"

#include <QComboBox>

namespace halocline {
namespace {

/// Those that restyle what is there. The others choose what to draw, which each panel's own tab has done.
std::vector<Option> optionsOfPage()
{
    std::vector<Option> options;
    for (const Option& option : figureOptions())
        if (option.serves(Analysis::Profile)
            && !contains({"view", "at", "share", "range-band", "letters", "no-title"}, option.name))
            options.push_back(option);
    return options;
}

} // namespace

ComposedPage::ComposedPage()
    : FigureTab("Page", "Put panels from any tabs side by side: show each, and click Add to Page.", {}, optionsOfPage())
    , m_current(new QComboBox)
{
    m_current->setObjectName("pagePanel");
    m_current->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_current->setMinimumContentsLength(22);
    QToolButton* earlier = toolButton("earlier", "◀", "Move the panel one place back");
    QToolButton* later = toolButton("later", "▶", "Move the panel one place on");
    QToolButton* remove = toolButton("removePanel", "Remove", "Take the panel off the page");
    figureControls()->addRow("Panel", m_current);
    for (QToolButton* button : {earlier, later, remove})
        figureControls()->addRow({}, button);
    connect(earlier, &QToolButton::clicked, this, [this] { move(-1); });
    connect(later, &QToolButton::clicked, this, [this] { move(1); });
    connect(remove, &QToolButton::clicked, this, &ComposedPage::removeCurrent);
    connect(view(), &FigureView::clicked, m_current, &QComboBox::setCurrentIndex);
    setParts({});
}

void ComposedPage::setParts(std::vector<Exhibit> parts)
{
    m_parts = std::move(parts);
    m_current->clear();
    for (const Exhibit& part : m_parts)
        m_current->addItem(qt(fmt::format("{} {} of {}", letterOfPanel(m_current->count()),
                                          nameOf(part.request.analysis), join(part.request.quantities))));
    figureControls()->setEnabled(!m_parts.empty());
}

void ComposedPage::change(std::vector<Exhibit> parts, int current)
{
    setParts(std::move(parts));
    m_current->setCurrentIndex(std::min(current, m_current->count() - 1));
    redraw();
    emit edited();
}

void ComposedPage::add(const Exhibit& exhibit, Range panels)
{
    std::vector<Exhibit> parts = m_parts;
    for (const Index panel : indicesIn(panels))
        parts.emplace_back(exhibit).panel = panel;
    const auto last = static_cast<int>(parts.size()) - 1;
    change(std::move(parts), last);
}

void ComposedPage::move(int by)
{
    const int target = m_current->currentIndex() + by;
    if (target < 0 || target >= m_current->count())
        return;
    std::vector<Exhibit> parts = m_parts;
    std::swap(parts[target], parts[target - by]);
    change(std::move(parts), target);
}

void ComposedPage::removeCurrent()
{
    std::vector<Exhibit> parts = m_parts;
    parts.erase(parts.begin() + m_current->currentIndex());
    change(std::move(parts), m_current->currentIndex());
}

FigureOptions ComposedPage::drawingOptions() const
{
    return parsePageOptions(figureSettings());
}

Figure ComposedPage::unstyledFigure() const
{
    return figureOfPage(m_parts, {});
}

} // namespace halocline
