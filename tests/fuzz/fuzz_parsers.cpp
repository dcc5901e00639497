#include "compute/engine/selection.h"
#include "compute/field/dates.h"
#include "compute/field/units.h"
#include "compute/formula/definitions.h"
#include "compute/formula/parser.h"
#include "compute/io/formats/netcdf_classic.h"
#include "compute/io/formats/nifti_header.h"
#include "compute/io/formats/npy.h"
#include "compute/io/formats/zarr_metadata.h"
#include "compute/io/models/mds_meta.h"
#include "compute/io/tables/fsl_design.h"
#include "compute/io/tables/plink.h"
#include "compute/io/tables/sample_table.h"
#include "compute/request/overrides.h"
#include "compute/service/recipe.h"
#include "compute/statistics/hypothesis.h"
#include "compute/statistics/joining.h"
#include "widgets/figure/tex.h"

#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

// Any bytes must give a well-formed value or an Error: no other exception, no crash, and no large allocation.
namespace {

using namespace halocline;

void require(bool holds)
{
    if (!holds)
        std::abort();
}

void fuzzFormula(const std::string& text)
{
    try {
        const Formula formula = parseFormula(text);
        for (std::size_t node = 0; node < formula.nodes.size(); ++node)
            for (const std::size_t arg : formula.nodes[node].args)
                require(arg < node && formula.nodes[node].offset <= text.size());
    } catch (const FormulaError& error) {
        require(error.column() >= 1 && error.column() <= text.size() + 1);
    }
    parseDefinitions(text, "fuzz");
}

void fuzzNpy(const std::string& bytes)
{
    const BytesPtr file = memoryBytes(bytes);
    holdsNumbers(*file);
    const SourcePtr array = parseNpy(file, "data").source;
    require(product(array->shape()) <= std::ssize(bytes));
    std::vector<std::complex<double>> values(product(array->shape()));
    if (!values.empty())
        array->read(wholeBox(array->shape()), reinterpret_cast<std::byte*>(values.data()));
}

void fuzzNifti(const std::string& bytes)
{
    const NiftiHeader header = NiftiHeader::parse(bytes);
    require(header.shape.size() <= 7 && header.dataOffset >= 0 && header.geometry.orientation().size() == 3);
}

void requireWholeColumns(const SampleTable& table)
{
    for (Index column = 0; column < std::min<Index>(std::ssize(table.headings), 8); ++column)
        require(std::ssize(table.column(column)) == table.rows());
}

void fuzzTable(const std::string& text)
{
    const SampleTable table = parseTable(text, "fuzz", 3);
    requireWholeColumns(table);
    const JoinedTable joined
        = joinTable(table, {3, {"a/sub-01_ses-1.nii", "a/wsub-01_ses-2.nii", "S2.feat/cope1.nii"}}, {});
    Names warnings;
    require(Predictor::of("last", joined.column(std::ssize(table.headings) - 1), warnings).name == "last");
}

void fuzzFsl(const std::string& text)
{
    const FslMatrix matrix = FslMatrix::parse(text, "fuzz");
    require(matrix.rows.size() == matrix.rowNames.size() && !matrix.rows[0].empty());
}

/// A model, and on the next line its contrast or its test.
void fuzzModel(const std::string& text)
{
    const Names lines = split(text, "\n");
    const ModelFormula formula = ModelText::parse(lines[0]);
    std::vector<Predictor> predictors;
    for (const ModelFormula::Column& column : formula.columns)
        predictors.push_back(predictors.size() % 2 == 0 ? Predictor::factor(column.name, {"a", "b-1", "2", "a"})
                                                        : Predictor{{column.name}, {1, 2, 3, 5}});
    const DesignMatrix design(formula, predictors, 4);
    const Hypothesis hypothesis = (lines.size() > 2 ? parseTest : parseContrast)(design, lines.back());
    require(hypothesis.weights.at(0).size() == design.columns.size());
}

/// The .fam, the .bim and the calls of the .bed, parted by '|'.
void fuzzPlink(const std::string& text)
{
    Names parts = split(text, "|");
    parts.resize(3);
    requireWholeColumns(parsePlinkBed("fuzz.bed", "\x6c\x1b\x01" + parts[2], parts[1], parts[0]));
}

void fuzzMds(const std::string& text)
{
    const MdsMeta meta = MdsMeta::parse(text);
    require(!meta.fields.empty() && meta.tile.size() == meta.shape.size());
    for (std::size_t axis = 0; axis < meta.tile.size(); ++axis)
        require(meta.tile[axis].begin >= 0 && meta.tile[axis].end <= meta.shape[axis]);
}

/// The first line is .zarray or zarr.json, and the rest is .zattrs or a chunk.
void fuzzZarr(const std::string& text)
{
    const std::string first = text.substr(0, text.find('\n'));
    const std::string rest = text.substr(std::min(first.size() + 1, text.size()));
    const bool version3 = first.find("node_type") != std::string::npos;
    const ZarrNode node = version3 ? parseZarr3(first) : parseZarr2(first, rest.starts_with('{') ? rest : "");
    const auto small = [](Index extent) { return extent > 0 && extent < 32; };
    if (node.array && node.array->coding.shape.size() < 4 && std::ranges::all_of(node.array->coding.shape, small))
        require(node.array->coding.decode(rest)->shape() == node.array->coding.shape);
}

void fuzzRecipe(const std::string& text)
{
    const Recipe recipe = parseRecipe(text, "/absent", "fuzz");
    require(commandLine(recipe).starts_with("halocline ") && pythonCall(recipe).starts_with("halocline."));
}

/// Whatever a label holds, only our own tags may come of it.
void fuzzTex(const std::string& label)
{
    std::string html = htmlOfTex(label).value_or("");
    for (const char* tag : {"<i>", "</i>", "<b>", "</b>", "<sub>", "</sub>", "<sup>", "</sup>",
                            "<span style='text-decoration: overline'>", "</span>"})
        boost::erase_all(html, tag);
    require(html.find_first_of("<>") == std::string::npos);
}

/// The last byte chooses the option. Most options refuse any given text, and each refusal costs an exception.
template <class Owner>
void assignToOne(std::span<const OptionOf<Owner>> options, const std::string& text)
{
    Owner owner;
    if (!text.empty())
        options[static_cast<unsigned char>(text.back()) % options.size()].assign(owner,
                                                                                 {text.substr(0, text.size() - 1)});
}

/// What users type, and the units and dates of files.
void fuzzOptions(const std::string& text)
{
    require(Units(text) == Units(text));
    static_cast<void>(Units(text).power(2).pretty());
    for (const Calendar calendar : {Calendar::Standard, Calendar::Days360})
        formatCoordinate(1e5, text, calendar);
    assignToOne(requestOptions(), text);
    assignToOne(figureOptions(), text);
    Names lines = split(text, "\n");
    lines.resize(5);
    const Dataset cube{.variables = {makeVariable("T", memorySource(std::vector<double>(120), {2, 3, 4, 5}))}};
    const Dataset chosen = withOverrides(cube, {.axes = lines[1],
                                                .halo = lines[2],
                                                .locations = lines[3].empty() ? Names() : Names{lines[3]},
                                                .periodic = lines[4]});
    const Selection selection(chosen, parseAxisChoices(lines[0].empty() ? "x=:" : lines[0]));
    for (const Dimension& dim : chosen.axes()) {
        const Range range = selection.on(dim.interior()).span();
        require(range.begin >= 0 && range.size() > 0 && range.end <= dim.interiorSize());
    }
}

const std::map<std::string, void (*)(const std::string&)> targets{
    {"formula", fuzzFormula},
    {"fsl", fuzzFsl},
    {"mds", fuzzMds},
    {"model", fuzzModel},
    {"netcdf", [](const std::string& bytes) { requireWholeClassicFile(*memoryBytes("CDF" + bytes)); }},
    {"nifti", fuzzNifti},
    {"npy", fuzzNpy},
    {"options", fuzzOptions},
    {"plink", fuzzPlink},
    {"recipe", fuzzRecipe},
    {"table", fuzzTable},
    {"tex", fuzzTex},
    {"zarr", fuzzZarr}};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const auto target = targets.at(std::getenv("HALOCLINE_FUZZ_TARGET"));
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const Error& error) {
        require(error.what() != nullptr);
    }
    return 0;
}
