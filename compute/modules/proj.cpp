#include "compute/modules/proj.h"

#include <cmath>
#include <memory>
#include <proj.h>

namespace halocline {

bool haloclineUnproject(const std::string& definition, std::vector<double>& x, std::vector<double>& y)
{
    const std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> context(proj_context_create(),
                                                                               proj_context_destroy);
    proj_log_level(context.get(), PJ_LOG_NONE);
    proj_context_set_enable_network(context.get(), 0);
    const std::unique_ptr<PJ, decltype(&proj_destroy)> map(proj_create(context.get(), definition.c_str()),
                                                           proj_destroy);
    if (!map)
        return false;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const PJ_LP angles = proj_trans(map.get(), PJ_INV, proj_coord(x[i], y[i], 0, 0)).lp;
        x[i] = std::isfinite(angles.lam) ? proj_todeg(angles.lam) : NAN;
        y[i] = std::isfinite(angles.phi) ? proj_todeg(angles.phi) : NAN;
    }
    return true;
}

} // namespace halocline
