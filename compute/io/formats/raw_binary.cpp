#include "compute/io/formats/raw_binary.h"

#include "compute/core/error.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace halocline {

Dataset readRawBinary(const std::filesystem::path& path, const RawLayout& layout)
{
    auto [shape, element, fortran, offset] = layout;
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
                    bytes->size() - offset, offset, fmt::join(layout.shape, ","), element.name(), needed,
                    spare == 8 && offset == 0 ? " If it is one Fortran record, give --offset 4." : "");
    Variable array = makeVariable("data", rawSource(bytes, offset, element, shape));
    array.storedType = element.name();
    return {.name = path.string(), .format = "raw binary", .variables = {array}, .fastestFirst = fortran};
}

} // namespace halocline
