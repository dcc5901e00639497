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
    {Role::X,
     {"x", "nx", "xi", "i", "lon", "longitude", "nlon", "rlon", "lonh", "lonq", "λ", "west", "ni", "nip1", "easting"},
     {"grid_xt", "grid_longitude"}},
    {Role::Y,
     {"y", "ny", "eta", "j", "lat", "latitude", "nlat", "rlat", "lath", "latq", "φ", "south", "nj", "njp1", "northing"},
     {"grid_yt", "grid_latitude"}},
    {Role::Z,
     {"z",      "nz",       "k",           "lev",           "ilev",   "nlev",   "plev",   "level",
      "levels", "depth",    "deptht",      "depthu",        "depthv", "depthw", "height", "altitude",
      "sigma",  "pressure", "bottom",      "isobaricinhpa", "nk",     "nkp1",   "nz1",    "olevel",
      "siglay", "siglev",   "nvertlevels", "nvertlevelsp1", "pfull",  "phalf",  "hybrid"},
     {"s_rho", "s_w", "r_aac", "r_aaf", "model_level", "st_ocean", "sw_ocean", "nav_lev"}},
    {Role::Time, {"time", "t", "times"}, {"ocean_time", "sim_time", "valid_time"}},
}};

/// What models append to x, y or z to tell staggered axes apart: xC, xh, zt, Xp1.
const Names staggerSuffixes{"c", "f", "h", "t", "m", "u", "v", "w", "g", "q", "l", "i", "p1"};

std::string stemOf(const std::string& name)
{
    return lowerCase(name.substr(0, name.find('_')));
}

/// As MITgcm's NetCDF diagnostics name a number of levels: Zmd000023 at centres, Zld and Zud on their faces.
bool isMitgcmLevels(const std::string& name)
{
    return name.size() == 9 && name[0] == 'Z' && name[2] == 'd' && parseInteger(name.substr(3));
}

} // namespace

std::optional<Role> roleOfStandardName(const std::string& name)
{
    if (contains({"projection_x_coordinate", "grid_longitude"}, name))
        return Role::X;
    if (contains({"projection_y_coordinate", "grid_latitude"}, name))
        return Role::Y;
    const bool isParametric
        = name.ends_with("_coordinate") && (name.starts_with("ocean_") || name.starts_with("atmosphere_"));
    if (isParametric || contains({"depth", "height", "altitude", "air_pressure", "model_level_number"}, name))
        return Role::Z;
    return std::nullopt;
}

bool namesMesh(const std::string& name)
{
    const std::string lower = lowerCase(name);
    return contains(
        {"ncells", "ncells_2", "ncol", "ncol_d", "nedges", "nod2", "nele", "elem", "n_face", "rgrid", "lndgrid"},
        lower);
}

std::optional<Role> roleOfName(const std::string& name)
{
    const std::string stem = stemOf(name);
    if (stem.size() > 1 && stem != "xi" && contains(staggerSuffixes, stem.substr(1)) && roleNamed(stem.substr(0, 1)))
        return roleNamed(stem.substr(0, 1));
    if (isMitgcmLevels(name))
        return Role::Z;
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
        || (name.ends_with("_face") && !namesMesh(name))
        || contains({"nip1", "njp1", "nkp1", "siglev", "nVertLevelsP1"}, name)
        || (isMitgcmLevels(name) && name[1] != 'm'))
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
