#include "app/window/workspace.h"

#include "app/recipe_files.h"
#include "compute/request/open_inputs.h"
#include "compute/service/service.h"

namespace halocline {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

/// A result follows the settings if it took less than this, and gives up after `patience`.
constexpr double quickSeconds = 2;
constexpr auto patience = 5s;

/// Empty if every input is there.
fs::path firstMissing(const Recipe& recipe)
{
    std::error_code unreadable;
    for (const std::string& path : allInputPaths(recipe))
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
        emit replayed(m_replayed = {});
        if (files.size() != 1 || !namesRecipe(files[0])) {
            openRequest({.analysis = m_request.analysis, .files = files});
            m_mayReplay = files.size() == 1;
            return;
        }
        openRecipe(recipeInFile(files[0]));
        emit recipeRead(files);
    });
}

void Workspace::openReplayedAsData()
{
    openRequest({.files = std::exchange(m_replayed, {})});
    emit replayed({});
}

void Workspace::reload()
{
    m_wantsReload = false;
    if (hasDataset())
        openAs(Opening::Again, m_opened);
}

void Workspace::reloadWhenIdle()
{
    m_wantsReload = true;
    m_followSoon.start();
}

void Workspace::openAs(Opening why, const Request& request, const std::optional<Recipe>& recipe)
{
    stop();
    m_opening = why;
    m_mayReplay = m_runsOnceOpen = false;
    m_errand = Errand::Asked;
    setMessage({});
    m_session.open(request, recipe);
}

void Workspace::openRecipe(const Recipe& recipe)
{
    const fs::path missing = firstMissing(recipe);
    if (missing.empty())
        return openAs(Opening::OfRecipe, recipe.request, recipe);
    stop();
    m_awaited = recipe;
    setMessage({fmt::format("The recipe needs {}, which is not there.", missing.string()), missing});
}

void Workspace::locate(const fs::path& found)
{
    Recipe recipe = m_awaited.value();
    const fs::path missing = m_message.missingFile;
    attempt([&] {
        const auto moved = [&](const fs::path& path) {
            if (path == missing)
                return found;
            const fs::path beside = found.parent_path() / path.filename();
            return !fs::exists(path) && fs::exists(beside) ? beside : path;
        };
        for (Request* request : requestsIn(recipe))
            changePaths(*request, moved);
        openRecipe(recipe);
    });
}

/// A result whose recipe cannot be run here is data like any other.
bool Workspace::replays(const Opened& opened)
{
    std::optional<Recipe> recipe;
    try {
        recipe = m_mayReplay ? recipeCarriedBy(opened.dataset) : std::nullopt;
    } catch (const Error&) {
        return false;
    }
    if (!recipe || !firstMissing(*recipe).empty())
        return false;
    emit recipeRead(opened.request.files);
    emit replayed(m_replayed = opened.request.files);
    openRecipe(*recipe);
    return true;
}

void Workspace::takeDataset(const Opened& opened)
{
    if (replays(opened))
        return;
    const Names files = m_opening == Opening::Again ? m_opened.files : opened.request.files;
    m_opened = opened.request;
    m_opened.files = files;
    m_dataset = opened.dataset;
    m_tried.reset();
    for (auto& [analysis, outcome] : m_outcomes)
        outcome.isOutdated = true;
    if (m_opening != Opening::Again)
        m_outcomes.clear();
    emit datasetOpened(opened, m_opening);
    if (std::exchange(m_runsOnceOpen, false) && !m_session.isBusy() && !hasFailed())
        start(Action::Run);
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
    if (needed)
        openAs(Opening::Again, m_request);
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
    if (hasFailed())
        return;
    if (reopenIfNeeded()) {
        m_runsOnceOpen = errand == Errand::Asked && action == Action::Run;
        return;
    }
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
    if (!hasDataset() || m_holding)
        return;
    if (m_wantsReload && !m_session.isBusy())
        return reload();
    // Only the user knows when a model is complete.
    if (!hasResult && m_request.analysis == Analysis::Fmap)
        return;
    if (m_session.isBusy() && m_errand == Errand::Asked)
        return;
    // A change that was taken back leaves a run that is no longer wanted.
    if (m_session.isBusy() && m_errand == Errand::Following && m_request != m_tried)
        m_session.cancel();
    const bool current = hasResult && !last->second.isOutdated && last->second.request == m_request;
    const bool isRedrawn
        = hasResult && !last->second.isOutdated && differOnlyInBackground(last->second.request, m_request);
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
