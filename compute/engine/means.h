#pragma once

#include "compute/engine/engine.h"
#include "compute/engine/moment_program.h"
#include "compute/formula/quantities.h"

namespace halocline {

/// An array over the dimensions that a prime's mean keeps. A negative halo says where its region starts.
Variable meanTable(const Node& prime, const Region& region, Values values);

/// Computes weighted means of a request's quantities in as few reads as their primes allow.
class Means {
public:
    Means(Engine& engine, Quantities& quantities, const Selection& selection);

    std::vector<Statistics> measure(const std::vector<Measure>& measures);

    /// Finds the mean of every prime under `roots`, so that they lower to plain programs.
    void resolve(const std::vector<Patch>& roots);
    void resolve(const std::vector<Measure>& measures);

    [[nodiscard]] const KnownMeans& known() const { return m_known; }

private:
    /// Measures that share a pass.
    struct Reading {
        MomentContext context;
        std::vector<const Measure*> measures;
        Moments moments;
    };

    /// One read, for the measures and for the means of the primes.
    std::vector<Statistics> read(const std::vector<Measure>& measures, const std::vector<Patch>& primes);
    Measure meanOf(const Patch& prime);
    void learnMean(const Reading& reading, const Measure& measure, const Moments::Sums& sums);
    [[nodiscard]] Values symbolValues(const Reading& reading, int symbol) const;
    [[nodiscard]] Statistics finish(const Reading& reading, const Measure& measure, Moments::Sums sums) const;
    [[nodiscard]] Values inOwnOrder(const Reading& reading, const Patch& patch, Values cells) const;

    Engine& m_engine;
    Quantities& m_quantities;
    const Graph& m_graph;
    const Selection& m_selection;
    KnownMeans m_known;
};

} // namespace halocline
