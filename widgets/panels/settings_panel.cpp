#include "widgets/panels/settings_panel.h"

#include "compute/core/error.h"
#include "compute/request/overrides.h"
#include "compute/service/describe.h"
#include "widgets/figure/figure.h"

#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

namespace halocline {

SettingsPanel::SettingsPanel(const std::vector<OptionForm*>& pageOptions)
    : m_axes(new AxesTable)
    , m_roles(new OptionForm)
    , m_common(new OptionForm)
    , m_run(new QPushButton)
{
    m_roles->addRequestOptions(Option::Place::Reading);
    m_common->addRequestOptions(Option::Place::Common);
    m_common->findChild<QComboBox*>("device")->setEditable(false);
    m_run->setObjectName("run");
    m_run->setMinimumHeight(32);
    m_run->setToolTip("Run the analysis (Ctrl+R). Once a quick result is shown, it follows every change.");

    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidget(new QWidget);
    auto* controls = new QVBoxLayout(scroller->widget());
    controls->setContentsMargins({});
    controls->setSpacing(10);
    controls->addWidget(m_axes);
    for (OptionForm* form : pageOptions) {
        controls->addWidget(form);
        connect(form, &OptionForm::changed, this, &SettingsPanel::changed);
    }
    controls->addWidget(m_common);
    controls->addWidget(m_roles);
    controls->addStretch(1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(scroller);
    layout->addWidget(m_run);
    connect(m_axes, &AxesTable::changed, this, &SettingsPanel::changed);
    connect(m_common, &OptionForm::changed, this, &SettingsPanel::applyCommon);
    connect(m_roles, &OptionForm::changed, this, &SettingsPanel::applyRoles);
}

void SettingsPanel::setDataset(const Dataset& dataset, const QStringList& devices)
{
    m_dataset = dataset;
    m_applied.clear();
    m_roles->setSettings({});
    m_common->setChoices("device", devices);
    m_common->setSettings(
        {{"device", setting(m_common->settings(), "device")}, {"levels", followsTerrain(dataset) ? "height" : ""}});
    m_hasPath = false;
    m_axes->setDataset(dataset);
}

void SettingsPanel::fill(Request& request) const
{
    m_axes->fill(request);
    m_roles->fill(request);
    m_common->fill(request);
}

void SettingsPanel::showRequest(const Request& request)
{
    m_roles->show(request);
    m_common->show(request);
    m_applied = m_roles->settings();
    m_hasPath = request.path.isGiven();
    m_axes->setDataset(withOverrides(m_dataset, {.axes = request.axes}));
    m_axes->showRequest(request, m_dataset);
}

/// A new path is meant as a section, and not as a mean along it.
void SettingsPanel::applyCommon()
{
    const bool hasPath = m_common->settings().contains("path");
    if (std::exchange(m_hasPath, hasPath) != hasPath)
        m_axes->averageHorizontally(!hasPath);
    emit changed();
}

void SettingsPanel::applyRoles()
{
    if (m_dataset.variables.empty())
        return;
    const OptionForm::Settings before = std::exchange(m_applied, m_roles->settings());
    if (setting(before, "library") != setting(m_applied, "library"))
        emit libraryChanged();
    try {
        if (setting(before, "axes") != setting(m_applied, "axes"))
            m_axes->setDataset(withOverrides(m_dataset, {.axes = setting(m_applied, "axes")}));
    } catch (const UsageError&) {
        // Whoever takes the changed request meets the same fault, and reports it.
        m_applied["axes"] = setting(before, "axes");
    }
    emit changed();
}

} // namespace halocline
