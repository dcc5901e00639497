#include "widgets/figure/tex.h"

#include "compute/core/error.h"
#include "compute/core/text.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace halocline {
namespace {

/// Pairs of a command and its character, between spaces.
constexpr auto slantedSymbols
    = "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ lambda λ "
      "mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω ell ℓ";
constexpr auto uprightSymbols
    = "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω langle ⟨ rangle ⟩ prime ′ "
      "partial ∂ nabla ∇ times × cdot · pm ± circ ° degree ° infty ∞ approx ≈ sim ∼ le ≤ leq ≤ ge ≥ geq ≥ ast ∗ "
      "propto ∝ int ∫ sum ∑ log log ln ln exp exp max max min min { { } } % % _ _ $ $ # # & &amp;";

std::optional<std::string> symbolIn(const char* table, const std::string& command)
{
    const Names words = split(table, " ");
    for (std::size_t i = 0; i < words.size(); i += 2)
        if (words[i] == command)
            return words[i + 1];
    return std::nullopt;
}

bool isLetter(char letter)
{
    return std::isalpha(static_cast<unsigned char>(letter)) != 0;
}

/// Sets what stands between two dollars.
class MathSetter {
public:
    explicit MathSetter(std::string_view source)
        : m_rest(source)
    {
    }

    std::string all()
    {
        const std::string html = sequence({});
        return m_rest.empty() ? html : throw UsageError("it has a }} with no {{");
    }

private:
    struct Mode {
        bool upright = false;
        int depth = 0;
    };

    char take()
    {
        if (m_rest.empty())
            throw UsageError("it ends too early");
        const char next = m_rest.front();
        m_rest.remove_prefix(1);
        return next;
    }

    std::string sequence(Mode mode)
    {
        std::string html;
        while (!m_rest.empty() && m_rest.front() != '}')
            html += atom(mode);
        return html;
    }

    std::string argument(Mode mode)
    {
        while (m_rest.starts_with(' '))
            take();
        return atom(mode);
    }

    std::string atom(Mode mode)
    {
        if (++mode.depth > 32)
            throw UsageError("it nests too deeply");
        switch (const char next = take()) {
        case '{': {
            std::string html = sequence(mode);
            take();
            return html;
        }
        case '_': return "<sub>" + argument(mode) + "</sub>";
        case '^': return raised(argument(mode));
        case '\\': return command(mode);
        case '\'': return "′";
        case '-': return "−";
        case '~': return "&nbsp;";
        case ' ': return mode.upright ? " " : "";
        case '=': return " = ";
        default: return isLetter(next) ? slanted({next}, mode) : htmlOfText(wholeCharacter(next));
        }
    }

    /// Primes and degrees stand high by themselves.
    static std::string raised(const std::string& html)
    {
        return html == "′" || html == "°" ? html : "<sup>" + html + "</sup>";
    }

    static std::string slanted(const std::string& letter, Mode mode)
    {
        return mode.upright ? letter : "<i>" + letter + "</i>";
    }

    std::string wholeCharacter(char first)
    {
        std::string bytes{first};
        while (!m_rest.empty() && (static_cast<unsigned char>(m_rest.front()) & 0xc0U) == 0x80U)
            bytes += take();
        return bytes;
    }

    std::string command(Mode mode)
    {
        std::string name = wholeCharacter(take());
        while (isLetter(name[0]) && !m_rest.empty() && isLetter(m_rest.front()))
            name += take();
        if (name == "overline" || name == "bar")
            return "<span style='text-decoration: overline'>" + argument(mode) + "</span>";
        if (name == "mathrm" || name == "text")
            return argument({true, mode.depth});
        if (name == "mathbf")
            return "<b>" + argument({true, mode.depth}) + "</b>";
        if (name == "left" || name == "right" || name == "!")
            return {};
        if (name == "," || name == " " || name == "quad")
            return name == "," ? "&#8239;" : "&nbsp;";
        if (const auto letter = symbolIn(slantedSymbols, name))
            return slanted(*letter, mode);
        if (auto symbol = symbolIn(uprightSymbols, name))
            return std::move(*symbol);
        throw UsageError("\\{} is not among the commands that labels take", name);
    }

    std::string_view m_rest;
};

/// The next dollar that no backslash escapes.
std::size_t nextDollar(const std::string& label, std::size_t from)
{
    std::size_t found = label.find('$', from);
    while (found != std::string::npos && found > 0 && label[found - 1] == '\\')
        found = label.find('$', found + 1);
    return found;
}

bool enclosesTex(const std::string& label, std::size_t open, std::size_t close)
{
    return close != std::string::npos && close > open + 1 && label[open + 1] != ' ' && label[close - 1] != ' '
           && std::isdigit(static_cast<unsigned char>(label[close + 1])) == 0;
}

} // namespace

std::string htmlOfText(std::string text)
{
    for (const auto& [character, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}})
        boost::replace_all(text, character, entity);
    return text;
}

std::optional<std::string> htmlOfTex(const std::string& label)
{
    const auto plain = [&](std::size_t begin, std::size_t end) {
        return htmlOfText(boost::replace_all_copy(label.substr(begin, end - begin), "\\$", "$"));
    };
    std::string html;
    std::size_t done = 0;
    for (std::size_t open = nextDollar(label, 0); open != std::string::npos;) {
        const std::size_t close = nextDollar(label, open + 1);
        if (!enclosesTex(label, open, close)) {
            open = close;
            continue;
        }
        html += plain(done, open) + MathSetter(std::string_view(label).substr(open + 1, close - open - 1)).all();
        open = nextDollar(label, done = close + 1);
    }
    if (done == 0)
        return std::nullopt;
    return boost::erase_all_copy(html + plain(done, label.size()), "</i><i>");
}

} // namespace halocline
