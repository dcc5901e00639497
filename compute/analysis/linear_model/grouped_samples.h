#pragma once

#include "compute/analysis/study.h"
#include "compute/statistics/design.h"

namespace halocline {

/// Below this, both tests reject far too often unless the noise is exactly normal and equal.
constexpr Index smallGroup = 5;

/// The samples of an F map with their groups, covariates and blocks. Reads tables, but no field of images.
class GroupedSamples {
public:
    /// Throws Error or UsageError for a table that does not fit the samples.
    GroupedSamples(const Dataset& dataset, const Request& request, const Grid& grid, const Selection& selection);

    [[nodiscard]] const std::string& axis() const { return m_samples.axis; }
    [[nodiscard]] Index count() const { return std::ssize(m_table.rowOf); }
    [[nodiscard]] Index groupings() const { return std::ssize(m_columns); }
    [[nodiscard]] const std::string& groupingName(Index index) const
    {
        return m_table.table.headings[m_columns[index]];
    }

    /// Samples with a missing covariate are in no group.
    [[nodiscard]] Grouping grouping(Index index) const;
    [[nodiscard]] bool isComplete(Index sample) const;
    [[nodiscard]] const Covariates& covariates() const { return m_covariates; }
    [[nodiscard]] const std::vector<int>& blocks() const { return m_blocks; }

    /// How large the groups are, in a sentence.
    [[nodiscard]] std::string sizes() const;

    /// Says how rows were joined, how large the groups are, and who is left out.
    void describe(Result& result) const;

    /// Throws Error unless there are two groups, a design of full rank, and degrees of freedom left.
    void requireTestable(const Grouping& grouping) const;
    /// Throws Error if a covariate of the model adds nothing to those before it.
    void requireIndependentCovariates(const Model& model) const;

private:
    void chooseColumns(const Request& request);
    [[nodiscard]] JoinedTable joined(SampleTable table, const Request& request) const;

    Samples m_samples;
    Indices m_taken;
    JoinedTable m_table;
    std::vector<Index> m_columns;
    Covariates m_covariates;
    std::vector<int> m_blocks;
};

} // namespace halocline
