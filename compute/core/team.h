#pragma once

#include <functional>
#include <vector>

namespace halocline {

/// The processes that share one analysis. Each runs all of it on its own slabs, and they meet in the calls below,
/// which every one must make in the same order. This class is a team of one.
class Team {
public:
    enum class Combine {
        Sum,
        Largest, ///< Passes over gaps, so it also fills in values that one process alone has.
    };

    virtual ~Team() = default;

    [[nodiscard]] virtual int rank() const { return 0; }
    [[nodiscard]] virtual int size() const { return 1; }

    /// Gives every process the values of one.
    virtual void broadcast(std::vector<double>& /*values*/, int /*from*/) { }
    /// Elementwise. A process that has had no slab may bring no values.
    virtual void combine(std::vector<double>& /*values*/, Combine /*how*/) { }

    double sum(double own)
    {
        std::vector values{own};
        combine(values, Combine::Sum);
        return values[0];
    }

    /// Visits the values of each process, in the order of their ranks.
    void visitEach(const std::vector<double>& own, const std::function<void(const std::vector<double>&)>& visit)
    {
        for (int from = 0; from < size(); ++from) {
            std::vector<double> values = from == rank() ? own : std::vector<double>();
            broadcast(values, from);
            visit(values);
        }
    }

    static Team& alone()
    {
        static Team team;
        return team;
    }
};

} // namespace halocline
