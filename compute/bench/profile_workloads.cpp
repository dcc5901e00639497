#include "compute/bench/profile_workloads.h"

#include "compute/bench/random_field.h"

#include <numeric>

namespace halocline {
namespace {

using Plane = std::vector<double>;

double mean(const Plane& values)
{
    return static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L)
                               / static_cast<long double>(values.size()));
}

double covariance(const Plane& a, const Plane& b)
{
    Plane products(a.size());
    std::ranges::transform(a, b, products.begin(), [meanA = mean(a), meanB = mean(b)](double x, double y) {
        return (x - meanA) * (y - meanB);
    });
    return mean(products);
}

double errorAt(const Variable& profile, double expected)
{
    return std::abs(profile.values()[checkedLevel] - expected) / std::max(std::abs(expected), 1.0);
}

Trial staggeredTrial(Index side, const std::string& quantity)
{
    return {.dataset = {.variables = {randomCube<float>("u", side, Role::X), randomCube<float>("v", side, Role::Y),
                                      randomCube<float>("w", side, Role::Z)}},
            .request = {.quantities = {quantity}},
            .floorBytes = 3 * 4 * std::pow(side, 3)};
}

/// The mean square of (a − a one step back) − (b − b one step back), where a step back is given as a plane.
double curlSquared(const Plane& a, const Plane& aBack, const Plane& b, const Plane& bBack)
{
    Plane squares(a.size());
    for (std::size_t i = 0; i < a.size(); ++i)
        squares[i] = std::pow(a[i] - aBack[i] - (b[i] - bBack[i]), 2);
    return mean(squares);
}

Plane rolled(const Plane& plane, Index side, Index dx, Index dy)
{
    Plane result(plane.size());
    for (Index j = 0; j < side; ++j)
        for (Index i = 0; i < side; ++i)
            result[j * side + i] = plane[(j + side - dy) % side * side + (i + side - dx) % side];
    return result;
}

} // namespace

Trial meanProfile(Index shrink)
{
    const Index side = 512 / shrink;
    const Variable field = randomCube<float>("T", side);
    return {
        .dataset = {.variables = {field}}, .floorBytes = 4 * std::pow(side, 3), .error = [field](const Result& result) {
            return errorAt(result.variables[0], mean(levelOf(field, checkedLevel)));
        }};
}

Trial seventeenProfiles(Index shrink)
{
    const Index side = 256 / shrink;
    Trial trial{.floorBytes = 7 * 8 * std::pow(side, 3)};
    for (const char* name : {"u", "v", "w", "T", "S", "b", "p"}) {
        trial.dataset.variables.push_back(randomCube<double>(name, side));
        trial.request.quantities.emplace_back(name);
    }
    for (const std::string_view pair : {"uu", "vv", "ww", "uv", "vu", "uw", "wu", "vw", "wv", "wT"})
        trial.request.quantities.push_back(fmt::format("{}'{}'", pair[0], pair[1]));
    trial.error = [dataset = trial.dataset](const Result& result) {
        double worst = 0;
        for (const Variable& profile : result.variables) {
            const auto level = [&](std::size_t letter) {
                return levelOf(*dataset.find(profile.name.substr(letter, 1)), checkedLevel);
            };
            const double error
                = errorAt(profile, profile.name.size() == 1 ? mean(level(0)) : covariance(level(0), level(2)));
            worst = error <= worst ? worst : error;
        }
        return worst;
    };
    return trial;
}

Trial tkeProfile(Index shrink)
{
    Trial trial = staggeredTrial(512 / shrink, "tke");
    trial.error = [fields = trial.dataset.variables](const Result& result) {
        const auto variance = [&](std::size_t field, Index level) {
            return covariance(levelOf(fields[field], level), levelOf(fields[field], level));
        };
        const Index k = checkedLevel;
        return errorAt(result.variables[0],
                       (variance(0, k) + variance(1, k) + (variance(2, k) + variance(2, k + 1)) / 2) / 2);
    };
    return trial;
}

Trial vorticityProfile(Index shrink)
{
    const Index side = 512 / shrink;
    Trial trial = staggeredTrial(side, "vorticity_squared");
    // A spacing of 1 would let the program drop its divisions.
    constexpr double spacing = 0.75;
    for (Variable& field : trial.dataset.variables)
        for (Dimension& dim : field.dims)
            dim.spacing = spacing;
    trial.error = [side, fields = trial.dataset.variables](const Result& result) {
        const auto level = [&](std::size_t field, Index k) { return levelOf(fields[field], k); };
        const Plane u = level(0, checkedLevel);
        const Plane v = level(1, checkedLevel);
        double expected = curlSquared(v, rolled(v, side, 1, 0), u, rolled(u, side, 0, 1));
        for (const Index face : {checkedLevel, checkedLevel + 1}) {
            const Plane w = level(2, face);
            expected += curlSquared(w, rolled(w, side, 0, 1), level(1, face), level(1, face - 1)) / 2;
            expected += curlSquared(w, rolled(w, side, 1, 0), level(0, face), level(0, face - 1)) / 2;
        }
        return errorAt(result.variables[0], expected / (spacing * spacing));
    };
    return trial;
}

} // namespace halocline
