#include "widgets/panels/run_list.h"

#include "compute/request/runs.h"
#include "widgets/panels/control_names.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

#include <filesystem>

namespace halocline {
namespace {

std::string stemOf(const std::string& path)
{
    return (std::filesystem::path(path) / "").parent_path().stem().string();
}

} // namespace

RunList::RunList()
    : m_list(new QListWidget)
    , m_remove(toolButton("removeRun", "Remove", "Close the highlighted run"))
    , m_minus(new QComboBox)
{
    QToolButton* add = toolButton("addRun", "Add run…", "Open another run, to draw beside this one or to subtract");
    nameAsOption(*add, "run", "Add run");
    nameAsOption(*m_minus, "minus", "Subtract");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_list->setObjectName("runs");
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_minus->setObjectName("minus");
    m_minus->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(m_list, 0, 0, 1, 3);
    layout->addWidget(add, 1, 0);
    layout->addWidget(m_remove, 1, 1);
    layout->addWidget(m_minus, 2, 0, 1, 3);
    layout->setColumnStretch(2, 1);
    connect(add, &QToolButton::clicked, this, &RunList::addRequested);
    connect(m_remove, &QToolButton::clicked, this, &RunList::removeCurrent);
    connect(m_minus, &QComboBox::currentIndexChanged, this, &RunList::changed);
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) { m_remove->setEnabled(row > 0); });
    // Later, since the list is filled again, and its editor is still at work.
    connect(m_list, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        QTimer::singleShot(
            0, this, std::bind_front(&RunList::rename, this, m_list->row(item), item->text().trimmed().toStdString()));
    });
    showRuns({});
}

std::string RunList::usualName() const
{
    return m_files.empty() ? m_title : stemOf(m_files[0]);
}

std::string RunList::minus() const
{
    return m_minus->currentData().toString().toStdString();
}

void RunList::setDataset(const Dataset& dataset, const Names& files)
{
    m_files = files;
    m_title = std::filesystem::path(dataset.name).filename().string();
    m_about = trimmed(fmt::format("{}\n{}\n{}", dataset.name, dataset.format, join(dataset.notes, "\n")));
    m_runs = {{usualName(), ""}};
    showRuns({});
}

void RunList::showRuns(const std::string& minus)
{
    const QSignalBlocker quietList(m_list);
    const QSignalBlocker quietBox(m_minus);
    m_list->clear();
    m_minus->clear();
    m_minus->addItem("Draw them together");
    for (const auto& [name, path] : m_runs) {
        auto* item = new QListWidgetItem(qt(m_runs.size() == 1 ? m_title : name), m_list);
        const bool canRename = m_runs.size() > 1 && (!path.empty() || m_files.size() == 1);
        item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, canRename));
        item->setToolTip(
            plainToolTip((m_list->count() == 1 ? m_about : path) + (canRename ? "\nDouble-click to rename." : "")));
        if (m_minus->findData(qt(name)) < 0)
            m_minus->addItem(qt("Subtract " + name), qt(name));
    }
    m_minus->setCurrentIndex(m_runs.size() > 1 ? std::max(m_minus->findData(qt(minus)), 0) : 0);
    m_minus->setVisible(m_runs.size() > 1);
    m_remove->setVisible(m_runs.size() > 1);
    m_remove->setEnabled(false);
    const int rowHeight = std::max(m_list->sizeHintForRow(0), fontMetrics().height());
    m_list->setFixedHeight(rowHeight * std::clamp(m_list->count(), 1, 5) + 2 * m_list->frameWidth() + 2);
}

void RunList::add(const std::string& path)
{
    // Runs often have files of one name, each in a folder of its own.
    std::string name = stemOf(path);
    const auto isTaken = [&] { return std::ranges::count(m_runs, name, &Run::name) > 0; };
    if (isTaken())
        name = stemOf(std::filesystem::path(path).parent_path());
    for (int number = 2; isTaken() || name.empty() || name.find('=') != std::string::npos; ++number)
        name = fmt::format("run {}", number);
    m_runs.push_back({name, path});
    showRuns(minus());
    emit changed();
}

void RunList::rename(int row, const std::string& name)
{
    const std::string old = m_runs.at(row).name;
    const bool isFree
        = !name.empty() && name.find('=') == std::string::npos && std::ranges::count(m_runs, name, &Run::name) == 0;
    for (Run& run : m_runs)
        run.name = isFree && run.name == old ? name : run.name;
    showRuns(isFree && minus() == old ? name : minus());
    emit changed();
}

void RunList::removeCurrent()
{
    if (m_list->currentRow() < 1)
        return;
    m_runs.erase(m_runs.begin() + m_list->currentRow());
    showRuns(minus());
    emit changed();
}

void RunList::fill(Request& request) const
{
    const bool takesRuns = requestOption(request.analysis, "run") != nullptr;
    for (const auto& [name, path] : m_runs) {
        if (!takesRuns && !path.empty() && name == m_runs[0].name)
            std::ranges::copy(filesOfRun(path), std::back_inserter(request.files));
        if (takesRuns && !path.empty())
            request.runs.emplace_back(join({name, path}, "="));
    }
    if (request.runs.empty())
        return;
    request.minus = minus();
    // The files of a request are named after the first of them, so under another name they are a run.
    if (m_runs[0].path.empty() && m_runs[0].name != usualName())
        request.runs.emplace(request.runs.begin(), m_runs[0].name + "=" + std::exchange(request.files, {}).at(0));
}

void RunList::showRequest(const Request& request)
{
    m_runs.resize(request.files.empty() && !request.runs.empty() ? 0 : 1);
    for (const Setting<RunFiles>& run : request.runs)
        m_runs.push_back({run->name, run->path});
    showRuns(request.minus);
}

FigureSettings RunList::state() const
{
    FigureSettings state{{"minus", minus()}};
    for (std::size_t row = 0; row < m_runs.size(); ++row)
        state.insert(
            {{fmt::format("name {}", row), m_runs[row].name}, {fmt::format("path {}", row), m_runs[row].path}});
    return state;
}

void RunList::restore(const FigureSettings& state)
{
    // The first is the open dataset, however that has been opened since.
    m_runs.resize(1);
    m_runs[0].name = state.at("name 0");
    for (std::size_t row = 1; state.contains(fmt::format("name {}", row)); ++row)
        m_runs.push_back({state.at(fmt::format("name {}", row)), state.at(fmt::format("path {}", row))});
    showRuns(state.at("minus"));
}

} // namespace halocline
