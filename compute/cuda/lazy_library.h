#pragma once

#include "compute/core/error.h"

#include <dlfcn.h>

namespace halocline {

/// A large library that is loaded when first needed, so that commands which do not use it start quickly.
class LazyLibrary {
public:
    explicit LazyLibrary(const std::string& name)
        : m_handle(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL))
    {
        if (!m_handle)
            throw DeviceError("{} cannot be loaded: {}.", name, dlerror());
    }

    template <class Function>
    Function* find(const char* name) const
    {
        void* address = dlsym(m_handle, name);
        if (!address)
            throw DeviceError("A CUDA library lacks {}.", name);
        return reinterpret_cast<Function*>(address);
    }

private:
    void* m_handle;
};

#define HALOCLINE_CALL(library, function) (library).find<decltype(function)>(#function)

} // namespace halocline
