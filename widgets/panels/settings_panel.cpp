#include "widgets/panels/settings_panel.h"

#include "compute/service/weighting.h"
#include "widgets/panels/fold_button.h"
#include "widgets/panels/halo_table.h"

#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

namespace halocline {

SettingsPanel::SettingsPanel(const std::vector<OptionForm*>& pageOptions)
    : m_axes(new AxesTable)
    , m_halos(new HaloTable)
    , m_common(new OptionForm)
    , m_weightsReason(reasonLabel("weightsReason"))
    , m_run(new QPushButton)
{
    m_common->addRequestOptions({Option::Place::Common, Option::Place::Reading});
    m_common->addRowBelow("weights", m_weightsReason);
    m_common->findChild<QComboBox*>("device")->setEditable(false);
    m_run->setObjectName("run");
    m_run->setMinimumHeight(30);
    m_run->setToolTip("Run the analysis (Ctrl+R). A quick result follows every change by itself.");

    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(new QWidget);
    auto* controls = new QVBoxLayout(scroller->widget());
    controls->setContentsMargins(0, 0, 3, 0);
    controls->setSpacing(8);
    controls->addWidget(m_axes);
    controls->addWidget(m_halos);
    for (OptionForm* form : pageOptions) {
        controls->addWidget(form);
        connect(form, &OptionForm::changed, this, &SettingsPanel::changed);
    }
    controls->addWidget(m_common);
    controls->addStretch(1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(scroller);
    layout->addWidget(m_run);
    connect(m_axes, &AxesTable::changed, this, &SettingsPanel::changed);
    connect(m_halos, &HaloTable::changed, this, &SettingsPanel::changed);
    connect(m_common, &OptionForm::changed, this, &SettingsPanel::applyCommon);
}

void SettingsPanel::setDataset(const Dataset& dataset, const DatasetOffer& offer, const QStringList& devices)
{
    m_dataset = dataset;
    m_followsTerrain = followsTerrain(dataset);
    m_levelsAreUsual = true;
    m_common->setChoices("device", devices);
    m_common->setSettings({{"device", setting(m_common->settings(), "device")}});
    m_common->adaptTo(offer);
    m_applied = m_common->settings();
    applyRoles({});
}

void SettingsPanel::setCommon(const std::string& name, const std::string& text)
{
    m_applied = m_common->settings();
    m_applied[name] = text;
    m_common->setSettings(m_applied);
}

/// A mean along a level that follows the terrain is seldom wanted. A field view shows those levels as they are.
void SettingsPanel::suit(Analysis analysis)
{
    m_axes->suit(analysis);
    const bool averages
        = analysis == Analysis::Profile || analysis == Analysis::Spectrum || analysis == Analysis::Histogram;
    // A selection along z counts the levels that it was made among.
    if (m_levelsAreUsual && m_axes->selected("z").empty())
        setCommon("levels", m_followsTerrain && averages && setting(m_applied, "layers").empty() ? "height" : "");
}

void SettingsPanel::fill(Request& request) const
{
    m_axes->fill(request);
    m_halos->fill(request);
    m_common->fill(request);
}

void SettingsPanel::showRequest(const Request& request)
{
    m_common->show(request);
    m_applied = m_common->settings();
    m_levelsAreUsual = request.analysis == Analysis::Field && !request.levels.isGiven();
    applyRoles(request.axes.text());
    m_axes->showRequest(request, m_dataset);
    m_halos->showRequest(request, withOverrides(m_dataset, request));
}

void SettingsPanel::explain(const Request& request, const Dataset& overridden)
{
    m_halos->showReasons(overridden);
    m_axes->showSpans(chosenSpans(m_dataset, request));
    const Variable* field = request.quantities.empty() ? nullptr : overridden.find(request.quantities[0]);
    m_weightsReason->setText(field && request.weights.empty() ? qt("auto: " + Weighting(overridden).of(*field)) : "");
}

void SettingsPanel::setPath(const std::string& path)
{
    setCommon("path", path);
    m_axes->averageHorizontally(false);
    for (const char* axis : {"x", "y"})
        m_axes->select(axis, "");
}

void SettingsPanel::applyRoles(const std::string& roles)
{
    const Dataset withRoles = withOverrides(m_dataset, {.axes = roles});
    m_axes->setDataset(withRoles);
    m_halos->setDataset(withRoles);
}

void SettingsPanel::applyCommon()
{
    if (m_dataset.variables.empty())
        return;
    const OptionForm::Settings before = std::exchange(m_applied, m_common->settings());
    const auto differs = [&](const char* name) { return setting(before, name) != setting(m_applied, name); };
    m_levelsAreUsual = m_levelsAreUsual && !differs("levels");
    // Levels and layers rule each other out, so the newer wins.
    for (const auto& [newer, older] : {std::pair{"layers", "levels"}, {"levels", "layers"}})
        if (differs(newer) && !setting(m_applied, newer).empty())
            setCommon(older, "");
    // A new path is meant as a section, and not as a mean along it.
    if (setting(before, "path").empty() != setting(m_applied, "path").empty())
        m_axes->averageHorizontally(setting(m_applied, "path").empty());
    if (differs("library"))
        emit libraryChanged();
    try {
        if (differs("axes"))
            applyRoles(setting(m_applied, "axes"));
    } catch (const UsageError&) {
        // Whoever takes the changed request meets the same fault, and reports it.
        m_applied["axes"] = setting(before, "axes");
    }
    emit changed();
}

SettingsPanel::State SettingsPanel::state() const
{
    return {m_axes->state(), m_halos->state(), m_common->settings(), m_levelsAreUsual};
}

void SettingsPanel::restore(const State& state)
{
    const QSignalBlocker quiet(this);
    m_common->setSettings(state.common);
    applyCommon();
    m_axes->restore(state.axes);
    m_halos->restore(state.halos);
    m_levelsAreUsual = state.levelsAreUsual;
}

} // namespace halocline
