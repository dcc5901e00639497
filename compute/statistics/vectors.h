#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace halocline {

/// Vectors with one entry for each sample.
using Vectors = std::vector<std::vector<double>>;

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
inline std::vector<double> flattened(std::span<const std::vector<double>> vectors)
{
    std::vector<double> all;
    for (const std::vector<double>& vector : vectors)
        all.insert(all.end(), vector.begin(), vector.end());
    return all;
}

inline double dot(const std::vector<double>& a, const std::vector<double>& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// 0, 1, 2 and so on.
inline std::vector<int> firstIndices(std::size_t count)
{
    std::vector<int> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

} // namespace halocline
