#include "compute/analysis/analyses.h"
#include "compute/analysis/fourier/energy.h"
#include "compute/analysis/fourier/line_power.h"
#include "compute/engine/blocks.h"

#include <algorithm>
#include <deque>
#include <numeric>

namespace halocline {
namespace {

/// The sums of a device, in the order of PowerTask::channels.
enum Channel { PowerA, PowerB, Cospectrum, Quadrature };

/// Added up over all cells. A Parseval ratio is an integral over the mean product of the windowed values.
enum SpectrumTally { Lines, Skipped, PowerIntegral, PowerProduct, CrossIntegral, CrossProduct, TallyCount };

double parsevalRatio(double integral, double product)
{
    return integral == product ? 1 : integral / product;
}

/// The spectrum of one quantity.
class Spectrum {
public:
    Spectrum(Study& study, const Request& request, const Study::Quantity& quantity, const Names& along,
             const Names& over, const LinePower* like)
        : m_study(study)
        , m_request(request)
        , m_quantity(quantity)
        , m_along(along)
        , m_power(study, request, quantity, along, over, like)
    {
    }

    [[nodiscard]] const LinePower& power() const { return m_power; }

    void addTo(Result& result)
    {
        std::vector<Variable> variables = blankVariables();
        const BlockPlan plan{m_quantity.patch, m_power.consumed(), variables[0].shape(), variables.size(),
                             48 * m_power.channels() * m_power.bins().size()};
        const auto [arrays, tallies] = computeInBlocks(m_study.engine(), m_study.graph(), plan,
                                                       [this](const Region& block) { return densitiesOf(block); });
        for (std::size_t i = 0; i < arrays.size(); ++i)
            variables[i].source = arrays[i];

        noteCalendarSteps(m_power.axes(), result.notes);
        if (tallies[Skipped] > 0)
            result.warnings.push_back(
                reportGaps(m_request, m_quantity.heading, m_along, tallies[Skipped], tallies[Lines]));
        variables[0].parseval = parsevalRatio(tallies[PowerIntegral], tallies[PowerProduct]);
        result.notes.push_back(
            fmt::format("Parseval ratio of {}: {:.7f}.", m_quantity.heading, *variables[0].parseval));
        if (isCross()) {
            variables[1].parseval = parsevalRatio(tallies[CrossIntegral], tallies[CrossProduct]);
            result.notes.push_back(fmt::format("Parseval ratio of its cospectrum with {}: {:.7f}.", m_request.cross,
                                               *variables[1].parseval));
        }
        std::ranges::move(variables, std::back_inserter(result.variables));
    }

private:
    struct Density {
        Values values;
        double integral = 0;
        double product = 0;
    };

    [[nodiscard]] bool isCross() const { return m_power.signals().size() > 1; }
    [[nodiscard]] const Grid& grid() const { return m_study.graph()[m_quantity.patch.node].grid; }

    /// The power, and then the cospectrum, quadrature, coherence and phase.
    [[nodiscard]] std::vector<Variable> blankVariables() const
    {
        Variable like{.dims = m_study.keptAxes(m_quantity.patch, m_power.consumed()), .quantity = m_quantity.heading};
        const std::vector<Dimension>& bins = m_power.bins().axes();
        for (const Dimension& axis : like.dims)
            like.inputPlaces.push_back(findAxis(grid(), axis.key()));
        for (const FourierAxis& axis : std::span(m_power.axes()).last(bins.size()))
            like.inputPlaces.push_back(findAxis(grid(), axis.dim->key()));
        like.dims.insert(like.dims.end(), bins.begin(), bins.end());

        std::vector<Variable> variables;
        const auto add = [&](Statistic statistic, const Units& units) {
            Variable& added = variables.emplace_back(like);
            added.name = statistic == Statistic::Value ? like.quantity : nameOf(statistic);
            if (statistic != Statistic::Value && m_request.quantities.size() > 1)
                added.name += "(" + like.quantity + ")";
            added.units = units.text();
            added.statistic = statistic;
        };
        const auto unitsOf = [&](std::size_t signal) { return m_study.graph()[m_power.signals()[signal]].units; };
        add(Statistic::Value, unitsOf(0) * unitsOf(0) * m_power.bins().perWavenumber());
        if (isCross()) {
            for (const Statistic part : {Statistic::Cospectrum, Statistic::Quadrature})
                add(part, unitsOf(0) * unitsOf(1) * m_power.bins().perWavenumber());
            add(Statistic::Coherence, Units::one());
            add(Statistic::Phase, Units("rad"));
        }
        return variables;
    }

    [[nodiscard]] Density density(const RegionPower& power, const Shape& cells, Channel channel) const
    {
        const SpectralBins& bins = m_power.bins();
        const double windowEnergy = m_power.windowEnergy();
        const Index stored = std::ssize(power.sums.power) / std::ssize(cells) / m_power.channels();
        Density found;
        found.values.reserve(cells.size() * bins.size());
        for (const Index cell : cells) {
            const double* totals = &power.sums.totals[cell * PowerSums::TotalCount];
            const double scale = totals[PowerSums::Weight] > 0 ? 1 / (totals[PowerSums::Weight] * windowEnergy) : gap;
            bins.appendDensity(&power.sums.power[(cell * m_power.channels() + channel) * stored],
                               scale / m_power.points(), channel == Quadrature, found.values);
            if (!std::isnan(scale) && channel != Quadrature) {
                found.integral
                    += std::reduce(found.values.end() - bins.size(), found.values.end(), 0.0) * bins.measure();
                found.product += totals[PowerSums::EnergyA + static_cast<int>(channel)] * scale;
            }
        }
        return found;
    }

