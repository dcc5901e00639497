#include "compute/demo/demo.h"

#include "compute/core/random.h"
#include "compute/cpu/fourier/bundle_fft.h"
#include "compute/cpu/fourier/bundle_ops.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

constexpr Index side = 128;
constexpr Index levels = 32;
constexpr Index times = 4;
constexpr Index members = 30;
constexpr Index halo = 3;
constexpr Index storedSide = side + 2 * halo;
constexpr double spacing = 2;
constexpr double depth = 64;
constexpr double hour = 3600;
constexpr double pi = std::numbers::pi;

using Plane = std::vector<double>;

double faceHeight(Index k)
{
    const double fromTop = 1 - static_cast<double>(k) / levels;
    return 0 - depth * fromTop * (0.45 + 0.55 * fromTop);
}

double layerDepth(double time)
{
    return 20 * std::sqrt(time / hour);
}

/// 1 in the mixed layer, and small beneath it.
double stirring(double z, double time)
{
    return 0.54 + 0.46 * std::tanh((z + layerDepth(time)) / 6);
}

Dimension axis(Role role, Location location, Index size, const std::function<double(Index)>& node)
{
    const bool spatial = role <= Role::Z;
    const Index margin = spatial ? halo : 0;
    constexpr auto reason = "set by the demo";
    Dimension dim{.name = role == Role::Other ? "member" : nameOf(role),
                  .role = role,
                  .location = location,
                  .size = size + 2 * margin,
                  .first = -margin,
                  .halo = {margin, margin},
                  .units = spatial              ? "m"
                           : role == Role::Time ? "s"
                                                : "",
                  .why = {reason}};
    if (spatial) {
        dim.topology = role == Role::Z ? Topology::Bounded : Topology::Periodic;
        dim.why = {reason, reason, reason, reason};
    }
    for (Index i = -margin; i < size + margin; ++i)
        dim.nodes.push_back(node(i));
    return dim;
}

/// Indexed by role, then by location.
std::array<std::array<Dimension, 2>, 3> spatialAxes()
{
    std::array<std::array<Dimension, 2>, 3> axes;
    for (const Role role : {Role::X, Role::Y, Role::Z}) {
        const auto face
            = [role](Index i) { return role == Role::Z ? faceHeight(i) : spacing * static_cast<double>(i); };
        auto& [centres, faces] = axes[static_cast<std::size_t>(role)];
        centres = axis(role, Location::Centre, role == Role::Z ? levels : side,
                       [&](Index i) { return (face(i) + face(i + 1)) / 2; });
        faces = axis(role, Location::Face, role == Role::Z ? levels + 1 : side, face);
        shareEdges(centres, faces);
    }
    return axes;
}

/// Planes of zero mean and unit variance, with exact amplitudes and random phases that drift with height and time.
class Turbulence {
public:
    explicit Turbulence(std::uint64_t stream)
    {
        Random random(2024, stream);
        for (Index row = 0; row < side; ++row) {
            for (Index column = 0; column <= side / 2; ++column) {
                const double k
                    = std::hypot(static_cast<double>(column), static_cast<double>(std::min(row, side - row)));
                // E(k) ∝ k^(-5/3) is spread over a ring of length ∝ k. The largest eddies are damped.
                const double amplitude = k == 0 ? 0 : std::pow(k, -4.0 / 3) * std::min(1.0, k * k / 9);
                m_modes.push_back({amplitude, 2 * pi * random.uniform(), 0.02 * k * random.normal(),
                                   0.5 * random.normal() * std::sqrt(k) / hour});
            }
        }
    }

    [[nodiscard]] Plane plane(double z, double time) const
    {
        std::vector<std::complex<double>> modes;
        modes.reserve(m_modes.size());
        for (const Mode& mode : m_modes)
            modes.emplace_back(std::polar(static_cast<float>(mode.amplitude),
                                          static_cast<float>(mode.phase + mode.tilt * z + mode.drift * time)));
        // The first and last columns must be their own mirror images for the plane to be real.
        for (const Index column : {Index{0}, side / 2})
            for (Index row = 1; row < side / 2; ++row)
                modes[(side - row) * (side / 2 + 1) + column] = std::conj(modes[row * (side / 2 + 1) + column]);
        Plane values = synthesised(modes);
        const double scale
            = 1 / std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / (side * side));
        for (double& value : values)
            value *= scale;
        return values;
    }

