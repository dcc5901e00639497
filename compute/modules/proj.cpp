#include "compute/modules/proj.h"

#include <cmath>
#include <memory>
#include <proj.h>

namespace halocline {
namespace {

class Map {
public:
    explicit Map(const std::string& definition)
    {
        proj_log_level(m_context.get(), PJ_LOG_NONE);
        proj_context_set_enable_network(m_context.get(), 0);
        m_map.reset(proj_create(m_context.get(), definition.c_str()));
    }

    [[nodiscard]] PJ* get() const { return m_map.get(); }

private:
    std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> m_context{proj_context_create(), proj_context_destroy};
    std::unique_ptr<PJ, decltype(&proj_destroy)> m_map{nullptr, proj_destroy};
};

double finiteOrGap(double value)
{
    return std::isfinite(value) ? value : NAN;
}

} // namespace

bool haloclineUnproject(const std::string& definition, std::vector<double>& x, std::vector<double>& y)
{
    const Map map(definition);
    if (!map.get())
        return false;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const PJ_LP angles = proj_trans(map.get(), PJ_INV, proj_coord(x[i], y[i], 0, 0)).lp;
        x[i] = proj_todeg(finiteOrGap(angles.lam));
        y[i] = proj_todeg(finiteOrGap(angles.phi));
    }
    return true;
}

bool haloclineProject(const std::string& definition, std::span<double> pairs)
{
    const Map map(definition);
    if (!map.get())
        return false;
    for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
        const PJ_COORD angles = proj_coord(proj_torad(pairs[i]), proj_torad(pairs[i + 1]), 0, 0);
        const PJ_XY place = proj_trans(map.get(), PJ_FWD, angles).xy;
        pairs[i] = finiteOrGap(place.x);
        pairs[i + 1] = finiteOrGap(place.y);
    }
    return true;
}

} // namespace halocline
