#include "compute/io/formats/npy.h"

#include "compute/io/arrays/sources.h"
#include "compute/io/formats/format.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace halocline {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr Index longestHeader = Index{1} << 20;

/// What follows a key in the header, which is a Python dictionary.
std::string valueAfter(const std::string& header, std::string_view key)
{
    const auto colon = header.find(':', header.find(key));
    if (colon == std::string::npos)
        throw Error("Its header lacks '{}'.", key);
    return trimmed(header.substr(colon + 1));
}

ElementType elementIn(const std::string& header)
{
    const std::string value = valueAfter(header, "descr");
    if (!value.starts_with('\'') && !value.starts_with('"'))
        throw Error("It holds records with named members. Save each member as an array of its own.");
    return ElementType::parse(value.substr(1, value.find(value[0], 1) - 1));
}

Shape npyShapeIn(const std::string& header)
{
    const std::string value = valueAfter(header, "shape");
    if (!value.starts_with('(') || value.find(')') == std::string::npos)
        throw Error("The shape in its header is damaged.");
    Shape shape;
    // Python 2 wrote an L after long integers.
    for (const std::string& word : split(value.substr(1, value.find(')') - 1), ",L")) {
        if (word.empty())
            continue;
        if (!parseInteger(word))
            throw Error("The shape in its header is damaged.");
        shape.push_back(*parseInteger(word));
    }
    return shape;
}

/// The header, and where the data start.
std::pair<std::string, Index> headerOf(const Bytes& bytes)
{
    const std::string start = bytes.text(0, 8);
    if (!start.starts_with(magic) || start[6] < 1 || start[6] > 3)
        throw Error("It is not a .npy array of version 1, 2 or 3.");
    const Index lengthBytes = start[6] == 1 ? 2 : 4;
    Index length = 0;
    bytes.read(8, lengthBytes, &length);
    if (length > longestHeader)
        throw Error("Its header is longer than the limit of {} bytes.", longestHeader);
    return {bytes.text(8 + lengthBytes, length), 8 + lengthBytes + length};
}

} // namespace

bool holdsNumbers(const Bytes& bytes)
{
    const std::string type = valueAfter(headerOf(bytes).first, "descr");
    return type.size() > 2 && type[0] != '[' && std::string_view("fciub").find(type[2]) != std::string_view::npos;
}

Variable parseNpy(const BytesPtr& bytes, std::string name)
{
    const auto [header, dataOffset] = headerOf(*bytes);
    const ElementType element = elementIn(header);
    const Shape shape = npyShapeIn(header);
    const bool fortran = valueAfter(header, "fortran_order").starts_with("True");

    Variable variable = makeVariable(
        std::move(name), rawSource(bytes, dataOffset, element, fortran ? Shape(shape.rbegin(), shape.rend()) : shape));
    variable.dims = namelessDimensions(shape);
    variable.columnMajor = fortran;
    variable.storedType = element.name() + (fortran ? ", Fortran order" : "");
    return variable;
}

Dataset readNpy(const std::filesystem::path& path)
{
    return {.format = "NumPy array", .variables = {parseNpy(fileBytes(path), "data")}};
}

Format npyFormat()
{
    return {"NumPy .npy", [](const std::filesystem::path&, std::string_view head) { return head.starts_with(magic); },
            readNpy};
}

} // namespace halocline
