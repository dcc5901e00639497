// A program of its own, because it replaces the allocator.
#include <halocline/profiler.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

std::atomic<long> allocations;

long allocationsInSteps(int steps, int threads, const char* over)
{
    constexpr std::int64_t side = 70;
    const std::vector<double> field(side * side * side, 1);
    const auto axis = [](std::int64_t stride) -> halocline::AxisLayout { return {side, stride, {3, 3}, true}; };
    const halocline::FieldView view{"u", field.data(), {axis(1), axis(side), axis(side * side)}};
    const long atFirst = allocations;
    halocline::Profiler profiler({view}, {"u", "abs(u')", "ddx(u)^2"}, {.over = over, .threads = threads});
    const long before = allocations;
    for (int step = 0; step < steps; ++step)
        profiler.update();
    // Planning allocates, which shows that the count sees the library.
    return before > atFirst ? allocations - before : steps;
}

} // namespace

void* operator new(std::size_t size)
{
    ++allocations;
    void* block = std::malloc(size);
    return block ? block : throw std::bad_alloc();
}

void operator delete(void* block) noexcept
{
    std::free(block);
}

void operator delete(void* block, std::size_t) noexcept
{
    std::free(block);
}

int main()
{
    const long count
        = allocationsInSteps(20, 1, "x,y") + allocationsInSteps(20, 0, "x,y") + allocationsInSteps(20, 0, "z");
    std::printf("%ld allocations in 60 steps\n", count);
    return count == 0 ? 0 : 1;
}
