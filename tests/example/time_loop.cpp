// Halo-free profiles inside a simulation's time loop.
#include <halocline/profiler.h>

#include <cstdio>
#include <vector>

int main()
{
    constexpr std::int64_t cells = 32;
    constexpr std::int64_t halo = 2;
    constexpr std::int64_t side = cells + 2 * halo;
    std::vector<float> temperature(side * side * side, 1e9F);

    const auto axis = [](std::int64_t stride) -> halocline::AxisLayout {
        return {.size = side, .stride = stride, .halo = {halo, halo}};
    };
    halocline::Profiler profiler({{"T", temperature.data(), {axis(1), axis(side), axis(side * side)}}}, {"T", "T'T'"});

    for (std::int64_t step = 1; step <= 3; ++step) {
        for (std::int64_t k = halo; k < halo + cells; ++k)
            for (std::int64_t j = halo; j < halo + cells; ++j)
                for (std::int64_t i = halo; i < halo + cells; ++i)
                    temperature[(k * side + j) * side + i] = static_cast<float>(k - halo + (i % 2 == 0 ? step : -step));
        profiler.update();
        std::printf("top level: mean %g, variance %g\n", profiler.values(0).back(), profiler.values(1).back());
    }
}
