#include "tests/stand_in/ptx_text.h"

#include <algorithm>

namespace halocline::test {
namespace {

Names wordsOf(std::string_view text)
{
    Names words = split(text, " \t\n,{}()=");
    std::erase(words, "");
    return words;
}

std::string withoutComments(std::string_view module)
{
    std::string text;
    for (const std::string& line : split(module, "\n"))
        if (!line.starts_with(".version") && !line.starts_with(".target") && !line.starts_with(".address_size"))
            text += line.substr(0, line.find("//")) + '\n';
    return text;
}

PtxStatement statementOf(std::string_view text)
{
    PtxStatement statement{.words = wordsOf(text), .text = trimmed(text)};
    const auto takeFirst = [&] {
        std::string word = statement.words.front();
        statement.words.erase(statement.words.begin());
        return word;
    };
    if (statement.words.front().starts_with('@'))
        statement.guard = takeFirst().substr(1);
    statement.head = takeFirst();
    return statement;
}

/// Reads from just after the opening brace, and leaves `rest` just after the closing one.
std::vector<PtxStatement> takeBody(std::string_view& rest)
{
    std::vector<PtxStatement> body;
    for (int depth = 1; depth > 0;) {
        rest.remove_prefix(rest.find_first_not_of(" \t\n;"));
        std::size_t length = 1;
        if (rest[0] == '{' || rest[0] == '}') {
            depth += rest[0] == '{' ? 1 : -1;
        } else {
            length = rest[0] == '$' ? rest.find(':') + 1 : rest.find(';');
            body.push_back(statementOf(rest.substr(0, length)));
        }
        rest.remove_prefix(length);
    }
    return body;
}

/// A function's result is declared before its name.
std::string nameIn(const Names& header)
{
    const auto keyword
        = std::ranges::find_if(header, [](const std::string& word) { return word == ".entry" || word == ".func"; });
    const auto isName = [](const std::string& word) {
        return !word.starts_with('.') && !word.starts_with("func_retval") && !parseInteger(word);
    };
    return *std::find_if(keyword, header.end(), isName);
}

} // namespace

PtxText::PtxText(std::string_view module)
{
    const std::string text = withoutComments(module);
    std::string_view rest = text;
    for (std::size_t end = 0; (end = rest.find_first_of("{;=")) != std::string_view::npos;) {
        end = rest[end] == '=' ? rest.find(';') : end;
        const std::string_view front = rest.substr(0, end);
        const bool hasBody = rest[end] == '{';
        rest.remove_prefix(end + 1);
        if (hasBody)
            functions[nameIn(wordsOf(front))] = {wordsOf(front), takeBody(rest)};
        else if (front.find(".func") == std::string_view::npos)
            variables.push_back(statementOf(front));
    }
}

} // namespace halocline::test
