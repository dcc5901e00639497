#include "compute/formula/parser.h"

#include <algorithm>
#include <optional>

namespace halocline {
namespace {

using Operators = std::initializer_list<std::string_view>;

/// Recursive descent, from the loosest binding to the tightest. Chains are loops, so only nesting uses the stack.
class Parser {
public:
    explicit Parser(std::string_view text)
        : m_text(text)
        , m_tokens(tokenize(text))
    {
    }

    Formula parse()
    {
        const bool hasUnits = atName() && m_tokens[1].kind == Token::Kind::Units;
        if (atName() && isOperator(m_tokens[hasUnits ? 2 : 1], {"="})) {
            m_formula.name = m_tokens[0].text;
            m_formula.units = hasUnits ? m_tokens[1].text : "";
            m_next = hasUnits ? 3 : 2;
        }
        disjunction();
        if (peek().kind == Token::Kind::Units)
            fail("Square brackets hold the units of a name, as in h [m] = PH/9.81. For a part of a field, use "
                 "--select.");
        if (peek().kind != Token::Kind::End)
            fail(peek().text == "=" ? "Use == to compare."
                                    : fmt::format("An operator is missing before '{}'.", peek().text));
        return std::move(m_formula);
    }

private:
    using Rule = std::size_t (Parser::*)();

    std::size_t disjunction() { return chain({"or"}, &Parser::conjunction); }
    std::size_t conjunction() { return chain({"and"}, &Parser::negation); }
    std::size_t sum() { return chain({"+", "-"}, &Parser::quotient); }

    std::size_t negation()
    {
        const Token* token = accept({"not"});
        return token ? applied(*token, {nested(&Parser::negation)}) : comparison();
    }

    /// `a < b < c` means both comparisons, as it does on paper.
    std::size_t comparison()
    {
        std::size_t left = sum();
        std::optional<std::size_t> all;
        while (const Token* token = accept({"<", "<=", ">", ">=", "==", "!="})) {
            const std::size_t right = sum();
            const std::size_t test = applied(*token, {std::exchange(left, right), right});
            all = all ? applied({.text = "and", .offset = token->offset}, {*all, test}) : test;
        }
        return all.value_or(left);
    }

    std::size_t quotient()
    {
        Syntax product{Syntax::Kind::Product, "*", 0, {}, peek().offset};
        product.args.push_back(signedFactor());
        while (const Token* token = accept({"*", "/"})) {
            product.text += token->text;
            product.args.push_back(signedFactor());
        }
        return product.args.size() == 1 ? product.args[0] : add(std::move(product));
    }

    std::size_t signedFactor()
    {
        const Token* token = accept({"-", "+"});
        if (!token)
            return juxtaposition();
        const std::size_t operand = nested(&Parser::signedFactor);
        return token->text == "+" ? operand : applied(*token, {operand});
    }

    /// `w'T'`
    std::size_t juxtaposition()
    {
        Syntax product{Syntax::Kind::Product, "*", 0, {}, peek().offset};
        product.args.push_back(power());
        while (isOperator(m_tokens[m_next - 1], {"'"}) && (atName() || isOperator(peek(), {"("}))) {
            product.text += '*';
            product.args.push_back(power());
        }
        return product.args.size() == 1 ? product.args[0] : add(std::move(product));
    }

    std::size_t power()
    {
        std::size_t base = primary();
        while (const Token* prime = accept({"'"}))
            base = applied(*prime, {base});
        const Token* token = accept({"^"});
        return token ? applied(*token, {base, nested(&Parser::signedFactor)}) : base;
    }

    std::size_t primary()
    {
        if (accept({"("})) {
            const std::size_t inner = nested(&Parser::disjunction);
            expectClose();
            return inner;
        }
        const Token& token = peek();
        if (token.kind != Token::Kind::Number && !atName())
            fail(token.kind == Token::Kind::End ? "The formula ends where a value should follow."
                                                : fmt::format("A value is missing before '{}'.", token.text));
        ++m_next;
        if (token.kind == Token::Kind::Name && accept({"("}))
            return call(token);
        const auto kind = token.kind == Token::Kind::Number ? Syntax::Kind::Number : Syntax::Kind::Name;
        return add({kind, token.text, token.number, {}, token.offset});
    }

    std::size_t call(const Token& function)
    {
        Syntax node{Syntax::Kind::Call, function.text, 0, {}, function.offset};
        do
            node.args.push_back(nested(&Parser::disjunction));
        while (accept({","}));
        expectClose();
        return add(std::move(node));
    }

    std::size_t chain(Operators operators, Rule operand)
    {
        std::size_t left = (this->*operand)();
        while (const Token* token = accept(operators))
            left = applied(*token, {left, (this->*operand)()});
        return left;
    }

    std::size_t nested(Rule rule)
    {
        if (++m_depth > maxFormulaNesting)
            fail(fmt::format("The formula nests deeper than the limit of {}.", maxFormulaNesting));
        const std::size_t node = (this->*rule)();
        --m_depth;
        return node;
    }

    std::size_t applied(const Token& token, std::vector<std::size_t> args)
    {
        return add({Syntax::Kind::Operator, token.text, 0, std::move(args), token.offset});
    }

    std::size_t add(Syntax node)
    {
        m_operations += node.kind == Syntax::Kind::Product ? node.args.size() - 1 : !node.args.empty();
        if (m_operations > maxFormulaOperations)
            fail(fmt::format("The formula has more than the limit of {} operations.", maxFormulaOperations));
        m_formula.nodes.push_back(std::move(node));
        return m_formula.nodes.size() - 1;
    }

    static bool isOperator(const Token& token, Operators operators)
    {
        return token.kind == Token::Kind::Operator && std::ranges::find(operators, token.text) != operators.end();
    }

    void expectClose()
    {
        if (!accept({")"}))
            fail("A closing bracket is missing here.");
    }

    const Token* accept(Operators operators) { return isOperator(peek(), operators) ? &m_tokens[m_next++] : nullptr; }
    [[nodiscard]] const Token& peek() const { return m_tokens[m_next]; }
    [[nodiscard]] bool atName() const
    {
        return peek().kind == Token::Kind::Name || peek().kind == Token::Kind::QuotedName;
    }
    [[noreturn]] void fail(const std::string& cause) const { throw FormulaError(m_text, peek().offset, cause); }

    std::string_view m_text;
    std::vector<Token> m_tokens;
    std::size_t m_next = 0;
    std::size_t m_operations = 0;
    int m_depth = 0;
    Formula m_formula;
};

} // namespace

Formula parseFormula(std::string_view text)
{
    if (text.size() > maxFormulaBytes)
        throw FormulaError(text, 0, fmt::format("The formula is longer than the limit of {} bytes.", maxFormulaBytes));
    return Parser(text).parse();
}

} // namespace halocline
