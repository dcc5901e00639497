#pragma once

#include <string>

namespace halocline {

/// A function of the module lib/halocline/libhalocline_NAME.so, which is loaded now if it was not yet. Modules hold the
/// libraries that would slow every start. Throws Error.
void* moduleFunction(const std::string& module, const char* function);

#define HALOCLINE_FROM_MODULE(module, function)                                                                        \
    reinterpret_cast<decltype(&(function))>(moduleFunction(module, #function))

} // namespace halocline
