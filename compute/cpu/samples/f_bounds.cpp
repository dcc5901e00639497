#include "compute/cpu/samples/f_bounds.h"

#include "compute/cpu/targets.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/samples/f_bounds.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, floatsPerPanel / 3>;
using Vec = hn::Vec<Tag>;
constexpr Tag tag;

/// The bounds of one vector of voxels.
class Bounds {
public:
    /// A sum is four chains of additions, and the last group's is what the others leave. Each step rounds by half an
    /// epsilon of at most 1 in the squares, and of √samples in the values. The other half covers the arithmetic here.
    HWY_INLINE Bounds(const GroupSums& sums, Index lane)
        : m_sums(sums)
        , m_lane(lane)
        , m_error(hn::Set(tag, (static_cast<float>(sums.samples) / 4 + static_cast<float>(sums.groups) + 16)
                                   * std::numeric_limits<float>::epsilon()))
        , m_sumError(hn::Mul(m_error, hn::Set(tag, std::sqrt(static_cast<float>(sums.samples)))))
    {
        for (Index group = 0; group < sums.groups; ++group) {
            m_groups = hn::Add(m_groups, hn::Min(at(sums.counts, group), m_one));
            m_count = hn::Add(m_count, at(sums.counts, group));
        }
    }

    [[nodiscard]] HWY_INLINE Vec fisher() const
    {
        Vec share = hn::Zero(tag);
        for (Index group = 0; group < m_sums.groups; ++group)
            share = hn::Add(share, squaresOfMean(group));
        share = hn::MulAdd(share, m_error, share);
        return hn::Div(hn::Mul(share, hn::Sub(m_count, m_groups)),
                       hn::Mul(hn::Sub(m_groups, m_one), hn::ZeroIfNegative(hn::Sub(m_one, share))));
    }

    /// The weighted squares about any centre are no less than those about the weighted mean. By Cauchy's inequality,
    /// Welch's correction is least where its terms are equal. A group of one sample leaves no F.
    [[nodiscard]] HWY_INLINE Vec welch() const
    {
        Vec weights = hn::Zero(tag);
        Vec weighted = hn::Zero(tag);
        auto hasLoneSample = hn::MaskFalse(tag);
        for (Index group = 0; group < m_sums.groups; ++group) {
            const Vec weight = precision(group);
            weights = hn::Add(weights, weight);
            weighted = hn::MulAdd(weight, hn::Mul(at(m_sums.sums, group), perSample(group)), weighted);
            hasLoneSample = hn::Or(hasLoneSample, hn::Eq(at(m_sums.counts, group), m_one));
        }
        const Vec centre = hn::Div(weighted, weights);
        Vec squares = hn::Zero(tag);
        for (Index group = 0; group < m_sums.groups; ++group) {
            const Vec offset = hn::Abs(hn::MulSub(at(m_sums.sums, group), perSample(group), centre));
            const Vec distance = hn::MulAdd(m_sumError, perSample(group), offset);
            squares = hn::MulAdd(precision(group), hn::Mul(distance, distance), squares);
        }
        const Vec df1 = hn::Sub(m_groups, m_one);
        const Vec correction = hn::Div(hn::Mul(hn::Add(df1, df1), hn::Sub(df1, m_one)),
                                       hn::Mul(hn::Add(m_groups, m_one), hn::Sub(m_count, m_groups)));
        return hn::IfThenZeroElse(hasLoneSample,
                                  hn::Div(hn::MulAdd(squares, m_error, squares), hn::MulAdd(df1, correction, df1)));
    }

private:
    [[nodiscard]] HWY_INLINE Vec at(const float* rows, Index group) const
    {
        return hn::LoadU(tag, rows + group * floatsPerPanel + m_lane);
    }

    /// 0 for an empty group.
    [[nodiscard]] HWY_INLINE Vec perSample(Index group) const
    {
        const Vec count = at(m_sums.counts, group);
        return hn::IfThenElseZero(hn::Gt(count, hn::Zero(tag)), hn::Div(m_one, count));
    }

    /// The most that count · mean² can be.
    [[nodiscard]] HWY_INLINE Vec squaresOfMean(Index group) const
    {
        const Vec sum = hn::Add(hn::Abs(at(m_sums.sums, group)), m_sumError);
        return hn::Mul(hn::Mul(sum, sum), perSample(group));
    }

    /// The most that count / variance can be.
    [[nodiscard]] HWY_INLINE Vec precision(Index group) const
    {
        const Vec count = at(m_sums.counts, group);
        const Vec spread = hn::Sub(hn::Sub(at(m_sums.squares, group), m_error), squaresOfMean(group));
        return hn::IfThenElseZero(hn::Gt(count, m_one),
                                  hn::Div(hn::MulSub(count, count, count), hn::ZeroIfNegative(spread)));
    }

    const GroupSums& m_sums;
    Index m_lane;
    Vec m_one = hn::Set(tag, 1);
    Vec m_error;
    Vec m_sumError;
    Vec m_groups = hn::Zero(tag); ///< That have samples.
    Vec m_count = hn::Zero(tag);
};

} // namespace

void findBounds(const GroupSums& sums, float* out)
{
    for (Index lane = 0; lane < floatsPerPanel; lane += static_cast<Index>(hn::Lanes(tag))) {
        const Bounds bounds(sums, lane);
        hn::StoreU(sums.squares ? bounds.welch() : bounds.fisher(), tag, out + lane);
    }
}

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

HWY_EXPORT(findBounds);

std::array<float, floatsPerPanel> boundsOfF(const GroupSums& sums)
{
    std::array<float, floatsPerPanel> bounds{};
    HWY_DYNAMIC_DISPATCH(findBounds)(sums, bounds.data());
    return bounds;
}

} // namespace halocline
#endif