private:
    struct Mode {
        double amplitude, phase, tilt, drift;
    };

    /// The real plane that has this half of a spectrum.
    [[nodiscard]] Plane synthesised(const std::vector<std::complex<double>>& half) const
    {
        constexpr Index kept = side / 2 + 1;
        std::vector<std::complex<double>> plane(side * side);
        for (Index row = 0; row < side; ++row)
            for (Index column = 0; column < kept; ++column)
                plane[row * side + column]
                    = std::conj(half[row * kept + column]) * (column % (side / 2) == 0 ? 1. : 2.);
        plane = transformedAndTransposed(transformedAndTransposed(plane));
        Plane values(plane.size());
        std::ranges::transform(plane, values.begin(), [](const auto& value) { return value.real(); });
        return values;
    }

    [[nodiscard]] std::vector<std::complex<double>>
    transformedAndTransposed(const std::vector<std::complex<double>>& plane) const
    {
        constexpr Index lanes = laneCount<double>;
        std::vector<std::complex<double>> out(plane.size());
        std::vector<Bundle<double>> columns(m_fft.room());
        for (Index first = 0; first < side; first += lanes) {
            for (Index row = 0; row < side; ++row)
                m_ops.unzip(&plane[row * side + first], lanes, false, &columns[row], 1);
            m_fft.run(columns.data());
            m_ops.spread(columns.data(), m_fft.places(), lanes, &out[first * side], side);
        }
        return out;
    }

    std::vector<Mode> m_modes;
    BundleFft<double> m_fft{side};
    BundleOps<double> m_ops = BundleOps<double>::best();
};

/// Stores mean + scale · plane with periodic halos. Halos above and below stay zero, as a model leaves them.
void store(std::vector<float>& field, Index layer, const Plane& plane, double mean, double scale)
{
    float* out = &field[layer * storedSide * storedSide];
    for (Index j = side - halo; j < 2 * side + halo; ++j)
        for (Index i = side - halo; i < 2 * side + halo; ++i)
            *out++ = static_cast<float>(mean + scale * plane[j % side * side + i % side]);
}

struct Flow {
    std::vector<float> u, v, w, temperature, buoyancy;
    std::array<Turbulence, 4> eddies{Turbulence(1), Turbulence(2), Turbulence(3), Turbulence(4)};

    void fillSnapshot(Index record)
    {
        const double time = hour * static_cast<double>(record + 1);
        Plane below;
        for (Index k = 0; k < levels; ++k) {
            const double z = (faceHeight(k) + faceHeight(k + 1)) / 2;
            const double stirred = stirring(z, time);
            const Index layer = record * (levels + 2 * halo) + halo + k;
            store(u, layer, eddies[0].plane(z, time), 0.05 * std::exp(z / layerDepth(time)), 0.012 * stirred);
            store(v, layer, eddies[1].plane(z, time), 0.02 * std::exp(z / 12) * std::sin(z / 12), 0.010 * stirred);
            Plane warmth = eddies[2].plane(z, time);
            for (double& value : warmth)
                value *= 0.012 * stirred;
            const double mean = 20 - 0.01 * (layerDepth(time) + 2 * std::log1p(std::exp(-(z + layerDepth(time)) / 2)));
            store(temperature, layer, warmth, mean, 1);
            constexpr double buoyancyPerKelvin = 9.81 * 2e-4;
            store(buoyancy, layer, warmth, buoyancyPerKelvin * (mean - 20), buoyancyPerKelvin);
            if (k > 0)
                store(w, layer + record, updraughts(faceHeight(k), time, below, warmth), 0, 1);
            below = std::move(warmth);
        }
    }

