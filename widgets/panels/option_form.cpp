#include "widgets/panels/option_form.h"

#include "compute/request/figure_options.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/fold_button.h"
#include "widgets/panels/levels_box.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QStyle>
#include <QToolButton>

namespace halocline {
namespace {

constexpr auto valueProperty = "settingValue";

QString valueOf(const QWidget* control)
{
    if (const auto* levels = qobject_cast<const LevelsBox*>(control))
        return levels->text();
    if (const auto* edit = qobject_cast<const QLineEdit*>(control))
        return edit->text().trimmed();
    if (const auto* box = qobject_cast<const QComboBox*>(control))
        return box->currentText() == box->itemText(0) ? QString() : box->currentText().trimmed();
    return static_cast<const QCheckBox*>(control)->isChecked() ? control->property(valueProperty).toString()
                                                               : QString();
}

void setValue(QWidget* control, const QString& value)
{
    if (valueOf(control) == value)
        return;
    if (auto* levels = qobject_cast<LevelsBox*>(control)) {
        levels->setText(value);
    } else if (auto* edit = qobject_cast<QLineEdit*>(control)) {
        edit->setText(value);
    } else if (auto* box = qobject_cast<QComboBox*>(control)) {
        if (!value.isEmpty() && box->findText(value) < 0)
            box->addItem(value);
        box->setCurrentIndex(std::max(box->findText(value), 0));
        box->setEditText(box->itemText(box->currentIndex()));
    } else {
        static_cast<QCheckBox*>(control)->setChecked(QString(value).remove(' ').split(',').contains(
            control->property(valueProperty).toString(), Qt::CaseInsensitive));
    }
}

/// Empty if the option understands the text.
template <class Owner>
std::string faultOf(std::span<const OptionOf<Owner>> options, std::string_view name, const Names& texts)
{
    const auto option = std::ranges::find(options, name, &Option::name);
    if (option == options.end())
        return {};
    Owner owner;
    option->assign(owner, texts);
    return option->faultIn(owner);
}

/// Keeps what is chosen or typed.
void setItems(QComboBox& box, const QStringList& choices)
{
    const QSignalBlocker quiet(box);
    const QString chosen = box.currentText();
    const bool wasTyped = box.isEditable() && chosen != box.itemText(0);
    box.clear();
    box.addItems(choices);
    box.setCurrentIndex(std::max(box.findText(chosen), 0));
    if (wasTyped)
        box.setEditText(chosen);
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
    if (auto* form = qobject_cast<QFormLayout*>(layout())) {
        if (label.isEmpty())
            return form->addRow(control);
        form->addRow(label, control);
        // So that the forms of one panel line up.
        return form->labelForField(control)->setMinimumWidth(fontMetrics().horizontalAdvance("Permutations"));
    }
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
    if (!label.isEmpty())
        nameAsOption(*control, qt(name), label);
    m_controls.emplace_back(name, control);
    addRow(label, control);
}

void OptionForm::addOption(const Option& option)
{
    const std::string name(option.name);
    const std::size_t first = m_controls.size();
    if (option.form == Option::Form::Flag) {
        addCheck(name, qt(option.label));
    } else if (option.form == Option::Form::Ticks) {
        const Names labels = split(option.label, "|");
        for (std::size_t i = 0; i < option.choices.size(); ++i)
            addCheck(name, qt(labels.at(i)), option.choices[i]);
    } else if (option.form == Option::Form::Choice) {
        addChoice(name, qt(option.label), qt(option.choices));
    } else if (option.offers != Option::Offers::Nothing) {
        addPicker(option);
    } else if (!option.suggestions.empty()) {
        addChoice(name, qt(option.label), qt(split(option.suggestions, "|")), true);
    } else {
        addText(name, qt(option.label), qt(option.hint));
    }
    if (option.isPath)
        offerBrowsing(name, qt(option.label));
    m_options[name] = option;
    for (const auto& [same, control] : std::span(m_controls).subspan(first)) {
        control->setToolTip(plainToolTip(option.explanation()));
        const auto* box = qobject_cast<QComboBox*>(control);
        if (QLineEdit* edit = box ? box->lineEdit() : qobject_cast<QLineEdit*>(control))
            checkWhileTyping(option, *edit);
    }
}

void OptionForm::checkWhileTyping(const Option& option, QLineEdit& edit)
{
    connect(&edit, &QLineEdit::textChanged, this, [option, &edit](const QString& typed) {
        const std::string text = typed.trimmed().toStdString();
        const bool isDefault = text.empty() || text == split(option.suggestions, "|")[0];
        const Names texts = option.form == Option::Form::List ? split(text, ";") : Names{text};
        markFault(edit, isDefault ? ""
                                  : faultOf(requestOptions(), option.name, texts)
                                        + faultOf(figureOptions(), option.name, texts));
    });
}

void OptionForm::addPicker(const Option& option)
{
    const std::string name(option.name);
    if (option.offers == Option::Offers::Levels) {
        auto* levels = new LevelsBox(qt(name), qt(option.hint));
        connect(levels, &LevelsBox::changed, this, &OptionForm::changed);
        return add(name, qt(option.label), levels);
    }
    addChoice(name, qt(option.label), qt(split(option.suggestions, "|")), true);
    findChild<QComboBox*>(qt(name))->lineEdit()->setPlaceholderText(qt(option.hint));
}

void OptionForm::adaptTo(const DatasetOffer& offer)
{
    m_has = offer.has;
    for (const auto& [name, option] : m_options)
        if (const auto found = offer.choices.find(option.offers); option.offers != Option::Offers::Nothing)
            setChoices(name,
                       qt(split(option.suggestions, "|")) + qt(found == offer.choices.end() ? Names() : found->second));
    showRows();
}

void OptionForm::reveal(const QWidget& control)
{
    const auto holds = [&](const auto& entry) { return entry.second == &control; };
    if (std::ranges::any_of(m_folded, holds))
        m_more->setChecked(true);
}

void OptionForm::addRequestOptions(const std::vector<Option::Place>& places, AnalysisSet analyses)
{
    std::vector<Option> rare;
    for (const Option& option : requestOptions()) {
        if (std::ranges::count(places, option.place) == 0 || (option.analyses & analyses) == 0)
            continue;
        if (option.isRare)
            rare.push_back(option);
        else
            addOption(option);
    }
    if (!rare.empty())
        addFolded(rare);
}

void OptionForm::addFolded(const std::vector<Option>& options)
{
    m_more = foldButton("more", "More", "Settings that are seldom needed");
    addRow(m_more);
    const std::size_t first = m_controls.size();
    for (const Option& option : options)
        addOption(option);
    m_folded.assign(m_controls.begin() + static_cast<std::ptrdiff_t>(first), m_controls.end());
    connect(m_more, &QToolButton::toggled, this, &OptionForm::showRows);
    connect(this, &OptionForm::changed, this, &OptionForm::showRows);
    showRows();
}

/// No setting is hidden without a sign: the button names those that are in use.
void OptionForm::showRows()
{
    auto* form = qobject_cast<QFormLayout*>(layout());
    if (!form)
        return;
    QStringList inUse;
    for (const auto& entry : m_controls) {
        const auto& [name, control] = entry;
        const bool isUsed = !valueOf(control).isEmpty();
        const bool isFolded = std::ranges::count(m_folded, entry) > 0;
        const bool applies
            = !m_has || !m_options.contains(name) || std::ranges::count(*m_has, m_options.at(name).needs) > 0;
        form->setRowVisible(control, (applies || isUsed) && (!isFolded || m_more->isChecked()));
        if (isFolded && isUsed && !contains(m_shownElsewhere, name))
            inUse << qt(name);
    }
    if (m_more)
        m_more->setText(inUse.isEmpty() ? "More"
                                        : fontMetrics().elidedText("More: " + inUse.join(", "), Qt::ElideRight, 220));
}

void OptionForm::offerBrowsing(const std::string& name, const QString& title)
{
    auto* edit = findChild<QLineEdit*>(qt(name));
    connect(edit->addAction(style()->standardIcon(QStyle::SP_DialogOpenButton), QLineEdit::TrailingPosition),
            &QAction::triggered, this, [this, edit, title] {
                if (const QString path = QFileDialog::getOpenFileName(this, title); !path.isEmpty()) {
                    edit->setText(path);
                    emit changed();
                }
            });
}

void OptionForm::setHint(const std::string& name, const QString& hint)
{
    findChild<QLineEdit*>(qt(name))->setPlaceholderText(hint);
}

void OptionForm::addRowBelow(const std::string& name, QWidget* part)
{
    auto* form = static_cast<QFormLayout*>(layout());
    int row = 0;
    form->getWidgetPosition(findChild<QWidget*>(qt(name)), &row, nullptr);
    form->insertRow(row + 1, part);
    if (std::ranges::count(m_folded, name, &decltype(m_folded)::value_type::first) == 0)
        return;
    form->setRowVisible(part, m_more->isChecked());
    connect(m_more, &QToolButton::toggled, part, [form, part](bool open) { form->setRowVisible(part, open); });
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
    box->setInsertPolicy(QComboBox::NoInsert);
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
    nameAsOption(*box, qt(name), label);
    connect(box, &QCheckBox::toggled, this, &OptionForm::changed);
    add(name, {}, box);
}

void OptionForm::setChoices(const std::string& name, const QStringList& choices)
{
    setItems(*findChild<QComboBox*>(qt(name)), choices);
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
    showRows();
}

void OptionForm::fill(Request& request) const
{
    for (const auto& [name, value] : settings())
        if (const OptionOf<Request>* option = requestOption(request.analysis, name))
            option->assign(request, option->form == Option::Form::List ? split(value, ";") : Names{value});
}

void OptionForm::show(const Request& request)
{
    Settings shown;
    for (const OptionOf<Request>& option : requestOptions())
        shown[std::string(option.name)] = join(option.textsIn(request), "; ");
    setSettings(shown);
}

} // namespace halocline
