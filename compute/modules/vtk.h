#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace halocline {

/// What a .vti, .vtr or .vts file holds, or its parallel form.
struct VtkContents {
    struct Array {
        std::string name;
        int components = 1;
        bool onCells = false;
        bool isSingle = false;
    };

    std::array<int, 3> points{}; ///< Along x, y and z.
    std::array<std::vector<double>, 3> coordinates; ///< Empty unless the grid is rectilinear and follows those axes.
    std::vector<double> positions; ///< Of any other grid: x, y and z of each point.
    std::vector<Array> arrays;
    std::optional<double> time;
};

/// An entry of a .pvd collection.
struct VtkStep {
    std::string file;
    double time = 0;
};

// These throw std::runtime_error.

extern "C" void haloclineReadVtk(const std::string& path, VtkContents& contents);

/// With the components of a point side by side, x fastest, and NaN where the file hides a point or a cell.
extern "C" void haloclineReadVtkArray(const std::string& path, const VtkContents::Array& array,
                                      std::vector<double>& values);

extern "C" void haloclineReadVtkCollection(const std::string& path, std::vector<VtkStep>& steps);

} // namespace halocline
