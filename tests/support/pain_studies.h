#pragma once

#include "tests/support/suite.h"

namespace halocline::test {

inline Names painFiles(const std::string& folder)
{
    Names files;
    for (int study = 1; study <= 21; ++study)
        files.push_back(fmt::format("{}/pain_{:02}_t.nii.gz", folder, study));
    return files;
}

/// The software that made each map, with the rows out of order.
inline std::string painTable()
{
    std::string table = "id,software\n";
    for (int row = 0; row < 21; ++row)
        table += fmt::format("pain_{:02}_t,{}\n", row * 8 % 21 + 1, row * 8 % 21 < 10 ? "SPM" : "FSL");
    return table;
}

} // namespace halocline::test
