#include "compute/formula/tokens.h"

#include "compute/core/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace halocline {
namespace {

struct Spelling {
    std::string_view typed;
    std::string_view meant;
};

// Longer spellings come first. The typographic ones arrive with text pasted from papers and word processors.
constexpr auto spellings = std::to_array<Spelling>(
    {{"**", "^"},  {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"&&", "and"}, {"||", "or"},
     {"&", "and"}, {"|", "or"},  {"!", "not"}, {"+", "+"},   {"-", "-"},   {"*", "*"},    {"/", "/"},
     {"^", "^"},   {"(", "("},   {")", ")"},   {",", ","},   {"<", "<"},   {">", ">"},    {"=", "="},
     {"'", "'"},   {"′", "'"},   {"’", "'"},   {"−", "-"},   {"×", "*"},   {"·", "*"},    {"≤", "<="},
     {"≥", ">="},  {"≠", "!="},  {" ", ""},    {"\t", ""},   {"\n", ""},   {"\r", ""},    {"\u00a0", ""}});

const Spelling* spellingAt(std::string_view rest)
{
    const auto* const found
        = std::ranges::find_if(spellings, [&](const Spelling& s) { return rest.starts_with(s.typed); });
    return found == spellings.end() ? nullptr : found;
}

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool isKeyword(std::string_view word)
{
    return word == "and" || word == "or" || word == "not";
}

bool continuesCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

std::size_t wordLength(std::string_view rest)
{
    const auto isLetter = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) > 127;
    };
    std::size_t length = 0;
    while (length < rest.size() && (isLetter(rest[length]) || (length > 0 && isDigit(rest[length])))
           && !spellingAt(rest.substr(length)))
        ++length;
    return length;
}

std::size_t charactersIn(std::string_view text)
{
    return text.size() - std::ranges::count_if(text, continuesCharacter);
}

std::string marked(std::string_view formula, std::size_t offset)
{
    constexpr std::size_t context = 50;
    std::size_t begin = offset > context ? offset - context : 0;
    std::size_t end = std::min(formula.size(), offset + context);
    while (begin > 0 && continuesCharacter(formula[begin]))
        --begin;
    while (end < formula.size() && continuesCharacter(formula[end]))
        ++end;
    return fmt::format("  {}\n  {:>{}}", formula.substr(begin, end - begin), '^',
                       charactersIn(formula.substr(begin, offset - begin)) + 1);
}

/// Reads the token at `offset` and moves past it. Blanks give an operator with no text.
Token nextToken(std::string_view formula, std::size_t& offset)
{
    const std::string_view rest = formula.substr(offset);
    Token token{.kind = Token::Kind::Operator, .offset = offset};
    if (const Spelling* spelling = spellingAt(rest)) {
        token.text = spelling->meant;
        offset += spelling->typed.size();
    } else if (isDigit(rest[0]) || rest[0] == '.') {
        const auto [end, status] = std::from_chars(rest.data(), rest.data() + rest.size(), token.number);
        if (status != std::errc{})
            throw FormulaError(formula, offset, "This is not a number that float64 can hold.");
        token.kind = Token::Kind::Number;
        token.text = rest.substr(0, end - std::to_address(rest.begin()));
        offset += token.text.size();
    } else if (rest[0] == '`') {
        const auto close = rest.find('`', 1);
        if (close == std::string_view::npos)
            throw FormulaError(formula, offset, "This back quote is never closed.");
        token = {Token::Kind::QuotedName, std::string(rest.substr(1, close - 1)), 0, offset};
        offset += close + 1;
    } else if (const auto close = rest[0] == '[' ? rest.find(']') : std::string_view::npos;
               close != std::string_view::npos) {
        token = {Token::Kind::Units, trimmed(rest.substr(1, close - 1)), 0, offset};
        offset += close + 1;
    } else if (const std::size_t length = wordLength(rest); length > 0) {
        token.text = rest.substr(0, length);
        token.kind = isKeyword(token.text) ? Token::Kind::Operator : Token::Kind::Name;
        offset += length;
    } else {
        throw FormulaError(formula, offset, "This character has no meaning here. Put an unusual name in back quotes.");
    }
    return token;
}

} // namespace

FormulaError::FormulaError(std::string_view formula, std::size_t byteOffset, const std::string& cause)
    : UsageError("Column {}: {}\n{}", charactersIn(formula.substr(0, byteOffset)) + 1, cause,
                 marked(formula, byteOffset))
    , m_column(charactersIn(formula.substr(0, byteOffset)) + 1)
{
}

std::vector<Token> tokenize(std::string_view formula)
{
    std::vector<Token> tokens;
    for (std::size_t offset = 0; offset < formula.size();) {
        Token token = nextToken(formula, offset);
        if (token.kind != Token::Kind::Operator || !token.text.empty())
            tokens.push_back(std::move(token));
    }
    tokens.push_back({.offset = formula.size()});
    return tokens;
}

std::string quotedName(std::string_view name)
{
    const bool plain = !name.empty() && wordLength(name) == name.size() && !isKeyword(name);
    return plain ? std::string(name) : fmt::format("`{}`", name);
}

} // namespace halocline
