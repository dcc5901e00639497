#pragma once

#include <functional>

namespace halocline {

/// Lets a window go on answering while a figure is exported.
struct Patience {
    std::function<void()> betweenPanels = [] { };
    /// For work that needs no widget.
    std::function<void(const std::function<void()>&)> aside = [](const std::function<void()>& work) { work(); };
};

} // namespace halocline
