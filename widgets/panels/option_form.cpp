#include "widgets/panels/option_form.h"

#include "widgets/figure/figure.h"
#include "widgets/panels/control_names.h"
#include "widgets/plot/qt_text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace halocline {
namespace {

constexpr auto valueProperty = "settingValue";

std::string helpFor(const std::string& name)
{
    if (const auto option = std::ranges::find(requestOptions(), name, &Option::name); option != requestOptions().end())
        return std::string(option->help);
    const auto option = std::ranges::find(figureOptions(), name, &FigureOption::name);
    return option == figureOptions().end() ? "" : std::string(option->help);
}

QString valueOf(const QWidget* control)
{
    if (const auto* edit = qobject_cast<const QLineEdit*>(control))
        return edit->text().trimmed();
    if (const auto* box = qobject_cast<const QComboBox*>(control))
        return box->currentText() == box->itemText(0) ? QString() : box->currentText().trimmed();
    return static_cast<const QCheckBox*>(control)->isChecked() ? control->property(valueProperty).toString()
                                                               : QString();
}

void setValue(QWidget* control, const QString& value)
{
    if (auto* edit = qobject_cast<QLineEdit*>(control)) {
        edit->setText(value);
    } else if (auto* box = qobject_cast<QComboBox*>(control)) {
        if (!value.isEmpty() && box->findText(value) < 0)
            box->addItem(value);
        box->setCurrentIndex(std::max(box->findText(value), 0));
    } else {
        static_cast<QCheckBox*>(control)->setChecked(QString(value).remove(' ').split(',').contains(
            control->property(valueProperty).toString(), Qt::CaseInsensitive));
    }
}

} // namespace

OptionForm::OptionForm(Qt::Orientation orientation)
{
    setLayout(orientation == Qt::Vertical ? static_cast<QLayout*>(new QFormLayout) : new QHBoxLayout);
    layout()->setContentsMargins({});
    layout()->setSpacing(5);
}

void OptionForm::addRow(const QString& label, QWidget* control)
{
    if (auto* form = qobject_cast<QFormLayout*>(layout()))
        return form->addRow(label, control);
    if (!label.isEmpty())
        layout()->addWidget(new QLabel(layout()->count() > 0 ? "  " + label : label));
    layout()->addWidget(control);
}

void OptionForm::addRow(QWidget* part)
{
    static_cast<QFormLayout*>(layout())->addRow(part);
}

void OptionForm::add(const std::string& name, const QString& label, QWidget* control)
{
    control->setObjectName(control->objectName().isEmpty() ? qt(name) : control->objectName());
    if (const std::string help = helpFor(name); !help.empty())
        control->setToolTip(plainToolTip(help));
    if (!label.isEmpty())
        nameAsOption(*control, qt(name), label);
    m_controls.emplace_back(name, control);
    addRow(label, control);
}

void OptionForm::addText(const std::string& name, const QString& label, const QString& placeholder)
{
    auto* edit = new QLineEdit;
    edit->setPlaceholderText(placeholder);
    connect(edit, &QLineEdit::editingFinished, this, &OptionForm::changed);
    add(name, label, edit);
}

void OptionForm::addChoice(const std::string& name, const QString& label, const QStringList& choices, bool editable)
{
    auto* box = new QComboBox;
    box->addItems(choices);
    box->setEditable(editable);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    connect(box, &QComboBox::currentIndexChanged, this, &OptionForm::changed);
    if (editable)
        connect(box->lineEdit(), &QLineEdit::editingFinished, this, &OptionForm::changed);
    add(name, label, box);
}

void OptionForm::addCheck(const std::string& name, const QString& label, const std::string& value)
{
    auto* box = new QCheckBox(label);
    box->setProperty(valueProperty, qt(value));
    box->setObjectName(qt(value == "on" ? name : name + ":" + value));
    connect(box, &QCheckBox::toggled, this, &OptionForm::changed);
    add(name, {}, box);
}

void OptionForm::setChoices(const std::string& name, const QStringList& choices)
{
    auto* box = findChild<QComboBox*>(qt(name));
    const QSignalBlocker quiet(box);
    const QString chosen = box->currentText();
    box->clear();
    box->addItems(choices);
    box->setCurrentIndex(std::max(box->findText(chosen), 0));
}

OptionForm::Settings OptionForm::settings() const
{
    Settings settings;
    for (const auto& [name, control] : m_controls)
        if (const std::string value = valueOf(control).toStdString(); !value.empty())
            settings[name] = settings.contains(name) ? settings[name] + "," + value : value;
    return settings;
}

void OptionForm::setSettings(const Settings& settings)
{
    const QSignalBlocker quiet(this);
    for (const auto& [name, control] : m_controls)
        setValue(control, qt(setting(settings, name)));
}

void OptionForm::fill(Request& request) const
{
    for (const auto& [name, value] : settings()) {
        const Option& option = *std::ranges::find(requestOptions(), name, &Option::name);
        if (!option.serves(request.analysis))
            continue;
        if (const auto* text = std::get_if<std::string Request::*>(&option.member))
            request.** text = value;
        else if (const auto* list = std::get_if<Names Request::*>(&option.member))
            request.** list = split(value, ";");
        else
            request.*std::get<bool Request::*>(option.member) = true;
    }
}

void OptionForm::show(const Request& request)
{
    Settings shown;
    for (const Option& option : requestOptions()) {
        std::visit(
            [&]<class Value>(Value Request::* member) {
                if constexpr (std::is_same_v<Value, bool>)
                    shown[std::string(option.name)] = request.*member ? "on" : "";
                else
                    shown[std::string(option.name)] = join(Names{request.*member}, "; ");
            },
            option.member);
    }
    setSettings(shown);
}

} // namespace halocline
