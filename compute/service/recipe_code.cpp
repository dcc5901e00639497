#include "compute/analysis/analyses.h"
#include "compute/core/json.h"
#include "compute/service/recipe.h"

#include <boost/algorithm/string/replace.hpp>

namespace halocline {
namespace {

/// Those of the request and then those of the figure.
std::vector<std::pair<const Option*, Names>> givenOptions(const Recipe& recipe)
{
    std::vector<std::pair<const Option*, Names>> given;
    for (const OptionOf<Request>& option : requestOptions())
        if (const Names texts = option.textsIn(recipe.request);
            option.serves(recipe.request.analysis) && !texts.empty())
            given.emplace_back(&option, texts);
    for (const auto& [name, text] : recipe.figure)
        if (const auto option = std::ranges::find(figureOptions(), name, &Option::name);
            option != figureOptions().end())
            given.emplace_back(&*option, Names{text});
    return given;
}

std::string shellWord(const std::string& text)
{
    constexpr auto plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string::npos)
        return text;
    if (text.find('\'') != std::string::npos && text.find_first_of("\"$`\\!") == std::string::npos)
        return '"' + text + '"';
    return "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
}

void appendOption(Names& words, const Option& option, const std::string& text)
{
    if (option.form == Option::Form::Flag)
        words.push_back(fmt::format("--{}", option.name));
    else if (text.starts_with('-')) // Joined by =, it cannot be taken for an option.
        words.push_back(fmt::format("--{}={}", option.name, shellWord(text)));
    else if (option.letter != 0)
        words.push_back(fmt::format("-{} {}", option.letter, shellWord(text)));
    else
        words.push_back(fmt::format("--{} {}", option.name, shellWord(text)));
}

/// A string of JSON is one of Python too. Text that is not UTF-8 goes as bytes.
std::string pythonText(const std::string& text)
{
    if (isUtf8(text))
        return nlohmann::json(text).dump();
    std::string bytes;
    for (const unsigned char byte : text)
        bytes += fmt::format("\\x{:02x}", byte);
    return "b\"" + bytes + '"';
}

std::string pythonTexts(Names texts)
{
    std::ranges::transform(texts, texts.begin(), pythonText);
    return texts.size() == 1 ? texts[0] : "[" + join(texts) + "]";
}

} // namespace

std::string commandLine(const Recipe& recipe)
{
    Names words{"halocline", nameOf(recipe.request.analysis)};
    for (const std::string& file : recipe.request.files)
        words.push_back(shellWord(file.starts_with('-') ? "./" + file : file));
    if (recipe.request.files.empty() && recipe.request.runs.empty())
        words.emplace_back("--demo");
    for (const auto& [option, texts] : givenOptions(recipe))
        for (const std::string& text : texts)
            appendOption(words, *option, text);
    return join(words, " ");
}

std::string pythonCall(const Recipe& recipe)
{
    const Request& request = recipe.request;
    Names arguments;
    if (!request.files.empty() || request.runs.empty())
        arguments.push_back(request.files.empty() ? "demo=True" : pythonTexts(request.files));
    for (const auto& [option, texts] : givenOptions(recipe))
        arguments.push_back(fmt::format("{}={}", boost::replace_all_copy(std::string(option->name), "-", "_"),
                                        option->form == Option::Form::Flag ? "True" : pythonTexts(texts)));
    if (request.analysis == Analysis::Field)
        arguments.emplace_back("output=\"field.png\"");
    return fmt::format("halocline.{}({})", nameOf(request.analysis), join(arguments));
}

} // namespace halocline
