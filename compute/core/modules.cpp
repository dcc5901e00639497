#include "compute/core/modules.h"

#include "compute/core/error.h"
#include "compute/core/prefix.h"

#include <dlfcn.h>

namespace halocline {

void* moduleFunction(const std::string& module, const char* function)
{
    const auto path = programPrefix() / fmt::format("lib/halocline/libhalocline_{}.so", module);
    void* const handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const address = handle ? dlsym(handle, function) : nullptr;
    return address ? address : throw Error("Halocline's {} module cannot be loaded: {}.", module, dlerror());
}

} // namespace halocline
