#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace halocline {

/// A product of powers of symbols, or unknown. Symbols are never converted: km and m stay apart.
class Units {
public:
    /// Unknown, which spreads through every operation.
    Units() = default;

    /// Reads "m/s", "m s-1", "m**2 s**-2" or "m²/s²". Empty text is unknown, and odd text is one symbol.
    explicit Units(std::string_view text);

    static Units one() { return Units("1"); }

    [[nodiscard]] Units operator*(const Units& other) const;
    [[nodiscard]] Units operator/(const Units& other) const { return *this * other.power(-1); }
    [[nodiscard]] Units power(double exponent) const;
    [[nodiscard]] bool operator==(const Units& other) const;

    /// How many m, or m² and so on, these units are. None unless they are that power of a length.
    [[nodiscard]] std::optional<double> inMetres(int power = 1) const;
    [[nodiscard]] std::optional<double> inPascals() const;

    /// As files have them: "m2 s-2". Empty if unknown.
    [[nodiscard]] std::string text() const;

    /// For labels: "m² s⁻²". Empty if unknown or without dimension.
    [[nodiscard]] std::string pretty() const;

private:
    void multiply(const std::string& symbol, double exponent);

    bool m_known = false;
    std::vector<std::pair<std::string, double>> m_factors;
};

/// "name (units)", or the name alone.
std::string labelWithUnits(std::string_view name, std::string_view units);

} // namespace halocline
