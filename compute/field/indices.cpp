#include "compute/field/indices.h"

#include <algorithm>

namespace halocline {

Indices Indices::listing(Shape members)
{
    const auto [lowest, highest] = std::ranges::minmax(members);
    Indices indices(Range{lowest, highest + 1});
    if (members.size() > 1)
        indices.m_members = std::move(members);
    return indices;
}

Shape Indices::members() const
{
    return isList() ? m_members : indicesIn(m_span);
}

Walk Indices::walk() const
{
    if (!isList())
        return {m_span.size(), m_span.begin, 1};
    Walk walk;
    for (const Index member : m_members)
        walk.append({1, member, 0});
    return walk;
}

Indices Indices::sliced(Range positions) const
{
    if (isList())
        return listing({m_members.begin() + positions.begin, m_members.begin() + positions.end});
    return Range{m_span.begin + positions.begin, m_span.begin + positions.end};
}

Indices united(const Indices& a, const Indices& b)
{
    if (!a.isList() && !b.isList())
        return hull(a.span(), b.span());
    Shape all = a.members();
    std::ranges::copy(b.members(), std::back_inserter(all));
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    const Indices both = Indices::listing(all);
    return both.size() == both.span().size() ? both.span() : both;
}

} // namespace halocline
