#pragma once

#include "compute/device/kernel.h"

namespace halocline {

/// A task in which each sum of squares has become a sum for each square, since a square is summed without being
/// stored. Terms of one sign cannot cancel, so adding them in this order loses nothing.
class SplitSquares {
public:
    explicit SplitSquares(const ReduceTask& original);
    SplitSquares(const SplitSquares&) = delete;
    SplitSquares& operator=(const SplitSquares&) = delete;

    [[nodiscard]] const ReduceTask& task() const { return m_task; }
    /// Turns the outputs of `task()` into those of the original, at the front of `cells`.
    void rejoin(std::span<double> cells) const;

private:
    struct Part {
        std::size_t output = 0;
        double scale = 1;
    };

    Program m_program;
    ReduceTask m_task;
    std::vector<Part> m_parts;
};

} // namespace halocline
