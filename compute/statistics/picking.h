#pragma once

#include "compute/statistics/design.h"

#include <span>

namespace halocline {

/// The entries at the listed samples.
template <class T>
std::vector<T> picked(const std::vector<T>& entries, std::span<const int> samples)
{
    std::vector<T> result;
    result.reserve(samples.size());
    for (const int sample : samples)
        result.push_back(entries[sample]);
    return result;
}

/// Those of each vector.
inline Vectors atSamples(std::span<const std::vector<double>> vectors, std::span<const int> samples)
{
    Vectors result;
    for (const std::vector<double>& vector : vectors)
        result.push_back(picked(vector, samples));
    return result;
}

/// Vectors one after another.
inline std::vector<double> flattened(const Vectors& vectors)
{
    std::vector<double> all;
    for (const std::vector<double>& vector : vectors)
        all.insert(all.end(), vector.begin(), vector.end());
    return all;
}

} // namespace halocline
