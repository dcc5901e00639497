#include "app/window/workspace.h"

#include "compute/request/open_inputs.h"
#include "compute/service/service.h"

namespace halocline {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

/// A result follows the settings if it took less than this, and gives up after `patience`.
constexpr double quickSeconds = 2;
constexpr auto patience = 5s;

bool isRecipe(const Names& files)
{
    return files.size() == 1 && lowerCase(files[0]).ends_with(".json") && fs::path(files[0]).filename() != "zarr.json";
}

/// Empty if every input is there.
fs::path firstMissing(const Request& request)
{
    std::error_code unreadable;
    for (const std::string& path : inputPaths(request))
        if (!fs::exists(path, unreadable))
            return path;
    return {};
}

/// Empty if the request can run.
std::string whatIsLacking(const Request& request)
{
    if (request.quantities.empty())
        return "Tick at least one quantity.";
    if (requestOption(request.analysis, "along") && !request.along.isGiven())
        return "Set the Use of at least one axis to FFT.";
    return {};
}

} // namespace

Workspace::Workspace(DevicePool::GpuFinder gpus)
    : m_session(std::move(gpus))
{
    m_followSoon.setSingleShot(true);
    m_patience.setSingleShot(true);
    // Changes that come together, such as both sides of a dragged box, run once.
    m_followSoon.setInterval(30ms);
    connect(&m_followSoon, &QTimer::timeout, this, &Workspace::followIfQuick);
    connect(&m_patience, &QTimer::timeout, this, &Workspace::stop);

    connect(&m_session, &Session::opened, this, &Workspace::takeDataset);
    connect(&m_session, &Session::finished, this,
            [this](const Request& request, const std::shared_ptr<const Result>& result) {
                m_outcomes[request.analysis] = {request, result->report.timings.total};
            });
    connect(&m_session, &Session::failed, this, [this](const std::string& text) {
        emit interrupted();
        setMessage({text});
    });
    connect(&m_session, &Session::busyChanged, this, [this](bool busy) {
        m_patience.stop();
        if (!busy)
            m_followSoon.start();
    });
}

Request Workspace::blankRequest(Analysis analysis) const
{
    Request request{.analysis = analysis, .files = m_opened.files};
    for (const OptionOf<Request>& option : requestOptions())
        if (option.serves(analysis)
            && (option.place == Option::Place::Nowhere || option.place == Option::Place::RawDialog))
            option.assign(request, option.textsIn(m_opened));
    return request;
}

void Workspace::open(const Names& files)
{
    attempt([&] {
        if (!isRecipe(files))
            return openRequest({.analysis = m_request.analysis, .files = files});
        openRecipe(readRecipe(files[0]));
        emit recipeRead(files);
    });
}

void Workspace::openRequest(const Request& request, const std::optional<Recipe>& recipe)
{
    stop();
    m_awaited = recipe;
    m_errand = Errand::Asked;
    setMessage({});
    m_session.open(request);
}

void Workspace::openRecipe(const Recipe& recipe)
{
    const fs::path missing = firstMissing(recipe.request);
    if (missing.empty())
        return openRequest(recipe.request, recipe);
    stop();
    m_awaited = recipe;
    setMessage({fmt::format("The recipe needs {}, which is not there.", missing.string()), missing});
}

void Workspace::locate(const fs::path& found)
{
    Recipe recipe = m_awaited.value();
    const fs::path missing = m_message.missingFile;
    attempt([&] {
        changePaths(recipe.request, [&](const fs::path& path) {
            if (path == missing)
                return found;
            const fs::path beside = found.parent_path() / path.filename();
            return !fs::exists(path) && fs::exists(beside) ? beside : path;
        });
        openRecipe(recipe);
    });
}

void Workspace::takeDataset(const Request& request, const Dataset& dataset, const Names& devices)
{
    const bool hadResult = m_outcomes.contains(m_request.analysis);
    m_opened = request;
    m_dataset = dataset;
    m_tried.reset();
    m_outcomes.clear();
    emit datasetOpened(devices, std::exchange(m_awaited, {}), hadResult);
}

bool Workspace::setRequest(Request request)
{
    m_request = std::move(request);
    if (!hasDataset())
        return false;
    m_followSoon.start();
    // A message about a request stays until that changes.
    if (m_tried == m_request)
        return false;
    m_tried.reset();
    return true;
}

bool Workspace::reopenIfNeeded()
{
    const bool needed = !servesBoth(m_dataset, m_opened, m_request);
    // A new grid or mask leaves the other choices as they are.
    if (needed)
        openRequest(m_request, sameSideInputs(m_opened, m_request) && m_request.runs.empty()
                                   ? std::nullopt
                                   : std::optional(Recipe{m_request}));
    return needed;
}

void Workspace::start(Action action)
{
    start(action, Errand::Asked);
}

void Workspace::follow()
{
    start(Action::Run, Errand::Following);
}

void Workspace::start(Action action, Errand errand)
{
    setMessage({hasDataset() ? whatIsLacking(m_request) : "Open a file first."});
    if (hasFailed() || action != Action::Run)
        emit interrupted();
    if (hasFailed() || reopenIfNeeded())
        return;
    m_errand = errand;
    m_tried = m_request;
    switch (action) {
    case Action::Run: m_session.run(m_request); break;
    case Action::Compare: m_session.compare(m_request); break;
    case Action::Sweep: m_session.sweep(m_request); break;
    }
    if (errand == Errand::Following)
        m_patience.start(patience);
}

void Workspace::stop()
{
    emit interrupted();
    m_tried = m_request;
    m_session.cancel();
}

void Workspace::holdFollowing(bool hold)
{
    m_holding = hold;
    if (!hold)
        m_followSoon.start();
}

void Workspace::followIfQuick()
{
    const auto last = m_outcomes.find(m_request.analysis);
    const bool hasResult = last != m_outcomes.end();
    if (!hasDataset() || m_holding || (!hasResult && m_request.analysis != Analysis::Field))
        return;
    if (m_session.isBusy() && m_errand == Errand::Asked)
        return;
    // A change that was taken back leaves a run that is no longer wanted.
    if (m_session.isBusy() && m_errand == Errand::Following && m_request != m_tried)
        m_session.cancel();
    const bool current = hasResult && last->second.request == m_request;
    const bool isRedrawn = hasResult && differOnlyInUnderlay(last->second.request, m_request);
    const bool isLong
        = !isRedrawn && (m_request.permutations.isGiven() || (hasResult && last->second.seconds > quickSeconds));
    if (!current && !isLong && m_request != m_tried && whatIsLacking(m_request).empty())
        follow();
    else if (!m_session.isBusy())
        emit staleChanged(hasResult && !current);
}

void Workspace::fetchDetail(const Request& request, std::function<void(const Result&)> show)
{
    if (m_session.isBusy() && m_errand != Errand::Detail)
        return;
    m_errand = Errand::Detail;
    m_session.detail(m_dataset, request, std::move(show));
}

void Workspace::setMessage(Message message)
{
    m_message = std::move(message);
    emit messageChanged();
}

void Workspace::attempt(const std::function<void()>& action)
{
    try {
        setMessage({});
        action();
    } catch (const std::exception& error) {
        setMessage({messageOf(error)});
    }
}

} // namespace halocline
