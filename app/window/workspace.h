#pragma once

#include "app/window/session.h"
#include "compute/service/recipe.h"

#include <QTimer>

namespace halocline {

/// What the window holds, and when it computes: the open dataset, the request of the controls, what each analysis last
/// ran, and the message. It has no widgets.
class Workspace : public QObject {
    Q_OBJECT

public:
    enum class Action { Run, Compare, Sweep };

    /// Why files were opened: because the user named them, for a recipe, or once more for the same work.
    enum class Opening { Files, OfRecipe, Again };

    struct Message {
        std::string text; ///< Empty if all is well.
        std::filesystem::path missingFile; ///< Of a recipe that waits for `locate`.
    };

    explicit Workspace(DevicePool::GpuFinder gpus);

    [[nodiscard]] const Session& session() const { return m_session; }
    [[nodiscard]] bool hasDataset() const { return !m_dataset.variables.empty(); }
    [[nodiscard]] const Dataset& dataset() const { return m_dataset; }

    /// What opened the dataset, with the files that the user named.
    [[nodiscard]] const Request& opened() const { return m_opened; }

    /// The open files, and those options of `opened()` that the panels have no control for.
    [[nodiscard]] Request blankRequest(Analysis analysis) const;

    [[nodiscard]] const Message& message() const { return m_message; }
    [[nodiscard]] bool hasFailed() const { return !m_message.text.empty(); }

    /// Whether nothing runs, or is about to.
    [[nodiscard]] bool isSettled() const { return !m_session.isBusy() && !m_followSoon.isActive(); }

    /// Data files, or one recipe or a file that carries one. With none, the demo.
    void open(const Names& files);
    void openRequest(const Request& request) { openAs(Opening::Files, request); }

    /// The result whose recipe is open, as any other dataset.
    void openReplayedAsData();

    /// Reads the same files afresh.
    void reload();

    /// Likewise, but it stops no work that the user asked for.
    void reloadWhenIdle();

    /// Says where the missing file is. Others of its folder are looked for beside it.
    void locate(const std::filesystem::path& found);

    /// Takes what the controls ask for. A quick result soon follows it. Returns false if it has been tried already.
    bool setRequest(Request request);

    /// Opens the files again if the request's analysis reads them in another way. Returns whether it does.
    bool reopenIfNeeded();

    void start(Action action);

    /// Like a run, but it gives up if it takes long.
    void follow();
    void stop();

    /// While times are played, each is started in turn, and nothing follows by itself.
    void holdFollowing(bool hold);

    /// Unless something else is running.
    void fetchDetail(const Request& request, std::function<void(const Result&)> show);

    void setMessage(Message message);

    /// Clears the message, and sets it to what `action` throws.
    void attempt(const std::function<void()>& action);

signals:
    void datasetOpened(const Opened& opened, Opening why);

    /// The NetCDF file in whose place its recipe was opened, or none.
    void replayed(const Names& files);
    void recipeRead(const Names& files);
    void messageChanged();

    /// Whether the result that is shown is of other settings than the request.
    void staleChanged(bool stale);

    /// A run failed, was refused or was stopped, so none should follow it.
    void interrupted();

private:
    /// Why the session is busy.
    enum class Errand { Asked, Following, Detail };

    struct Outcome {
        Request request;
        double seconds = 0;
        bool isOutdated = false; ///< The files have been read again since.
    };

    void openRecipe(const Recipe& recipe);
    void openAs(Opening why, const Request& request, const std::optional<Recipe>& recipe = {});
    bool replays(const Opened& opened);
    void takeDataset(const Opened& opened);
    void start(Action action, Errand errand);
    void followIfQuick();

    Session m_session;
    Request m_opened;
    Dataset m_dataset;
    std::optional<Recipe> m_awaited; ///< To open once its files are found.
    Opening m_opening = Opening::Files;
    Names m_replayed;
    bool m_mayReplay = false;
    bool m_wantsReload = false;
    bool m_runsOnceOpen = false;
    Request m_request;
    std::optional<Request> m_tried; ///< Is not started again unless the user asks.
    std::map<Analysis, Outcome> m_outcomes;
    Message m_message;
    Errand m_errand = Errand::Asked;
    bool m_holding = false;
    QTimer m_followSoon;
    QTimer m_patience;
};

} // namespace halocline
