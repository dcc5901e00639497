#pragma once

#include "compute/field/dataset.h"

#include <QTableWidget>

namespace halocline {

/// A table of an F map's peaks or clusters.
class PeakList : public QTableWidget {
    Q_OBJECT

public:
    explicit PeakList(const QString& name);

    /// Rows with labels, which are groupings, are sorted by p.
    void setTable(const Dataset& table);

signals:
    /// With its offset in the map.
    void voxelChosen(Index voxel);

private:
    std::vector<Index> m_voxels;
};

} // namespace halocline
