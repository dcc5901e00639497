#include "compute/io/formats/raw_binary.h"

#include "compute/core/error.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>

namespace halocline {
namespace {

Shape shapeOf(const std::string& text)
{
    Shape shape;
    for (const std::string& word : split(lowerCase(text), ",x"))
        if (shape.emplace_back(parseInteger(word).value_or(0)) < 1)
            throw UsageError("Raw binary needs --shape, such as 64,256,256; '{}' is not understood.", text);
    return shape;
}

ElementType typedElement(const std::string& text)
{
    try {
        return ElementType::parse(text);
    } catch (const Error& error) {
        throw UsageError("Raw binary needs --type. {} Write >f4 or >f8 for big-endian floats.", error.what());
    }
}

} // namespace

Dataset readRawBinary(const std::filesystem::path& path, const RawLayout& layout)
{
    Shape shape = shapeOf(layout.shape);
    const ElementType element = typedElement(layout.type);
    const Index offset = layout.offset.empty() ? 0 : parseInteger(layout.offset).value_or(-1);
    if (offset < 0 || !contains({"", "c", "f"}, lowerCase(layout.order)))
        throw UsageError("--order must be C or F, and --offset a number of bytes.");
    const bool fortran = lowerCase(layout.order) == "f";
    if (fortran)
        std::ranges::reverse(shape);

    const BytesPtr bytes = fileBytes(path);
    auto needed = static_cast<double>(element.bytes);
    for (const Index extent : shape)
        needed *= static_cast<double>(extent);
    // A wrong shape or type would still give numbers. Only a Fortran record's closing length may follow the data.
    const double spare = static_cast<double>(bytes->size()) - static_cast<double>(offset) - needed;
    if (spare != 0 && (spare != 4 || offset != 4))
        throw Error("{} has {} bytes after an offset of {}, and {} of {} need {:.0f}.{}", path.string(),
                    bytes->size() - offset, offset, layout.shape, element.name(), needed,
                    spare == 8 && offset == 0 ? " If it is one Fortran record, give --offset 4." : "");
    Variable array = makeVariable("data", rawSource(bytes, offset, element, shape));
    array.storedType = element.name();
    return {.name = path.string(), .format = "raw binary", .variables = {array}, .fastestFirst = fortran};
}

} // namespace halocline
