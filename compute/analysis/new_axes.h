#pragma once

#include "compute/analysis/study.h"

namespace halocline {

// The axes that --levels, --layers and --path make.

/// Answers from the data of a study.
class DataSurveyor final : public Surveyor {
public:
    /// `study` may still be under construction.
    DataSurveyor(Study& study, const Request& request)
        : m_study(study)
        , m_request(request)
    {
    }

    [[nodiscard]] Indices selected(const Dimension& dim) const override;
    Values valuesOf(NodeId node, std::optional<Index> level) override;
    Extremes extremesOf(NodeId node) override;

private:
    Study& m_study;
    const Request& m_request;
};

/// Adds where the points of a section lie, and the bottom under them.
void describeSection(Study& study, const Patch& patch, Result& result);

/// Gives the new axes of a result their own names, and if asked, warns of levels that no column reaches. In a team,
/// only the first process holds the values for that.
void finishNewAxes(Result& result, bool checksLevels);

} // namespace halocline
