#include "compute/service/recipe.h"

#include "compute/analysis/analyses.h"
#include "compute/core/files.h"
#include "compute/core/json.h"
#include "compute/request/field_in_file.h"
#include "compute/request/runs.h"

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

namespace halocline {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr auto formatName = "halocline-recipe";
/// Version 2 adds pins and a page. A recipe with neither is written as version 1, which every release reads.
constexpr int newestVersion = 2;
constexpr std::size_t largestRecipe = std::size_t{16} << 20;

Json jsonOf(const Option& option, const Names& texts)
{
    if (option.form == Option::Form::Flag)
        return true;
    return option.form == Option::Form::List ? Json(texts) : Json(texts[0]);
}

/// People who edit a recipe write 3 for "3", and one text for a list of one.
Names textsOf(const Option& option, const Json& value)
{
    if (option.form == Option::Form::Flag)
        return value.get<bool>() ? Names{"on"} : Names();
    if (option.form == Option::Form::List && value.is_array())
        return value.get<Names>();
    return {value.is_number() ? value.dump() : value.get<std::string>()};
}

void readOption(Request& request, const std::string& name, const Json& value)
{
    const OptionOf<Request>* option = requestOption(request.analysis, name);
    if (!option)
        throw Error("'{}' is no option of {}.", name, nameOf(request.analysis));
    option->assign(request, textsOf(*option, value));
}

Recipe plainRecipeFrom(const Json& json)
{
    const auto entry = std::ranges::find(analyses(), json.at("analysis").get<std::string>(), &AnalysisEntry::name);
    if (entry == analyses().end())
        throw Error("This Halocline has no analysis {}.", json.at("analysis").dump());
    Recipe recipe{{.analysis = entry->analysis, .files = json.at("files")}, json.value("figure", Json::object())};
    const Json options = json.value("options", Json::object());
    for (const auto& [name, value] : options.items())
        readOption(recipe.request, name, value);
    return recipe;
}

Recipe pinnedRecipeFrom(const Json& json)
{
    Recipe recipe = plainRecipeFrom(json);
    for (const Json& pin : json.value("pins", Json::array()))
        recipe.pins.push_back(plainRecipeFrom(pin));
    return recipe;
}

Recipe fromJson(const Json& json)
{
    if (!json.is_object() || json.value("format", "") != formatName)
        throw Error("It is not a Halocline recipe.");
    // Numbers are read as doubles, since the library would let one wrap around on its way into an int.
    if (const double version = json.at("version"); version < 1 || version > newestVersion)
        throw Error("It has format version {}, and this Halocline reads up to version {}; a newer release may open it.",
                    version, newestVersion);
    Recipe recipe = pinnedRecipeFrom(json);
    recipe.scene = json.value("scene", Json::object());
    const Json page = json.value("page", Json::object());
    for (const Json& panel : page.value("panels", Json::array()))
        recipe.page.emplace_back(pinnedRecipeFrom(panel)).panel
            = static_cast<std::size_t>(std::clamp(panel.value("panel", 1.0), 1.0, 1e9)) - 1;
    recipe.pageFigure = page.value("figure", Json::object());
    return recipe;
}

Json plainJsonOf(const Recipe& recipe)
{
    Json json{
        {"analysis", nameOf(recipe.request.analysis)}, {"files", recipe.request.files}, {"options", Json::object()}};
    for (const OptionOf<Request>& option : requestOptions())
        if (const Names texts = option.textsIn(recipe.request);
            option.serves(recipe.request.analysis) && !texts.empty())
            json["options"][option.name] = jsonOf(option, texts);
    if (!recipe.figure.empty())
        json["figure"] = recipe.figure;
    return json;
}

Json pinnedJsonOf(const Recipe& recipe)
{
    Json json = plainJsonOf(recipe);
    for (const Recipe& pin : recipe.pins)
        json["pins"].push_back(plainJsonOf(pin));
    return json;
}

/// JSON holds only UTF-8, so any other path is spelled as its bytes. No plain path of a recipe has two slashes
/// together.
constexpr std::string_view bytesMark = "bytes://";

std::string spelledPath(const std::string& path)
{
    return isUtf8(path) ? path : std::string(bytesMark) + boost::algorithm::hex(path);
}

std::string pathSpelledAs(const std::string& text)
{
    try {
        return text.starts_with(bytesMark) ? boost::algorithm::unhex(text.substr(bytesMark.size())) : text;
    } catch (const boost::algorithm::hex_decode_error&) {
        throw Error("The path {} should end in pairs of hexadecimal digits.", text);
    }
}

} // namespace

