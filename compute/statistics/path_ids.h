#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"

namespace halocline {

/// Whether a heading, such as "participant_id", says that its column holds IDs.
bool namesIds(const std::string& heading);

/// Likewise, but also for the looser headings, such as "subj" and "PatientID".
bool mayNameIds(const std::string& heading);

/// An ID as words and numbers, without letter case, separators or leading zeros: "Sub_007" is {"sub", "7"}.
Names wordsOf(const std::string& text);

/// Which of a column's IDs each path holds.
struct IdMatch {
    std::vector<Names> ofPath; ///< Empty for a path that holds none.
    Index paths = 0; ///< That hold one.
    Index distinct = 0;
    bool isDoubtful = false; ///< Another part of the paths fits as well, and gives other IDs.
};

/// Looks for the IDs anywhere in the paths. Paths hold other words and numbers too, as in smwp1sub-02_T1w.nii, so it
/// takes the part of them that fits the most IDs.
IdMatch findIds(const std::string& heading, const Names& cells, const Names& paths);

} // namespace halocline
