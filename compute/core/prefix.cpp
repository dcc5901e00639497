#include "compute/core/prefix.h"

#include <dlfcn.h>
#include <link.h>

namespace halocline {
namespace {

std::filesystem::path ownFile()
{
    Dl_info ignored;
    link_map* object = nullptr;
    dladdr1(reinterpret_cast<void*>(&ownFile), &ignored, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    // The loader has no name for the program itself.
    return *object->l_name != '\0' ? std::filesystem::weakly_canonical(object->l_name)
                                   : std::filesystem::read_symlink("/proc/self/exe");
}

} // namespace

const std::filesystem::path& programPrefix()
{
    static const std::filesystem::path prefix = ownFile().parent_path().parent_path();
    return prefix;
}

} // namespace halocline
