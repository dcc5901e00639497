#include "compute/io/conventions/axis_names.h"

#include "compute/core/text.h"

#include <array>

namespace halocline {
namespace {

struct Naming {
    Role role;
    Names stems; ///< The part of a name before its first underscore.
    Names wholes;
};

const std::array<Naming, 4> namings{{
    {Role::X, {"x", "nx", "xi", "i", "lon", "longitude", "nlon", "rlon", "lonh", "lonq", "λ", "west"}, {}},
    {Role::Y, {"y", "ny", "eta", "j", "lat", "latitude", "nlat", "rlat", "lath", "latq", "φ", "south"}, {}},
    {Role::Z,
     {"z",      "nz",     "k",      "lev",    "ilev",   "nlev",     "plev",  "level",    "levels", "depth",
      "deptht", "depthu", "depthv", "depthw", "height", "altitude", "sigma", "pressure", "bottom", "isobaricinhpa"},
     {"s_rho", "s_w", "r_aac", "r_aaf", "model_level", "st_ocean", "sw_ocean"}},
    {Role::Time, {"time", "t", "times"}, {"ocean_time", "sim_time", "valid_time"}},
}};

/// What models append to x, y or z to tell staggered axes apart: xC, xh, zt, Xp1.
const Names staggerSuffixes{"c", "f", "h", "t", "m", "u", "v", "w", "g", "q", "l", "i", "p1"};

std::string stemOf(const std::string& name)
{
    return lowerCase(name.substr(0, name.find('_')));
}

} // namespace

std::optional<Role> roleOfName(const std::string& name)
{
    const std::string stem = stemOf(name);
    if (stem.size() > 1 && stem != "xi" && contains(staggerSuffixes, stem.substr(1)) && roleNamed(stem.substr(0, 1)))
        return roleNamed(stem.substr(0, 1));
    for (const Naming& naming : namings)
        if (contains(naming.stems, stem) || contains(naming.wholes, lowerCase(name)))
            return naming.role;
    return std::nullopt;
}

std::optional<Location> locationOfName(const std::string& name)
{
    const Names parts = split(name, "_");
    const std::string code = parts.size() > 1 ? parts[1] : "";
    const bool oceananigansCode = code.size() == 3 && code.find_first_not_of("acf") == std::string::npos;
    if (oceananigansCode)
        return code.find('f') == std::string::npos ? Location::Centre : Location::Face;
    if (contains({"xF", "yF", "zF", "xi_u", "xi_psi", "eta_v", "eta_psi", "s_w"}, name) || name.ends_with("_stag")
        || name.ends_with("_face"))
        return Location::Face;
    if (contains({"xC", "yC", "zC", "xi_rho", "xi_v", "eta_rho", "eta_u", "s_rho"}, name))
        return Location::Centre;
    return std::nullopt;
}

int centreLikeness(const std::string& name)
{
    if (const auto location = locationOfName(name))
        return *location == Location::Centre ? 3 : -1;
    const std::string stem = stemOf(name);
    if (lowerCase(name) == stem && (stem.size() == 1 || stem == "lev"))
        return 2;
    // "h" is the half level of MicroHH, beside a bare name, but the centre in MOM6, beside "q".
    return stem.ends_with('c') || stem.ends_with('t') ? 2 : stem.ends_with('h') || stem == "zu" || stem == "zl" ? 1 : 0;
}

bool namesNoPlace(const std::string& name)
{
    return contains({"member", "members", "ensemble", "ens", "realization", "number", "sample", "samples", "subject",
                     "run", "step", "nv", "bnds", "bounds", "component"},
                    stemOf(name));
}

} // namespace halocline
