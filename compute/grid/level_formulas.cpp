#include "compute/grid/level_formulas.h"

#include "compute/core/text.h"

namespace halocline {
namespace {

using enum GridQuantity;

const std::map<std::string, LevelFormula> levelFormulas{
    {"atmosphere_ln_pressure_coordinate", {Pressure, "{p0}*exp(-{lev})"}},
    {"atmosphere_sigma_coordinate", {Pressure, "{sigma}*({ps} - {ptop}) + {ptop}"}},
    {"atmosphere_hybrid_sigma_pressure_coordinate", {Pressure, "{a}*{p0} + {ap} + {b}*{ps}"}},
    {"atmosphere_hybrid_sigma_ln_pressure_coordinate", {Pressure, "{eta}*{p0}*({ps}/{p0})^{b}"}},
    {ecmwfHybridLevels, {Pressure, "{ap} + {b}*exp({ps})"}},
    {"atmosphere_hybrid_height_coordinate", {Height, "{a} + {b}*{orog}"}},
    {"atmosphere_sleve_coordinate", {Height, "{a}*{ztop} + {b1}*{zsurf1} + {b2}*{zsurf2}"}},
    {"ocean_sigma_coordinate", {Height, "{sigma}*({depth} + {eta}) + {eta}"}},
    {"ocean_sigma/general_coordinate", {Height, "{sigma}*({depth} + {eta}) + {eta}"}},
    {"ocean_s_coordinate",
     {Height, "(1 + {s})*{eta} + {depth_c}*{s} + ({depth} - {depth_c})*where({a}, (1 - {b})*sinh({a}*{s})/sinh({a}) "
              "+ {b}*(tanh({a}*({s} + 0.5))/(2*tanh(0.5*{a})) - 0.5), {s})"}},
    {"ocean_s_coordinate_g1", {Height, "({depth_c}*({s} - {c}) + {depth}*{c})*(1 + {eta}/{depth}) + {eta}"}},
    {"ocean_s_coordinate_g2",
     {Height, "({depth_c}*{s} + {depth}*{c})*(({eta} + {depth})/({depth_c} + {depth})) + {eta}"}},
    {"ocean_sigma_z_coordinate",
     {Height,
      "where(isnan({zlev}) or {level} <= {nsigma}, {sigma}*(min({depth_c}, {depth}) + {eta}) + {eta}, {zlev})"}},
    {"ocean_double_sigma_coordinate",
     {Height, "where({level} <= {k_c}, {sigma}*{f}, {f} + ({sigma} - 1)*({depth} - {f}))"}}};

constexpr auto doubleSigmaInterface
    = "(0.5*({z1} + {z2}) + 0.5*({z1} - {z2})*tanh(2*{a}/({z1} - {z2})*({depth} - {href})))";

} // namespace

std::optional<LevelFormula> LevelFormula::named(const std::string& standardName)
{
    const auto found = levelFormulas.find(
        standardName == "hybrid_sigma_pressure" ? "atmosphere_hybrid_sigma_pressure_coordinate" : standardName);
    return found == levelFormulas.end() ? std::nullopt : std::optional(found->second);
}

std::string LevelFormula::with(const std::map<std::string, std::string>& terms) const
{
    std::string formula;
    for (bool isTerm = false; const std::string& part : split(pattern, "{}")) {
        if (!isTerm)
            formula += " " + part + " ";
        else if (part == "f")
            formula += LevelFormula{gives, doubleSigmaInterface}.with(terms);
        else
            formula += terms.contains(part) ? "(" + terms.at(part) + ")" : "0";
        isTerm = !isTerm;
    }
    return formula;
}

} // namespace halocline
