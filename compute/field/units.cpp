#include "compute/field/units.h"

#include "compute/core/text.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace halocline {
namespace {

std::string plainSpelling(std::string text)
{
    for (const char letter : std::string_view("-0123456789"))
        boost::replace_all(text, superscript({&letter, 1}), std::string(1, letter));
    for (const auto& [from, to] : {std::pair{"**", ""}, {"^", ""}, {"*", " "}, {"·", " "}, {"/", " / "}})
        boost::replace_all(text, from, to);
    // In m.s-1 a dot multiplies, and in a.u. it does not.
    for (std::size_t i = 0; i + 1 < text.size() && text.find('-') != std::string::npos; ++i)
        text[i] = text[i] == '.' && std::isalpha(static_cast<unsigned char>(text[i + 1])) != 0 ? ' ' : text[i];
    return text;
}

std::string shortSymbol(const std::string& symbol)
{
    static const std::map<std::string, std::string> symbols{
        {"meter", "m"},       {"meters", "m"},          {"metre", "m"},         {"metres", "m"},
        {"second", "s"},      {"seconds", "s"},         {"sec", "s"},           {"hour", "h"},
        {"hours", "h"},       {"days", "day"},          {"minutes", "min"},     {"Celsius", "°C"},
        {"degC", "°C"},       {"degree_Celsius", "°C"}, {"kelvin", "K"},        {"Kelvin", "K"},
        {"millibars", "hPa"}, {"degrees_north", "°N"},  {"degree_north", "°N"}, {"degrees_east", "°E"},
        {"degree_east", "°E"}};
    const auto found = symbols.find(symbol);
    return found == symbols.end() ? symbol : found->second;
}

/// In Wm-2 the exponent is that of the last unit alone, ms-1 may be a speed or a rate, and O2 is no power.
bool hidesItsFactors(const std::string& symbol, double exponent)
{
    static const Names runTogether
        = split("Wm Jm Nm gm kgm ms cms mms kms kgs Ks Pas Wkg Jkg gkg kgkg molm mmolm", " ");
    return exponent < 0 ? contains(runTogether, symbol)
                        : exponent > 1 && contains({"O", "CO", "CH", "NO", "NH", "PO"}, symbol);
}

/// Units that were kept as they were written need brackets inside others.
std::string bracketed(const std::string& symbol, bool isInside)
{
    return isInside && symbol.find_first_of(" /0123456789") != std::string::npos ? "(" + symbol + ")" : symbol;
}

} // namespace

Units::Units(std::string_view text)
    : m_known(!trimmed(text).empty())
{
    double sign = 1;
    bool hasDivisor = false;
    for (const std::string& word : split(plainSpelling(std::string(text)), " ")) {
        if (word == "/")
            sign = -1;
        if (word.empty() || word == "/" || word == "1" || word == "-")
            continue;
        const auto digitsAt = std::min(word.find_first_of("-0123456789"), word.size());
        const auto exponent = digitsAt == word.size() ? 1 : parseNumber(word.substr(digitsAt));
        // Some mean W/m2 K to divide by K, and others to multiply.
        const bool isAmbiguous = std::exchange(hasDivisor, sign < 0) && sign > 0;
        if (isAmbiguous || !exponent || digitsAt == 0 || word == "since"
            || word.find_first_of("()[]") != std::string::npos
            || hidesItsFactors(word.substr(0, digitsAt), *exponent)) {
            m_factors = {{trimmed(text), 1}};
            return;
        }
        multiply(shortSymbol(word.substr(0, digitsAt)), std::exchange(sign, 1) * *exponent);
    }
}

void Units::multiply(const std::string& symbol, double exponent)
{
    const auto found = std::ranges::find(m_factors, symbol, &std::pair<std::string, double>::first);
    if (found == m_factors.end())
        m_factors.emplace_back(symbol, exponent);
    else
        found->second += exponent;
    std::erase_if(m_factors, [](const auto& factor) { return factor.second == 0; });
    std::ranges::stable_partition(m_factors, [](const auto& factor) { return factor.second > 0; });
}

Units Units::operator*(const Units& other) const
{
    if (!m_known || !other.m_known)
        return {};
    Units result = *this;
    for (const auto& [symbol, exponent] : other.m_factors)
        result.multiply(symbol, exponent);
    return result;
}

Units Units::power(double exponent) const
{
    Units result = m_known ? one() : Units();
    for (const auto& [symbol, own] : m_factors)
        result.multiply(symbol, own * exponent);
    return result;
}

bool Units::operator==(const Units& other) const
{
    return m_known == other.m_known && std::ranges::is_permutation(m_factors, other.m_factors);
}

std::optional<double> Units::inMetres(int power) const
{
    static const std::map<std::string, double> lengths{
        {"m", 1},           {"meter", 1},         {"metre", 1},         {"gpm", 1},           {"km", 1e3},
        {"kilometer", 1e3}, {"kilometre", 1e3},   {"cm", 1e-2},         {"centimeter", 1e-2}, {"centimetre", 1e-2},
        {"mm", 1e-3},       {"millimeter", 1e-3}, {"millimetre", 1e-3}, {"um", 1e-6},         {"µm", 1e-6},
        {"micron", 1e-6},   {"ft", 0.3048},       {"feet", 0.3048}};
    if (m_factors.size() != 1 || m_factors[0].second != power || m_factors[0].first == "Mm")
        return std::nullopt;
    std::string symbol = lowerCase(m_factors[0].first);
    if (symbol.size() > 4 && symbol.ends_with('s'))
        symbol.pop_back();
    return lengths.contains(symbol) ? std::optional(std::pow(lengths.at(symbol), power)) : std::nullopt;
}

std::optional<double> Units::inPascals() const
{
    static const std::map<std::string, double> pressures{
        {"pa", 1},         {"pascal", 1}, {"hpa", 1e2},     {"kpa", 1e3},      {"mb", 1e2}, {"mbar", 1e2},
        {"millibar", 1e2}, {"dbar", 1e4}, {"decibar", 1e4}, {"decibars", 1e4}, {"bar", 1e5}};
    const auto found = pressures.find(lowerCase(text()));
    return found == pressures.end() ? std::nullopt : std::optional(found->second);
}

std::string Units::text() const
{
    Names words;
    for (const auto& [symbol, exponent] : m_factors) {
        const std::string base = bracketed(symbol, exponent != 1 || m_factors.size() > 1);
        words.push_back(exponent == 1 ? base : fmt::format("{}{:g}", base, exponent));
    }
    return m_known && words.empty() ? "1" : join(words, " ");
}

std::string Units::pretty() const
{
    Names words;
    for (const auto& [symbol, exponent] : m_factors)
        words.push_back(bracketed(symbol, exponent != 1 || m_factors.size() > 1)
                        + (exponent == 1 ? "" : superscript(fmt::format("{:g}", exponent))));
    return join(words, " ");
}

std::string labelWithUnits(std::string_view name, std::string_view units)
{
    const std::string pretty = Units(units).pretty();
    return pretty.empty() ? std::string(name) : fmt::format("{} ({})", name, pretty);
}

} // namespace halocline
