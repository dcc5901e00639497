#pragma once

#include "compute/engine/selection.h"
#include "compute/field/dimension.h"
#include "compute/field/statistic.h"
#include "compute/formula/scope.h"
#include "compute/io/arrays/element_type.h"
#include "compute/request/setting.h"

#include <algorithm>
#include <limits>

namespace halocline {

// The kinds of value that the options of a request have. Each parses its text without a dataset.

/// Words between bars, as the argument of a template.
template <std::size_t size>
struct Words {
    constexpr Words(const char (&words)[size]) { std::copy_n(words, size, text); }

    char text[size]{};
};

/// In any case. Throws UsageError.
std::size_t placeAmong(const Names& choices, const std::string& text);

/// The words name the values of an enumeration in order. The first is the default.
template <class Enum, Words words>
struct Choice : Kind<Enum> {
    static Names choices() { return split(words.text, "|"); }
    static Enum parse(const std::string& text) { return static_cast<Enum>(placeAmong(choices(), text)); }
};

/// Throws UsageError.
Index wholeNumberIn(const std::string& text, Index least, Index most);

template <Index least, Index most = std::numeric_limits<Index>::max(), Index otherwise = 0>
struct WholeNumber : Kind<Index> {
    static Index usual() { return otherwise; }
    static Index parse(const std::string& text) { return wholeNumberIn(text, least, most); }
};

struct Interval {
    double low = 0;
    double high = 0;
};

/// Roles or names between commas, or "none".
struct AxisList : Kind<Names> {
    static Value parse(const std::string& text);
};

/// A role or a new name for each dimension.
struct AxisRoles : Kind<Names> {
    static Value parse(const std::string& text);
};

struct AxisHalo {
    std::optional<std::string> axis; ///< None for every axis in space.
    std::optional<Halo> halo; ///< None for the file's own.
};

struct AxisHalos : Kind<std::vector<AxisHalo>> {
    static Value parse(const std::string& text);
};

struct Placement {
    std::string field;
    std::array<std::optional<Location>, 3> along; ///< x, y and z.
};

struct FieldPlacement : Kind<Placement> {
    static Value parse(const std::string& text);
};

struct AxisChoices : Kind<std::vector<AxisChoice>> {
    static Value parse(const std::string& text) { return parseAxisChoices(text); }
};

/// `height=100:5000:100`, `depth=5,20`, or a quantity alone.
struct LevelList : Kind<NewLevels> {
    static Value parse(const std::string& text);
};

struct PathCorners : Kind<std::vector<PathCorner>> {
    static Value parse(const std::string& text);
};

/// The two components of a vector, with a comma between them.
struct VectorParts : Kind<Names> {
    static Value parse(const std::string& text);
};

struct NamedFiles {
    std::string name;
    std::string path; ///< A file, a folder or a pattern.
};

struct RunFiles : Kind<NamedFiles> {
    static Value parse(const std::string& text);
};

struct RawShape : Kind<Shape> {
    static Value parse(const std::string& text);
};

struct RawType : Kind<ElementType> {
    static Value parse(const std::string& text);
};

struct ExtraStatistics : Kind<std::vector<Statistic>> {
    static constexpr bool takesSeveral = true;

    static Names choices();
    static Value parse(const std::string& text);
};

/// What a line is multiplied by before its transform.
struct Taper {
    enum class Form { Auto, None, Hann, Hamming, Blackman, Tukey };

    Form form = Form::Auto;
    double alpha = 0.5; ///< The share of the line that Tukey's window bends.
    std::string name;
};

struct TaperName : Kind<Taper> {
    static constexpr auto usualOnes = "auto|none|hann|hamming|blackman|tukey";

    static Value parse(const std::string& text);
};

struct Overlap {
    double amount = 0.5;
    bool isFraction = true; ///< Of a segment. Otherwise it counts points.
};

struct OverlapAmount : Kind<Overlap> {
    static Value parse(const std::string& text);
};

/// One entry for each quantity of a histogram, or one for both. A blank entry leaves the default.
template <class Entry>
struct PerQuantity {
    std::vector<std::optional<Entry>> entries;

    [[nodiscard]] std::optional<Entry> of(std::size_t quantity) const
    {
        return entries.empty() ? std::nullopt : entries[std::min(quantity, entries.size() - 1)];
    }
};

struct BinCounts : Kind<PerQuantity<Index>> {
    static Value parse(const std::string& text);
};

struct BinRanges : Kind<PerQuantity<Interval>> {
    static Value parse(const std::string& text);
};

struct DeviceName : Kind<std::string> {
    static Value usual() { return "auto"; }
    static Value parse(const std::string& text);
};

/// In bytes.
struct MemorySize : Kind<Index> {
    static Value parse(const std::string& text);
};

} // namespace halocline
