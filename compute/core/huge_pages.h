#pragma once

#include <cstdint>
#include <vector>

#include <sys/mman.h>

namespace halocline {

/// Asks for huge pages under memory that is still untouched. They are quicker to get, and to walk with a long stride.
inline void preferHugePages(void* block, std::size_t bytes)
{
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(block) % hugePage;
    if (bytes >= skipped + hugePage)
        madvise(static_cast<char*>(block) + skipped, (bytes - skipped) / hugePage * hugePage, MADV_HUGEPAGE);
}

/// For a vector that can be as large as a field.
template <class T>
std::vector<T> largeVector(std::size_t size, T value = {})
{
    std::vector<T> values;
    values.reserve(size);
    preferHugePages(values.data(), size * sizeof(T));
    values.resize(size, value);
    return values;
}

} // namespace halocline
