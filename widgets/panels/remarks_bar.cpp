#include "widgets/panels/remarks_bar.h"

#include "widgets/panels/control_names.h"
#include "widgets/panels/fold_button.h"

#include <QGridLayout>

namespace halocline {
namespace {

constexpr std::size_t mostFoldedWarnings = 3;

} // namespace

QLabel* alertLabel(const QString& objectName, const QString& colours)
{
    QLabel* label = plainLabel(objectName);
    label->setTextFormat(Qt::RichText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse
                                   | Qt::LinksAccessibleByKeyboard);
    label->setStyleSheet("QLabel { padding: 3px 6px; " + colours + " }");
    label->setMinimumWidth(100);
    return label;
}

RemarksBar::RemarksBar()
    : m_warningsLabel(alertLabel("warnings", "background: #fff3cd; color: #5c4400"))
    , m_notesLabel(reasonLabel("notes", false))
    , m_fold(foldButton("allNotes", {}, "How this result came about"))
{
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(m_warningsLabel, 0, 0, 1, 2);
    layout->addWidget(m_fold, 1, 0, Qt::AlignTop);
    layout->addWidget(m_notesLabel, 1, 1);
    layout->setColumnStretch(1, 1);
    connect(m_fold, &QToolButton::toggled, this, &RemarksBar::showRemarks);
    connect(m_warningsLabel, &QLabel::linkActivated, this, &RemarksBar::controlWanted);
    showRemarks();
}

void RemarksBar::setRemarks(const Names& warnings, const Names& notes)
{
    if (std::tie(warnings, notes) == std::tie(m_warnings, m_notes))
        return;
    m_warnings = warnings;
    m_notes = notes;
    showRemarks();
}

void RemarksBar::showRemarks()
{
    const bool isOpen = m_fold->isChecked();
    Names shown = m_warnings;
    if (!isOpen && shown.size() > mostFoldedWarnings + 1) {
        shown.resize(mostFoldedWarnings);
        shown.push_back(fmt::format("Unfold the notes for {} more warnings.", m_warnings.size() - shown.size()));
    }
    m_warningsLabel->setText(shown.empty() ? "" : withControlLinks(qt("⚠ " + join(shown, "\n⚠ ")), *this));
    m_warningsLabel->setHidden(shown.empty());
    m_notesLabel->setText(withControlNames(qt(join(m_notes, isOpen ? "\n" : " ")), *this));
    m_notesLabel->setWordWrap(isOpen);
    m_fold->setText(QString(m_notes.size() == 1 ? "%1 note" : "%1 notes").arg(m_notes.size()));
    m_fold->setHidden(m_notes.empty() && shown == m_warnings);
}

} // namespace halocline
