#include "compute/io/formats/netcdf_texts.h"

#include "compute/io/formats/netcdf_handle.h"

namespace halocline {

Names readTextList(int group, int variable, const Shape& shape)
{
    constexpr double mostTexts = 1 << 20;
    constexpr double longestText = 1 << 10;
    if (shape[0] == 0 || static_cast<double>(shape[0]) > mostTexts
        || (shape.size() == 2 && static_cast<double>(shape[1]) > longestText))
        return {};
    const LibraryLock lock;
    Names texts;
    if (shape.size() == 1) {
        std::vector<char*> strings(shape[0]);
        checkNetcdf(nc_get_var_string(group, variable, strings.data()));
        for (const char* text : strings)
            texts.push_back(trimmed(text ? text : ""));
        nc_free_string(strings.size(), strings.data());
        return texts;
    }
    std::string letters(product(shape), '\0');
    checkNetcdf(nc_get_var_text(group, variable, letters.data()));
    for (Index row = 0; row < shape[0]; ++row) {
        const std::string_view padded = std::string_view(letters).substr(row * shape[1], shape[1]);
        texts.push_back(trimmed(padded.substr(0, padded.find('\0'))));
    }
    return texts;
}

} // namespace halocline
