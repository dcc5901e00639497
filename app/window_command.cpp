#include "app/application.h"
#include "app/commands.h"
#include "app/main_window.h"

#include <clocale>
#include <iostream>

namespace halocline {

std::unique_ptr<QApplication> makeApplication(Display display)
{
    static int count = 1;
    static std::string name = "halocline";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    if (display == Display::None)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    auto application = std::make_unique<QApplication>(count, arguments.data());
    // Qt adopts the user's locale, in which C libraries may write decimal commas.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setStyle("Fusion");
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
        analysisCommand({{.quantities = {"T", "w'T'", "tke"}}, {}}, {figure}, false);
        std::cout << "There is no display, so the demo's profiles were drawn in " << figure << '\n';
        return 0;
    }
    const auto application = makeApplication(Display::Screen);
    MainWindow window;
    window.show();
    window.open(files);
    return QApplication::exec();
}

} // namespace halocline
