#pragma once

#include "compute/analysis/study.h"
#include "compute/statistics/joining.h"
#include "compute/statistics/predictor.h"

namespace halocline {

/// The selected samples of an F map, with the columns that its tables give them. Reads no field of images.
class SampleTables {
public:
    /// Throws Error or UsageError for a table that does not fit the samples.
    SampleTables(const Dataset& dataset, const Request& request, const Grid& grid, const Selection& selection);

    [[nodiscard]] const std::string& axis() const { return m_samples.axis; }
    [[nodiscard]] Index count() const { return m_taken.size(); }
    [[nodiscard]] std::string nameOf(Index sample) const { return m_samples.nameOf(m_taken.at(sample)); }

    /// It has no columns if the request needs none.
    [[nodiscard]] const JoinedTable& main() const { return m_main; }
    [[nodiscard]] const JoinedTable& second() const { return m_second; }

    /// The columns of the main table that are each tested as groups: those of --column, the only one, or every SNP.
    /// None if the request has a model of its own. Throws UsageError.
    [[nodiscard]] Shape groupings() const;

    /// One of those: a factor, or under --additive a slope.
    [[nodiscard]] Predictor grouping(Index column) const;

    /// A column of the second table, or else of the main one. Throws UsageError.
    [[nodiscard]] Predictor predictor(const ModelFormula::Column& column, Names& warnings) const;
    [[nodiscard]] bool isGenotype(const std::string& name) const;

    /// Says how rows were joined.
    void describe(Result& result) const;

private:
    [[nodiscard]] JoinedTable joined(SampleTable table) const;
    [[nodiscard]] const JoinedTable& holderOf(const std::string& name) const;
    [[nodiscard]] Shape freeColumns() const;

    const Request& m_request;
    Samples m_samples;
    Indices m_taken;
    JoinedTable m_main, m_second;
    Index m_firstText = -1; ///< Of a file's own columns, the texts come last.
};

/// The request's --covariate, as columns of a model.
std::vector<ModelFormula::Column> covariatesOf(const Request& request);

/// Whether the request tests the mean, and names no column of groups.
bool testsOnlyTheMean(const Request& request);

} // namespace halocline
