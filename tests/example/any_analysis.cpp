// A spectrum of the caller's memory, through the general call.
#include <halocline/analyser.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>

int main()
{
    constexpr std::int64_t side = 32;
    std::vector<double> wave(side * side);
    for (std::int64_t i = 0; i < side * side; ++i)
        wave[i] = std::sin(2 * std::numbers::pi * 4 * static_cast<double>(i % side) / side);

    halocline::AnalysisCall call{.analysis = "spectrum", .options = {{"along", {"x"}}, {"periodic", {"x"}}}};
    call.data.arrays = {{.name = "w", .shape = {side, side}, .data = wave.data()}};
    halocline::Analyser analyser;
    const std::vector<double> density = analyser.run(call).at("w").values();
    const auto peak = std::ranges::max_element(density);
    std::printf("peak in bin %td: variance %g\n", peak - density.begin(), *peak / side);

    try {
        call.options["along"] = {"q"};
        analyser.run(call);
    } catch (const halocline::CallError& error) {
        std::printf("refused: %s\n", error.what());
    }
}