    BlockValues densitiesOf(const Region& region)
    {
        const RegionPower power = m_power.sum(region);
        const Shape cells = combinedOffsets(power.domain.cellWalks(grid(), region));
        BlockValues block{.sums = Values(TallyCount)};
        block.sums[Lines] = power.lines[0];
        for (const Index cell : cells)
            block.sums[Skipped] += power.sums.totals[cell * PowerSums::TotalCount + PowerSums::Skipped];
        Density own = density(power, cells, PowerA);
        block.sums[PowerIntegral] = own.integral;
        block.sums[PowerProduct] = own.product;
        block.arrays.push_back(std::move(own.values));
        if (isCross())
            addCrossSpectra(power, cells, block);
        return block;
    }

    void addCrossSpectra(const RegionPower& power, const Shape& cells, BlockValues& block) const
    {
        const Values other = density(power, cells, PowerB).values;
        Density inPhase = density(power, cells, Cospectrum);
        Values quadrature = density(power, cells, Quadrature).values;
        Values coherence(other.size());
        Values phase(other.size());
        for (std::size_t i = 0; i < other.size(); ++i) {
            const double shared = inPhase.values[i] * inPhase.values[i] + quadrature[i] * quadrature[i];
            coherence[i] = std::min(shared / (block.arrays[0][i] * other[i]), 1.0);
            phase[i] = std::atan2(quadrature[i], inPhase.values[i]);
        }
        block.sums[CrossIntegral] = inPhase.integral;
        block.sums[CrossProduct] = inPhase.product;
        for (Values* values : {&inPhase.values, &quadrature, &coherence, &phase})
            block.arrays.push_back(std::move(*values));
    }

    Study& m_study;
    const Request& m_request;
    const Study::Quantity& m_quantity;
    const Names& m_along;
    LinePower m_power;
};

/// The first variable of each quantity's spectra is at `places` in the result.
void addEnergy(Study& study, const Request& request, const std::vector<Study::Quantity>& quantities,
               const LinePower& first, const Shape& places, Result& result)
{
    const Names along = transformedAxes(study.formulas().grid().dataset(), request);
    const Names over = averagedAxes(study.formulas().grid().dataset(), request);
    std::vector<std::vector<Variable>> spectra;
    for (const Study::Quantity& quantity : quantities) {
        const std::vector<Region> regions = regionsAround(study, quantity.patch, quantities[0].patch, first.consumed());
        spectra.push_back(regions.size() == 1 ? std::vector{result.variables[places[spectra.size()]]}
                                              : std::vector<Variable>());
        for (std::size_t i = 0; regions.size() > 1 && i < regions.size(); ++i) {
            const Study::Quantity side{quantity.heading, {quantity.patch.node, regions[i]}};
            Result part;
            Spectrum(study, request, side, along, over, &first).addTo(part);
            spectra.back().push_back(part.variables[0]);
            addOnce(result.notes,
                    fmt::format("In the energy, the spectra of {} on either side of each point of {} are averaged.",
                                quantity.heading, quantities[0].heading));
        }
    }
    result.variables.push_back(energyOf(spectra));
}

/// One-sided power densities, and cross-spectra if the request asks, each with its Parseval ratio.
Result spectrum(const Dataset& dataset, const Request& request, Engine& engine)
{
    const Names along = transformedAxes(dataset, request);
    const Names over = averagedAxes(dataset, request);
    Study study(dataset, request, engine);
    std::vector<Study::Quantity> quantities = study.quantities();
    const Names trimming = request.energy ? trimToOneSize(study.graph(), quantities, along) : Names();
    std::deque<Spectrum> spectra;
    std::vector<Patch> roots;
    for (const Study::Quantity& quantity : quantities) {
        const LinePower* like = request.energy && !spectra.empty() ? &spectra[0].power() : nullptr;
        const LinePower& power = spectra.emplace_back(study, request, quantity, along, over, like).power();
        std::vector<Region> regions = like ? regionsAround(study, quantity.patch, quantities[0].patch, like->consumed())
                                           : std::vector<Region>();
        regions.push_back(quantity.patch.region);
        for (const NodeId signal : power.signals())
            for (const Region& region : regions)
                roots.push_back({signal, region});
    }
    study.means().resolve(roots);

    Result result = study.result(quantities);
    result.report.method = fmt::format("{}spectrum along {}{}{}{}", request.radial ? "radial " : "", join(along),
                                       request.cross.empty() ? "" : ", crossed with " + request.cross,
                                       over.empty() ? "" : ", mean over ", join(over));
    std::ranges::copy(spectra[0].power().windowNotes(), std::back_inserter(result.notes));
    std::ranges::copy(trimming, std::back_inserter(result.notes));
    Shape places;
    for (Spectrum& each : spectra) {
        places.push_back(std::ssize(result.variables));
        each.addTo(result);
    }
    if (request.energy)
        addEnergy(study, request, quantities, spectra[0].power(), places, result);
    for (const char* name : {"ke", "tke"})
        if (contains(request.quantities, name))
            result.warnings.push_back(
                fmt::format("This is the spectrum of the scalar {}, and so of fourth powers of the velocity. For "
                            "the energy at each wavenumber, name u, v and w, and give --energy.",
                            name));
    return result;
}

} // namespace

AnalysisEntry describeSpectrum()
{
    return {Analysis::Spectrum, "spectrum", spectrum, "Power densities and cross-spectra along any axes",
            "halocline spectrum les.jld2 -v w --along x --at z=-8,-30 --slope=-5/3 -o w.pdf\n"
            "halocline spectrum les.jld2 -v w --along x,y --radial --cross T\n"
            "halocline spectrum mooring.nc -v u --along time --segment 256 --detrend linear"};
}

} // namespace halocline
