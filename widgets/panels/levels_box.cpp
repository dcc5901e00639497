#include "widgets/panels/levels_box.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>

namespace halocline {

LevelsBox::LevelsBox(const QString& name, const QString& hint)
    : m_quantity(new QComboBox)
    , m_numbers(new QWidget)
{
    m_quantity->setObjectName(name);
    m_quantity->setEditable(true);
    m_quantity->setInsertPolicy(QComboBox::NoInsert);
    m_quantity->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_quantity->addItem("");
    m_quantity->lineEdit()->setPlaceholderText(hint);
    setFocusProxy(m_quantity);
    (new QHBoxLayout(m_numbers))->setContentsMargins({});
    m_numbers->layout()->setSpacing(3);
    for (std::size_t part = 0; const char* word : {"from", "to", "step"}) {
        QLineEdit* edit = m_parts[part++] = new QLineEdit;
        edit->setObjectName(name + " " + word);
        edit->setPlaceholderText(word);
        edit->setToolTip("Fill in all three, or list the values in the first, or leave them empty for round ones");
        m_numbers->layout()->addWidget(edit);
        connect(edit, &QLineEdit::editingFinished, this, &LevelsBox::changed);
    }
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->setSpacing(3);
    layout()->addWidget(m_quantity);
    layout()->addWidget(m_numbers);
    m_numbers->hide();
    // Values of one quantity mean nothing for another.
    const auto takeQuantity = [this] {
        const QString typed = m_quantity->currentText().trimmed();
        if (typed != m_taken)
            setText(typed);
        emit changed();
    };
    connect(m_quantity, &QComboBox::currentIndexChanged, this, takeQuantity);
    connect(m_quantity->lineEdit(), &QLineEdit::editingFinished, this, takeQuantity);
}

QString LevelsBox::text() const
{
    const QString quantity = m_quantity->currentText().trimmed();
    QStringList parts;
    for (const QLineEdit* edit : m_parts)
        parts << edit->text().remove(' ');
    if (!parts.contains(""))
        return quantity + "=" + parts.join(':');
    // Until all three are there, round values serve.
    const bool isList = !parts[0].isEmpty() && parts[1].isEmpty() && parts[2].isEmpty();
    return isList ? quantity + "=" + parts[0] : quantity;
}

void LevelsBox::setText(const QString& text)
{
    const qsizetype sign = text.lastIndexOf('=');
    const QString quantity = text.left(sign).trimmed();
    QStringList parts = sign < 0 ? QStringList() : text.mid(sign + 1).split(':');
    if (parts.size() != std::ssize(m_parts))
        parts = {parts.join(':'), "", ""};
    for (qsizetype part = 0; QLineEdit* edit : m_parts)
        edit->setText(parts[part++]);
    const QSignalBlocker quiet(m_quantity);
    m_quantity->setCurrentIndex(m_quantity->findText(quantity));
    m_quantity->setEditText(quantity);
    m_taken = quantity;
    m_numbers->setVisible(!quantity.isEmpty());
}

} // namespace halocline