void changePaths(Request& request, const std::function<fs::path(const std::string&)>& change)
{
    // A folder is often typed with a slash at its end.
    const auto changed
        = [&](const std::string& path) { return change(path.substr(0, path.find_last_not_of('/') + 1)).string(); };
    std::ranges::transform(request.files, request.files.begin(), changed);
    for (const OptionOf<Request>& option : requestOptions()) {
        Names paths = option.isPath ? option.textsIn(request) : Names();
        for (std::string& path : paths)
            path = option.name == "grid" && path == noGridFiles ? path : changed(path);
        if (!paths.empty())
            option.assign(request, paths);
    }
    for (Setting<RunFiles>& run : request.runs)
        if (run.fault().empty() && run.isGiven())
            run = run->name + "=" + changed(run->path);
    // These are formulas, unless they name a file from here or from there. A field's name after it stays as it is.
    for (std::string* text : {&request.mask, &request.weights})
        if (text->find_first_of("./") != std::string::npos
            && (FieldInFile::parse(*text) || FieldInFile::parse(changed(*text))))
            *text = changed(*text);
}

std::vector<Request*> requestsIn(Recipe& recipe)
{
    std::vector<Request*> requests;
    const auto addWithPins = [&](Recipe& each) {
        requests.push_back(&each.request);
        for (Recipe& pin : each.pins)
            requests.push_back(&pin.request);
    };
    addWithPins(recipe);
    std::ranges::for_each(recipe.page, addWithPins);
    return requests;
}

std::string recipeText(Recipe recipe, const fs::path& folder)
{
    for (Request* request : requestsIn(recipe))
        changePaths(*request, [&](const std::string& file) {
            const fs::path absolute = fs::absolute(file).lexically_normal();
            return spelledPath(folder.empty() ? absolute
                                              : fs::relative(absolute.parent_path(), folder) / absolute.filename());
        });
    Json json{{"format", formatName}, {"version", recipe.pins.empty() && recipe.page.empty() ? 1 : newestVersion}};
    json.update(pinnedJsonOf(recipe));
    if (!recipe.scene.empty())
        json["scene"] = recipe.scene;
    for (const Recipe& part : recipe.page)
        json["page"]["panels"].emplace_back(pinnedJsonOf(part))["panel"] = part.panel + 1;
    if (!recipe.page.empty())
        json["page"]["figure"] = recipe.pageFigure;
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Recipe parseRecipe(const std::string& text, const fs::path& folder, const std::string& origin)
{
    try {
        Recipe recipe = fromJson(parseShallowJson<Json>(text));
        for (Request* request : requestsIn(recipe))
            changePaths(*request, [&](const std::string& file) {
                const fs::path path = folder / pathSpelledAs(file);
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
    for (const Setting<RunFiles>& run : std::exchange(request.runs, {}))
        std::ranges::copy(filesOfRun(run->path), std::back_inserter(paths));
    changePaths(request, [&](const std::string& file) { return fs::path(paths.emplace_back(file)); });
    return paths;
}

Names allInputPaths(Recipe recipe)
{
    Names paths;
    for (const Request* request : requestsIn(recipe))
        std::ranges::copy(inputPaths(*request), std::back_inserter(paths));
    return paths;
}

} // namespace halocline
