#pragma once

#include <span>
#include <vector>

namespace halocline {

/// The processes that share one analysis. Each runs all of it on its own slabs, and they meet in the calls below,
/// which every one must make in the same order. This class is a team of one.
class Team {
public:
    enum class Combine {
        Sum,
        Largest, ///< Passes over gaps.
    };

    virtual ~Team() = default;

    [[nodiscard]] virtual int rank() const { return 0; }
    [[nodiscard]] virtual int size() const { return 1; }

    /// Gives every process the values of one.
    virtual void broadcast(std::vector<double>& /*values*/, int /*from*/) { }
    /// Elementwise. A process that has had no slab may bring no values.
    virtual void combine(std::vector<double>& /*values*/, Combine /*how*/) { }

    /// Gives the first process the bytes of another. Only those two call it.
    virtual void sendToFirst(std::span<std::byte> /*bytes*/, int /*from*/) { }

    static Team& alone()
    {
        static Team team;
        return team;
    }
};

} // namespace halocline
