#include "app/application.h"
#include "app/cli/commands.h"
#include "app/window/main_window.h"
#include "compute/core/prefix.h"
#include "embedded/halocline.h"
#include "widgets/plot/theme.h"

#include <QPainter>
#include <QSvgRenderer>
#include <clocale>
#include <iostream>
#include <langinfo.h>

namespace halocline {

namespace {

/// The libraries that an installed program brings along would look for their data where they were built.
void useInstalledData()
{
    const std::filesystem::path fonts = programPrefix() / "share/halocline/fonts.conf";
    if (!std::filesystem::exists(fonts))
        return;
    setenv("FONTCONFIG_FILE", fonts.c_str(), 0);
    setenv("XKB_CONFIG_ROOT", "/usr/share/X11/xkb", 0);
    setenv("QT_PLUGIN_PATH", (programPrefix() / "lib/halocline/qt6/plugins").c_str(), 1);
}

/// Qt makes this change itself under another locale, but with a warning.
void useUtf8()
{
    if (std::setlocale(LC_CTYPE, "") == nullptr || std::string_view(nl_langinfo(CODESET)) != "UTF-8")
        setenv("LC_ALL", "C.UTF-8", 1);
}

} // namespace

std::unique_ptr<QApplication> makeApplication(Display display)
{
    useInstalledData();
    static int count = 1;
    static std::string name = "halocline";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    if (display == Display::None)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    useUtf8();
    auto application = std::make_unique<QApplication>(count, arguments.data());
    // Qt adopts the user's locale, in which C libraries may write decimal commas.
    std::setlocale(LC_NUMERIC, "C");
    applyStyle();
    return application;
}

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

int windowCommand(const Names& files)
{
    if (!hasDisplay()) {
        if (!files.empty())
            throw Error("There is no display for the window. Try 'halocline info {0}' or 'halocline profile {0} -o "
                        "profile.png'.",
                        files[0]);
        const std::string figure = std::filesystem::absolute("halocline-demo.png").string();
        analysisCommand({{.quantities = {"T", "w'T'", "tke"}}, {}}, {.paths = {figure}}, false);
        std::cout << "There is no display, so the demo's profiles were drawn in " << figure << '\n';
        return 0;
    }
    const auto application = makeApplication(Display::Screen);
    QPixmap icon(64, 64);
    icon.fill(Qt::transparent);
    QSvgRenderer(QByteArray(embedded::halocline)).render(std::make_unique<QPainter>(&icon).get());
    QApplication::setWindowIcon(icon);
    MainWindow window;
    window.show();
    window.open(files);
    return QApplication::exec();
}

} // namespace halocline
