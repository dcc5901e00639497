#include "app/window/workspace.h"
#include "compute/core/files.h"
#include "compute/service/outputs.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

/// The window's state, with no widget and no display.
class WorkspaceAlone : public QObject {
    Q_OBJECT

    int m_argumentCount = 0;
    QCoreApplication m_application{m_argumentCount, nullptr};
    Scratch m_scratch;

    static bool settles(const Workspace& workspace)
    {
        return QTest::qWaitFor([&] { return workspace.isSettled(); }, 60000);
    }

private slots:
    void followsAQuickResultAndKeepsAMessageUntilTheRequestChanges()
    {
        Workspace workspace(testGpus);
        Names shown;
        connect(&workspace.session(), &Session::finished,
                [&](const Request& request) { shown.push_back(request.quantities[0]); });
        const auto ask = [&](const std::string& quantity) {
            return workspace.setRequest({.quantities = {quantity}, .device = "cpu"});
        };
        workspace.start(Workspace::Action::Run);
        QCOMPARE(workspace.message().text, "Open a file first.");
        workspace.open({});
        QVERIFY(settles(workspace) && workspace.hasDataset() && !workspace.hasFailed());

        ask("T");
        QVERIFY(settles(workspace));
        ask("u");
        ask("w");
        QVERIFY(settles(workspace));
        QCOMPARE(shown, (Names{"T", "w"}));

        ask("nothing");
        QVERIFY(settles(workspace) && workspace.hasFailed());
        QVERIFY(!ask("nothing"));
        QVERIFY(ask("T"));
    }

    void waitsForTheMissingFileOfARecipe()
    {
        Workspace workspace(testGpus);
        std::optional<Recipe> opened;
        connect(&workspace, &Workspace::datasetOpened, [&](const Opened& all) { opened = all.recipe; });
        workspace.open(
            {m_scratch.write("r.json", recipeText({{.files = {m_scratch / "gone.nc"}, .memory = "64M"}}, {}))});
        QCOMPARE(workspace.message().missingFile.filename().string(), "gone.nc");
        writeDemo(m_scratch / "moved.nc");
        workspace.locate(m_scratch / "moved.nc");
        QVERIFY(settles(workspace) && opened && !workspace.hasFailed());
        QCOMPARE(workspace.blankRequest(Analysis::Fft).files, Names{m_scratch / "moved.nc"});
        QCOMPARE(workspace.blankRequest(Analysis::Fft).memory.text(), "64M");
    }
};

HALOCLINE_SUITE(WorkspaceAlone)
#include "tst_workspace.moc"
