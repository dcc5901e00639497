#pragma once

#include <QWidget>

#include <array>

class QComboBox;
class QLineEdit;

namespace halocline {

/// New levels or layers: a quantity to pick, and their first, their last and their step.
class LevelsBox : public QWidget {
    Q_OBJECT

public:
    LevelsBox(const QString& name, const QString& hint);

    /// As the option takes it.
    [[nodiscard]] QString text() const;
    void setText(const QString& text);

signals:
    void changed();

private:
    QComboBox* m_quantity;
    QString m_taken; ///< The quantity that the numbers are of.
    QWidget* m_numbers;
    std::array<QLineEdit*, 3> m_parts{};
};

} // namespace halocline
