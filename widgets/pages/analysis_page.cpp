#include "widgets/pages/analysis_page.h"

#include "widgets/plot/qt_text.h"

#include <QVBoxLayout>

namespace halocline {

AnalysisPage::AnalysisPage(Analysis analysis, const QString& title, const QString& hint)
    : m_analysis(analysis)
    , m_title(title)
    , m_options(new OptionForm)
    , m_controls(new OptionForm(Qt::Horizontal))
    , m_view(new FigureView(hint))
    , m_notes(plainLabel("notes"))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addWidget(m_controls);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_notes);
    connect(m_controls, &OptionForm::changed, this, [this] { redraw(); });
}

void AnalysisPage::addBelowFigure(QWidget* widget)
{
    static_cast<QVBoxLayout*>(layout())->insertWidget(2, widget);
}

void AnalysisPage::setDataset(const Dataset&)
{
    m_options->setSettings({});
    m_controls->setSettings({});
    setResult({}, nullptr);
}

void AnalysisPage::setResult(const Request& request, std::shared_ptr<const Result> result)
{
    m_request = request;
    m_result = std::move(result);
    redraw();
}

void AnalysisPage::redraw()
{
    Names notes;
    try {
        m_view->setFigure(m_result ? figureOf(*m_result, m_controls->settings()) : Figure());
    } catch (const Error& error) {
        m_view->setFigure({});
        notes.emplace_back(error.what());
    }
    if (m_result) {
        for (const std::string& warning : m_result->warnings)
            notes.push_back("⚠ " + warning);
        notes.insert(notes.end(), m_result->notes.begin(), m_result->notes.end());
    }
    m_notes->setText(qt(join(notes, " ")));
}

} // namespace halocline
