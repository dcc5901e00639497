#pragma once

#include "compute/analysis/study.h"
#include "compute/field/scenery.h"

namespace halocline {

/// Finds where the horizontal cells of results lie. It keeps its last few charts, since the next result, such as that
/// of the next time, mostly has the same.
class Cartographer {
public:
    /// A chart for each quantity that has longitudes and latitudes or a mesh, and whose cells the result keeps.
    /// `dataset` has the request's overrides. Adds to the result's notes.
    std::map<std::string, std::shared_ptr<const Chart>> chart(const Dataset& dataset, const Request& request,
                                                              Result& result);

    /// For another dataset, whose mesh may have the same name and size.
    void forget() { m_kept.clear(); }

    /// All that a chart is made from.
    struct Survey {
        Projection projection = Projection::Auto;
        std::string mesh; ///< With its dataset's name. Empty for a lattice.
        Shape rows, columns; ///< The indices that are drawn. A mesh has only columns.
        Values longitudes, latitudes; ///< Of those, if the grid has any.
    };

private:
    std::shared_ptr<const Chart> chartOfSurvey(const Survey& survey, const Dataset& dataset, const Dimension* mesh);

    std::deque<std::pair<Survey, std::shared_ptr<const Chart>>> m_kept;
};

} // namespace halocline
