#pragma once

#include "compute/field/model_report.h"
#include "compute/request/request.h"

namespace halocline {

// Lets a front end build the model of an F map by picking. Nothing here reads a field of images.

enum class ColumnUse { Unused, Factor, Slope, Subjects };

/// What can be picked, and what the request has picked.
struct ModelOffer {
    struct Column {
        std::string name;
        bool isNumeric = false;
        Names levels; ///< As a factor.
        ColumnUse use = ColumnUse::Unused;
    };

    struct Test {
        std::string label;
        std::string test, contrast; ///< One of them, as its option takes it.

        bool operator==(const Test&) const = default;
    };

    std::vector<Column> columns; ///< Without the SNPs of a PLINK file.
    Names groupings; ///< All that --column could name.
    std::vector<std::pair<std::string, bool>> interactions; ///< Each with whether the model has it.
    std::vector<Test> tests;
    int chosenTest = -1;

    std::string summary; ///< The sizes of the groups and any warnings, or why the model cannot be tested.
    std::optional<ModelReport> model;
};

/// Takes the dataset as its reader gave it. Throws Error if the tables do not fit the samples.
ModelOffer offerModel(const Dataset& dataset, const Request& request);

// These rewrite the request's model options as --model, with a test that it has.

void setColumnUse(Request& request, const ModelOffer& offer, const std::string& column, ColumnUse use);
void setInteraction(Request& request, const ModelOffer& offer, const std::string& term, bool isWanted);
void setTest(Request& request, const ModelOffer& offer, const ModelOffer::Test& test);

} // namespace halocline
