#pragma once

#include "compute/engine/means.h"
#include "compute/engine/pass.h"
#include "compute/field/result.h"
#include "compute/request/request.h"

namespace halocline {

/// The part of a request that every analysis interprets alike: its quantities, selection, masks and notes.
class Study {
public:
    Study(const Dataset& dataset, const Request& request, Engine& engine);

    struct Quantity {
        std::string heading;
        Patch patch;
    };

    /// The request's quantities, or the file's only field.
    std::vector<Quantity> quantities();
    Quantity quantity(const std::string& text);

    /// Where both --mask and --where hold, or noNode if neither is given.
    NodeId keep(NodeId node);

    /// The node with gaps wherever `keep` fails.
    NodeId kept(NodeId node);

    /// The axes of a patch that are neither dropped by the selection nor among `consumed`.
    [[nodiscard]] std::vector<Dimension> keptAxes(const Patch& patch, const Names& consumed) const;

    /// An empty result, with notes on the choices made so far.
    [[nodiscard]] Result result(const std::vector<Quantity>& quantities) const;

    /// A pass over a patch, or a part of it, once the means of its primes are known.
    Pass pass(const Patch& patch, const Names& reduced, const Names& whole = {});

    [[nodiscard]] Engine& engine() const { return m_engine; }
    Quantities& formulas() { return m_formulas; }
    Graph& graph() { return m_formulas.graph(); }
    Means& means() { return m_means; }
    [[nodiscard]] const Selection& selection() const { return m_selection; }

private:
    Quantity companion(const std::string& text);
    void requireDistinctPoints(const Node& node) const;
    void describePlace(const Quantity& quantity, std::map<std::string, Names>& quantitiesAt, Result& result) const;
    void describePrimes(const Quantity& quantity, Result& result) const;
    void warnOfSelectedLevels(const Quantity& quantity, Result& result) const;
    void warnOfGuessedRoles(const Quantity& quantity, Result& result) const;

    const Dataset& m_dataset;
    const Request& m_request;
    Engine& m_engine;
    Selection m_selection;
    std::unique_ptr<Surveyor> m_surveyor;
    Quantities m_formulas;
    Means m_means;
};

Names transformedAxes(const Dataset& dataset, const Request& request);

/// The axes of `--over`; by default the horizontal ones that are not transformed.
Names averagedAxes(const Dataset& dataset, const Request& request);

/// The name of the only field, for a request that names none. Throws UsageError if there are several.
std::string onlyField(const Dataset& dataset);

/// Primes are about the averaged and transformed axes, unless the request says otherwise.
Scope scopeOf(const Dataset& dataset, const Request& request, Surveyor* surveyor = nullptr);

/// That of --samples; else the files, that of the groups' text coordinate, time, or the slowest. Throws UsageError.
const Dimension& sampleAxisOf(const Dataset& dataset, const Request& request, const Grid& grid);

} // namespace halocline
