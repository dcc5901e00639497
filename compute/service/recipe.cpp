#include "compute/service/recipe.h"

#include "compute/analysis/analyses.h"
#include "compute/core/files.h"
#include "compute/core/json.h"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace halocline {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr auto formatName = "halocline-recipe";
constexpr int formatVersion = 1;
constexpr std::size_t largestRecipe = std::size_t{16} << 20;

template <class Visit>
void forEachSetOption(const Request& request, Visit visit)
{
    for (const Option& option : requestOptions())
        std::visit(
            [&](auto member) {
                if (option.serves(request.analysis) && request.*member != Request().*member)
                    visit(option.name, request.*member);
            },
            option.member);
}

void readOption(Request& request, const std::string& name, const Json& value)
{
    const auto option = std::ranges::find(requestOptions(), name, &Option::name);
    if (option == requestOptions().end() || !option->serves(request.analysis))
        throw Error("'{}' is no option of {}.", name, nameOf(request.analysis));
    std::visit(
        [&]<class Value>(Value Request::* member) {
            // People who edit a recipe write 3 for "3", and one text for a list of one.
            const Json text = value.is_number() ? Json(value.dump()) : value;
            request.*member
                = (std::is_same_v<Value, Names> && text.is_string() ? Json::array({text}) : text).template get<Value>();
        },
        option->member);
}

Recipe fromJson(const Json& json)
{
    if (!json.is_object() || json.value("format", "") != formatName)
        throw Error("It is not a Halocline recipe.");
    if (const int version = json.at("version"); version != formatVersion)
        throw Error("It has format version {}, and this Halocline reads version {}; a newer release may open it.",
                    version, formatVersion);
    const auto entry = std::ranges::find(analyses(), json.at("analysis").get<std::string>(), &AnalysisEntry::name);
    if (entry == analyses().end())
        throw Error("This Halocline has no analysis {}.", json.at("analysis").dump());
    Recipe recipe{{.analysis = entry->analysis, .files = json.at("files")}, json.value("figure", Json::object())};
    const Json options = json.value("options", Json::object());
    for (const auto& [name, value] : options.items())
        readOption(recipe.request, name, value);
    return recipe;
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

} // namespace

void changePaths(Request& request, const std::function<fs::path(const std::string&)>& change)
{
    // A folder is often typed with a slash at its end.
    const auto changed
        = [&](const std::string& path) { return change(path.substr(0, path.find_last_not_of('/') + 1)).string(); };
    std::ranges::transform(request.files, request.files.begin(), changed);
    for (const Option& option : requestOptions())
        if (option.valueName == "FILE")
            if (std::string& file = request.*std::get<std::string Request::*>(option.member); !file.empty())
                file = changed(file);
}

std::string recipeText(Recipe recipe, const fs::path& folder)
{
    changePaths(recipe.request, [&](const std::string& file) {
        const fs::path absolute = fs::absolute(file).lexically_normal();
        return folder.empty() ? absolute : fs::relative(absolute.parent_path(), folder) / absolute.filename();
    });
    Json json{{"format", formatName},
              {"version", formatVersion},
              {"analysis", nameOf(recipe.request.analysis)},
              {"files", recipe.request.files},
              {"options", Json::object()}};
    forEachSetOption(recipe.request, [&](std::string_view name, const auto& value) { json["options"][name] = value; });
    if (!recipe.figure.empty())
        json["figure"] = recipe.figure;
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Recipe parseRecipe(const std::string& text, const fs::path& folder, const std::string& origin)
{

    try {
        Recipe recipe = fromJson(parseShallowJson<Json>(text));
        changePaths(recipe.request, [&](const std::string& file) {
            const fs::path path = folder / file;
            return fs::weakly_canonical(path.parent_path()) / path.filename();
        });
        return recipe;
    } catch (const Json::exception& error) {
        throw Error("The recipe {} is damaged: {}.", origin, causeOf(error));
    } catch (const Error& error) {
        throw Error("The recipe {} cannot be used. {}", origin, error.what());
    }
}

Recipe readRecipe(const fs::path& path)
{
    return parseRecipe(readFile(path, largestRecipe), fs::absolute(path).parent_path(), path.string());
}

Names inputPaths(Request request)
{
    Names paths;
    changePaths(request, [&](const std::string& file) { return fs::path(paths.emplace_back(file)); });
    return paths;
}

std::string commandLine(const Recipe& recipe)
{
    Names words{"halocline", nameOf(recipe.request.analysis)};
    for (const std::string& file : recipe.request.files)
        words.push_back(shellWord(file.starts_with('-') ? "./" + file : file));
    if (recipe.request.files.empty())
        words.emplace_back("--demo");
    const auto add = [&](std::string_view name, const std::string& value) {
        // Joined by =, a value that starts with a minus cannot be taken for an option.
        if (value.starts_with('-'))
            words.push_back(fmt::format("--{}={}", name, shellWord(value)));
        else
            words.push_back(
                fmt::format("{} {}", name == "variable" ? "-v" : fmt::format("--{}", name), shellWord(value)));
    };
    forEachSetOption(recipe.request, [&]<class Value>(std::string_view name, const Value& value) {
        if constexpr (std::is_same_v<Value, bool>)
            words.push_back(fmt::format("--{}", name));
        else
            for (const std::string& each : Names{value})
                add(name, each);
    });
    for (const auto& [name, value] : recipe.figure)
        value == "on" && name != "title" && !name.ends_with("label") ? words.push_back("--" + name) : add(name, value);
    return join(words, " ");
}

} // namespace halocline