    /// Turbulence, plus as much of the temperature at the face as makes the flux exact.
    [[nodiscard]] Plane updraughts(double z, double time, const Plane& below, const Plane& above) const
    {
        Plane atFace(below.size());
        std::ranges::transform(below, above, atFace.begin(), [](double a, double b) { return (a + b) / 2; });
        Plane velocity = eddies[3].plane(z, time);
        const double scale = 0.008 * stirring(z, time) * std::tanh(-z / 4) * std::tanh((z + depth) / 4);
        const auto meanWith = [&](const Plane& other) {
            return std::inner_product(atFace.begin(), atFace.end(), other.begin(), 0.0) / (side * side);
        };
        const double share = (demoHeatFlux(z, time) - scale * meanWith(velocity)) / meanWith(atFace);
        std::ranges::transform(velocity, atFace, velocity.begin(),
                               [&](double own, double warm) { return scale * own + share * warm; });
        return velocity;
    }
};

std::vector<float> ensemble()
{
    std::vector<float> field(members * storedSide * storedSide);
    tbb::parallel_for(Index{0}, members, [&](Index member) {
        Plane plane = Turbulence(100 + member).plane(0, 0);
        for (Index point = 0; point < side * side; ++point) {
            const auto [row, column] = std::div(point, side);
            const double distance = std::hypot(spacing * (static_cast<double>(column) + 0.5) - demoEffectX,
                                               spacing * (static_cast<double>(row) + 0.5) - demoEffectY);
            plane[point] += 2.2 * static_cast<double>(member % 3 - 1) * std::exp(-std::pow(distance / 24, 2));
        }
        store(field, member, plane, 20, 0.02);
    });
    return field;
}

Variable field(std::string name, std::string description, std::string units, std::vector<Dimension> dims,
               std::vector<float> values)
{
    Shape shape(dims.size());
    std::ranges::transform(dims, shape.begin(), &Dimension::size);
    Variable variable = makeVariable(std::move(name), memorySource(std::move(values), shape));
    variable.description = std::move(description) + " (synthetic)";
    variable.units = std::move(units);
    variable.dims = std::move(dims);
    return variable;
}

} // namespace

double demoHeatFlux(double z, double time)
{
    const double s = -z / layerDepth(time);
    return 4.5e-5 * std::tanh(-z / 2) * (1 - s) * std::exp(-std::pow(s, 6) / 4) * std::tanh((z + depth) / 2);
}

Dataset makeDemo()
{
    Flow flow;
    for (auto* values : {&flow.u, &flow.v, &flow.w, &flow.temperature, &flow.buoyancy})
        values->resize(times * (levels + 2 * halo + (values == &flow.w ? 1 : 0)) * storedSide * storedSide);
    tbb::parallel_for(Index{0}, times, [&](Index record) { flow.fillSnapshot(record); });

    const auto [x, y, z] = spatialAxes();
    const Dimension time
        = axis(Role::Time, Location::Centre, times, [](Index i) { return hour * static_cast<double>(i + 1); });
    const Dimension member
        = axis(Role::Other, Location::Centre, members, [](Index i) { return static_cast<double>(i); });
    std::vector<float> groups(members);
    std::ranges::transform(member.nodes, groups.begin(), [](double i) { return static_cast<float>(std::fmod(i, 3)); });

    Dataset demo{.name = "Synthetic demo",
                 .format = "generated",
                 .notes = {"Synthetic data, made in code from a fixed seed. It is not the output of a model."}};
    demo.variables = {field("T", "Temperature", "°C", {time, z[0], y[0], x[0]}, std::move(flow.temperature)),
                      field("u", "Velocity along x", "m/s", {time, z[0], y[0], x[1]}, std::move(flow.u)),
                      field("v", "Velocity along y", "m/s", {time, z[0], y[1], x[0]}, std::move(flow.v)),
                      field("w", "Vertical velocity", "m/s", {time, z[1], y[0], x[0]}, std::move(flow.w)),
                      field("b", "Buoyancy", "m/s2", {time, z[0], y[0], x[0]}, std::move(flow.buoyancy)),
                      field("sst", "Surface temperature of an ensemble", "°C", {member, y[0], x[0]}, ensemble()),
                      field("group", "Group of each ensemble member", "", {member}, std::move(groups))};
    demo.variables.back().auxiliary = true;
    return demo;
}

} // namespace halocline
