#pragma once

#include "compute/field/walk.h"

namespace halocline {

/// What is taken of an axis: a range, or a list in the user's order.
class Indices {
public:
    Indices() = default;
    Indices(Range range)
        : m_span(range)
    {
    }

    /// A list of one is a range.
    static Indices listing(Shape members);

    [[nodiscard]] bool isList() const { return !m_members.empty(); }

    /// From the lowest to the highest.
    [[nodiscard]] Range span() const { return m_span; }
    [[nodiscard]] Index size() const { return isList() ? std::ssize(m_members) : m_span.size(); }
    [[nodiscard]] Index at(Index position) const { return isList() ? m_members[position] : m_span.begin + position; }
    [[nodiscard]] Shape members() const;
    [[nodiscard]] Walk walk() const;
    [[nodiscard]] Indices sliced(Range positions) const;

private:
    Range m_span;
    Shape m_members;
};

/// Holds both. Of two ranges, it holds what lies between them too.
Indices united(const Indices& a, const Indices& b);

/// One entry for each axis.
using Region = std::vector<Indices>;

} // namespace halocline
