#include "compute/io/formats/zarr_metadata.h"

#include "compute/core/error.h"
#include "compute/core/json.h"

#include <boost/beast/core/detail/base64.hpp>
#include <charconv>
#include <nlohmann/json.hpp>

namespace halocline {
namespace {

using Json = nlohmann::json;

/// Python writes NaN and Infinity bare, which JSON forbids.
std::string withQuotedNonNumbers(std::string_view text)
{
    std::string out;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size();) {
        std::size_t length = quoted && text[i] == '\\' ? 2 : 1;
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"})
            length = !quoted && text.substr(i).starts_with(word) ? word.size() : length;
        quoted = quoted != (text[i] == '"');
        const std::string_view quote = length > 2 ? "\"" : "";
        out.append(quote).append(text.substr(i, length)).append(quote);
        i += length;
    }
    return out;
}

Json parsed(const std::string& text)
{

    return text.empty() ? Json::object() : parseShallowJson<Json>(withQuotedNonNumbers(text));
}

/// The members of an object are named "object/member".
void addAttributes(const Json& object, const std::string& prefix, Attributes& attributes)
{
    for (const auto& [name, value] : object.items()) {
        if (value.is_object()) {
            addAttributes(value, prefix + name + "/", attributes);
            continue;
        }
        Attribute& attribute = attributes[prefix + name];
        for (const Json& item : value) {
            attribute.isInteger = item.is_number_integer();
            if (item.is_number())
                attribute.numbers.push_back(item);
            else if (item.is_string())
                attribute.text += (attribute.text.empty() ? "" : " ") + item.get<std::string>();
        }
    }
}

Shape shapeIn(const Json& list)
{
    Shape shape;
    for (const Json& extent : list.get_ref<const Json::array_t&>()) {
        if (!extent.is_number_unsigned() || extent.get<double>() > 0x1p50)
            throw Error("A shape in its metadata is impossible.");
        shape.push_back(extent);
    }
    return shape;
}

double realFill(const Json& value, ElementType element)
{
    if (value.is_null())
        return 0;
    if (!value.is_string())
        return value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
    const auto& text = value.get_ref<const std::string&>();
    if (!text.starts_with("0x"))
        return parseNumber(text).value_or(gap);
    std::uint64_t bits = 0;
    std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
    return isSingle(element.scalar()) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                      : std::bit_cast<double>(bits);
}

std::complex<double> fillOf(const Json& value, ElementType element)
{
    return value.is_array() ? std::complex(realFill(value.at(0), element), realFill(value.at(1), element))
                            : realFill(value, element);
}

void addCompressor(ZarrArray& array, const std::string& name)
{
    static const std::map<std::string, Compressor> known{{"zlib", Compressor::Zlib},
                                                         {"gzip", Compressor::Gzip},
                                                         {"zstd", Compressor::Zstd},
                                                         {"blosc", Compressor::Blosc}};
    const auto found = known.find(name.starts_with("numcodecs.") ? name.substr(10) : name);
    if (found == known.end() || array.coding.compressor != Compressor::None || array.checksum)
        array.unsupported = name;
    else
        array.coding.compressor = found->second;
}

std::optional<ElementType> zarrType(const Json& name)
{
    try {
        return name.is_string() ? std::optional(ElementType::parse(name.get<std::string>())) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

ZarrArray arrayOf2(const Json& json, ElementType element)
{
    ZarrArray array{.shape = shapeIn(json.at("shape")),
                    .coding = {element, shapeIn(json.at("chunks"))},
                    .fortran = json.at("order") == "F",
                    .keySeparator = json.value("dimension_separator", Json()) == "/" ? '/' : '.',
                    .fill = fillOf(json.value("fill_value", Json()), element)};
    for (const Json& filter : json.value("filters", Json())) {
        const bool shuffles = filter.at("id") == "shuffle" && filter.value("elementsize", Json(4)) == element.bytes;
        if (shuffles && array.coding.compressor == Compressor::None && !array.coding.shuffled)
            array.coding.shuffled = true;
        else
            addCompressor(array, filter.at("id"));
    }
    if (const Json compressor = json.value("compressor", Json()); !compressor.is_null())
        addCompressor(array, compressor.at("id"));
    return array;
}

void addCodecs(ZarrArray& array, const Json& codecs);

void addSharding(ZarrArray& array, const Json& settings)
{
    array.shards = {std::exchange(array.coding.shape, shapeIn(settings.at("chunk_shape"))),
                    settings.value("index_location", "end") == "end"};
    ZarrArray index;
    addCodecs(index, settings.at("index_codecs"));
    array.shards->checksum = index.checksum;
    if (!index.unsupported.empty() || index.coding.element.bigEndian || index.coding.compressor != Compressor::None)
        array.unsupported = "of its shard index";
    if (!std::ranges::equal(array.shards->shape, array.coding.shape,
                            [](Index shard, Index chunk) { return shard > 0 && chunk > 0 && shard % chunk == 0; }))
        throw Error("Its shards are no multiple of its chunks.");
    addCodecs(array, settings.at("codecs"));
}

void addCodecs(ZarrArray& array, const Json& codecs)
{
    for (const Json& codec : codecs) {
        const std::string name = codec.is_string() ? codec : codec.at("name");
        const Json settings = codec.is_string() ? Json::object() : codec.value("configuration", Json::object());
        const Shape order = name == "transpose" ? shapeIn(settings.at("order")) : Shape();
        if (name == "bytes")
            array.coding.element.bigEndian = settings.value("endian", "little") == "big";
        else if (name == "transpose" && std::ranges::is_sorted(order, std::greater()))
            array.fortran = !array.fortran;
        else if (name == "crc32c" && !array.checksum)
            array.checksum = true;
        else if (name == "sharding_indexed" && codecs.size() == 1 && !array.shards)
            addSharding(array, settings);
        else if (name != "transpose" || !std::ranges::is_sorted(order))
            addCompressor(array, name);
    }
}

ZarrArray arrayOf3(const Json& json, ElementType element)
{
    const Json& keys = json.at("chunk_key_encoding");
    const bool usual = keys.at("name") == "default";
    const std::string separator = keys.value("configuration", Json::object()).value("separator", usual ? "/" : ".");
    ZarrArray array{.shape = shapeIn(json.at("shape")),
                    .coding = {element, shapeIn(json.at("chunk_grid").at("configuration").at("chunk_shape"))},
                    .keyPrefix = usual ? "c" : "",
                    .keySeparator = separator == "/" ? '/' : '.',
                    .fill = fillOf(json.at("fill_value"), element)};
    addCodecs(array, json.at("codecs"));
    if (!json.value("storage_transformers", Json()).empty())
        array.unsupported = "of a storage transformer";
    for (const Json& name : json.value("dimension_names", Json()))
        array.dimensions.push_back(name.is_null() ? "" : name.get<std::string>());
    return array;
}

/// xarray writes a float's _FillValue as the Base64 of a float64.
void decodeFillAttribute(Attributes& attributes)
{
    const std::string text = attributes.text("_FillValue");
    if (text.size() != 12 || !text.ends_with('='))
        return;
    std::array<double, 2> decoded{};
    boost::beast::detail::base64::decode(decoded.data(), text.data(), text.size());
    attributes["_FillValue"] = {.numbers = {decoded[0]}};
}

template <class Parse>
ZarrNode checked(Parse parse)
{
    try {
        ZarrNode node = parse();
        if (node.array && node.array->fortran)
            std::ranges::reverse(node.array->coding.shape);
        if (node.array && !node.array->dimensions.empty() && node.array->dimensions.size() != node.array->shape.size())
            throw Error("It names {} dimensions, and has {}.", node.array->dimensions.size(), node.array->shape.size());
        return node;
    } catch (const Json::exception& error) {
        throw Error("Its metadata are damaged: {}.", causeOf(error));
    }
}

} // namespace

ZarrNode parseZarr2(const std::string& array, const std::string& attributes)
{
    return checked([&] {
        ZarrNode node{.isGroup = array.empty()};
        const Json given = parsed(attributes);
        addAttributes(given, "", node.attributes);
        const Json json = parsed(array);
        if (const auto element = node.isGroup ? std::nullopt : zarrType(json.at("dtype"))) {
            node.array = arrayOf2(json, *element);
            node.array->dimensions = given.value("_ARRAY_DIMENSIONS", Names());
            // With xarray's names comes its use of the fill value for gaps. 0 is also Zarr's default, so it
            // counts only for packed numbers.
            const bool packed = node.attributes.contains("scale_factor") || node.attributes.contains("add_offset");
            const bool marksGaps = !json.value("fill_value", Json()).is_null();
            node.zeroIsDoubtful = marksGaps && node.array->dimensions.size() > 1 && node.array->fill == 0.0 && !packed
                                  && !node.attributes.contains("_FillValue");
            if (marksGaps && !node.array->dimensions.empty() && (node.array->fill != 0.0 || packed))
                node.attributes.try_emplace("_FillValue", Attribute{.numbers = {node.array->fill.real()}});
        }
        return node;
    });
}

ZarrNode parseZarr3(const std::string& text)
{
    return checked([&] {
        const Json json = parsed(text);
        ZarrNode node{.isGroup = json.at("node_type") == "group"};
        addAttributes(json.value("attributes", Json::object()), "", node.attributes);
        decodeFillAttribute(node.attributes);
        if (const auto element = node.isGroup ? std::nullopt : zarrType(json.at("data_type")))
            node.array = arrayOf3(json, *element);
        return node;
    });
}

} // namespace halocline
