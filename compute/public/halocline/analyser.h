#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)

namespace halocline {

/// As NetCDF has them.
using NamedAttributes
    = std::map<std::string, std::variant<std::string, std::vector<std::int64_t>, std::vector<double>>>;

/// An array that a caller gives or gets. Its values are in `data`, behind `read`, or in `texts`.
struct NamedArray {
    /// Fills `out` densely with the box from `begin` up to `end`, last axis fastest. Any thread may call it.
    using Reader
        = std::function<void(std::span<const std::int64_t> begin, std::span<const std::int64_t> end, void* out)>;

    std::string name;
    std::vector<std::int64_t> shape;
    std::string type = "float64"; ///< As NumPy names it, such as "float32", "complex64" or ">i2".
    const void* data = nullptr; ///< The element at index 0, in the caller's memory.
    std::vector<std::int64_t> strides; ///< In bytes, of any sign. With none, it is dense and its last axis is fastest.
    std::string device = "cpu"; ///< Where `data` lies; or "cuda:N".
    std::vector<std::string> dimensions; ///< With none, the axes are x, y, z and time, counted back from the end.
    NamedAttributes attributes;
    Reader read; ///< Gives floating-point numbers only.
    std::vector<std::int64_t> chunk; ///< The extents of the blocks that `read` gives most cheaply, if it has such.
    std::vector<std::string> texts;

    /// All of a real array that has `read`, as those of results do.
    [[nodiscard]] std::vector<double> values() const;
};

/// What a NetCDF file would hold. An array that is named as its dimension holds its coordinates.
struct ArraySet {
    std::vector<NamedArray> arrays;
    NamedAttributes attributes;
    std::vector<std::string> notes, warnings;

    /// Throws CallError if there is none.
    [[nodiscard]] const NamedArray& at(const std::string& name) const;
};

struct AnalysisCall {
    std::string analysis = "profile"; ///< As the command line names it.
    std::vector<std::string> files;
    ArraySet data; ///< In place of files. Its memory must stay while the result is read.
    /// By the long names of the command line. Each has one text, or several if it may be repeated. A flag's is "on".
    std::map<std::string, std::vector<std::string>> options;
    std::function<void(double fraction)> progress;
    std::stop_token stop;
};

/// Its message is the command line's.
class CallError : public std::runtime_error {
public:
    enum class Kind { Failure, Usage, Device, Cancelled };

    CallError(Kind kind, const std::string& message)
        : std::runtime_error(message)
        , m_kind(kind)
    {
    }

    [[nodiscard]] Kind kind() const { return m_kind; }

private:
    Kind m_kind;
};

/// Runs any analysis. Between calls it keeps the GPU started and its kernels compiled, but no file and no field. For
/// one thread at a time; several may work side by side. What a caller's `read` or `progress` throws passes through.
class Analyser {
public:
    Analyser();
    Analyser(Analyser&& other) noexcept;
    Analyser& operator=(Analyser&& other) noexcept;
    ~Analyser();

    /// Gives the variables of the NetCDF output. Arrays on a GPU are computed there, after the work that CUDA's legacy
    /// default stream holds. Throws CallError.
    ArraySet run(const AnalysisCall& call);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// The fields of a call's files with no halos and with gaps on land, and the areas, volumes, masks and places of their
/// cells. They are read only when asked for. It takes the options of `info`. Throws CallError.
ArraySet openFields(const AnalysisCall& call);

/// The recipe of a call, which `halocline run` and the window take. Throws CallError.
std::string recipeOfCall(const AnalysisCall& call);

struct AnalysisHelp {
    struct Keyword {
        enum class Form { Flag, Text, List };

        std::string name, help;
        Form form = Form::Text;
    };

    std::string name, summary;
    std::vector<Keyword> options;
};

std::vector<AnalysisHelp> analysisHelp();

/// Where the program that belongs to this library would be.
std::string programPath();

} // namespace halocline

#pragma GCC visibility pop
