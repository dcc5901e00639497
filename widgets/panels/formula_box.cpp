#include "widgets/panels/formula_box.h"

#include "compute/formula/tokens.h"
#include "widgets/plot/qt_text.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QCoreApplication>
#include <QInputMethodEvent>
#include <QRegularExpression>
#include <QShortcut>
#include <QStringListModel>
#include <QTextCharFormat>
#include <QVBoxLayout>

namespace halocline {

FormulaBox::FormulaBox(Explainer explain)
    : m_explain(std::move(explain))
    , m_edit(new QLineEdit)
    , m_status(plainLabel("formulaStatus"))
    , m_completer(new QCompleter(QStringList(), this))
{
    m_edit->setObjectName("formula");
    m_edit->setMaxLength(1 << 17);
    m_completer->setWidget(m_edit);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_edit);
    layout->addWidget(m_status);
    finish();
    m_status->hide();
    setFocusProxy(m_edit);
    new QShortcut(QKeySequence::Cancel, m_edit, this, &FormulaBox::finish, Qt::WidgetShortcut);

    connect(m_edit, &QLineEdit::textChanged, this, &FormulaBox::check);
    connect(m_edit, &QLineEdit::textEdited, this, &FormulaBox::offerCompletions);
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, &FormulaBox::complete);
    connect(m_edit, &QLineEdit::returnPressed, this, [this] {
        if (!m_valid || (m_completer->popup()->isVisible() && m_completer->popup()->currentIndex().isValid()))
            return;
        m_completer->popup()->hide();
        emit accepted(m_edit->text().trimmed());
        finish();
    });
}

void FormulaBox::edit(const QString& formula)
{
    m_edit->setText(formula);
    m_edit->setPlaceholderText("In place of " + formula);
    m_edit->setFocus();
}

void FormulaBox::finish()
{
    m_edit->clear();
    m_edit->setPlaceholderText("Add a formula, such as w'T'");
    emit finished();
}

void FormulaBox::setNames(const Names& names)
{
    static_cast<QStringListModel*>(m_completer->model())->setStringList(qt(names));
}

void FormulaBox::check()
{
    const std::string text = m_edit->text().toStdString();
    m_valid = false;
    int errorAt = -1;
    try {
        m_status->setText(trimmed(text).empty() ? QString() : qt(m_explain(text)));
        m_valid = !trimmed(text).empty();
    } catch (const Error& error) {
        const auto* placed = dynamic_cast<const FormulaError*>(&error);
        errorAt = placed ? static_cast<int>(placed->column()) - 1 : 0;
        m_status->setText(qt(split(error.what(), "\n").front()));
    }
    m_status->setStyleSheet(errorAt < 0 ? "" : "color: #c62828");
    m_status->setVisible(!m_status->text().isEmpty());
    markError(errorAt);
}

/// An input method event is the one way to format part of a QLineEdit.
void FormulaBox::markError(int position)
{
    QList<QInputMethodEvent::Attribute> attributes;
    if (position >= 0) {
        QTextCharFormat format;
        format.setBackground(QColor(0xffcdd2));
        format.setForeground(QColor(0xb71c1c));
        const int start = std::min(position, static_cast<int>(m_edit->text().size()) - 1);
        static const QRegularExpression word("^\\w+", QRegularExpression::UseUnicodePropertiesOption);
        const auto length = std::max<qsizetype>(word.match(m_edit->text().mid(start)).capturedLength(), 1);
        attributes.append(
            {QInputMethodEvent::TextFormat, start - m_edit->cursorPosition(), static_cast<int>(length), format});
    }
    QInputMethodEvent event({}, attributes);
    const QSignalBlocker quiet(m_edit);
    QCoreApplication::sendEvent(m_edit, &event);
}

QString FormulaBox::wordBeforeCursor() const
{
    static const QRegularExpression word("[^\\W\\d]\\w*$", QRegularExpression::UseUnicodePropertiesOption);
    return word.match(m_edit->text().left(m_edit->cursorPosition())).captured();
}

void FormulaBox::offerCompletions()
{
    const QString word = wordBeforeCursor();
    m_completer->setCompletionPrefix(word);
    const bool finished = m_completer->completionCount() == 1 && m_completer->currentCompletion() == word;
    if (word.size() < 2 || finished)
        m_completer->popup()->hide();
    else
        m_completer->complete();
}

void FormulaBox::complete(const QString& name)
{
    const auto typed = static_cast<int>(wordBeforeCursor().size());
    m_edit->setSelection(m_edit->cursorPosition() - typed, typed);
    m_edit->insert(name);
    m_completer->popup()->hide();
}

} // namespace halocline
