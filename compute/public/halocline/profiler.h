#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace halocline {

/// One axis of a field, as it lies in memory.
struct AxisLayout {
    std::int64_t size = 1; ///< Stored elements, with the halo.
    std::int64_t stride = 1; ///< Elements from one to the next. It must be positive.
    std::array<std::int64_t, 2> halo{}; ///< Elements to leave out, at the low and the high end.
    bool periodic = false;
    bool faces = false; ///< Face i is the low side of cell i.
    double spacing = 1; ///< Serves where there are no coordinates.
    std::vector<double> coordinates; ///< One for each stored element, or none.
};

/// A field in memory that the caller owns.
struct FieldView {
    std::string name;
    std::variant<const float*, const double*> data; ///< The first stored element, halo included.
    std::array<AxisLayout, 3> axes; ///< x, y and z.
};

struct ProfilerOptions {
    std::string over = "x,y"; ///< The axes to average.
    std::string device = "cpu"; ///< Where the fields are: "cpu" for host memory, "cuda" or "cuda:N" for a GPU's.
    int threads = 0; ///< On the CPU. 0 takes every core.
};

/// Halo-free means of fields and formulas, for a simulation's time loop. The constructor plans, compiles and
/// allocates. `update` copies no field and allocates nothing. For one thread at a time.
class [[gnu::visibility("default")]] Profiler {
public:
    /// The quantities are names or formulas, such as "w'T'". The fields must stay where they are while this lives.
    /// Throws std::runtime_error, with the cause.
    Profiler(const std::vector<FieldView>& fields, const std::vector<std::string>& quantities,
             const ProfilerOptions& options = {});
    Profiler(Profiler&& other) noexcept;
    Profiler& operator=(Profiler&& other) noexcept;
    ~Profiler();

    /// Reads the fields as they are now, and returns when the means are ready. Work that writes them on a GPU must
    /// have finished.
    void update();

    /// The means of a quantity at the last update, over the kept axes in the order z, y, x. NaN where a cell has no
    /// valid point. The span stays the same from step to step.
    [[nodiscard]] std::span<const double> values(std::size_t quantity) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace halocline
