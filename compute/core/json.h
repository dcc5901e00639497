#pragma once

#include "compute/core/error.h"

#include <nlohmann/json.hpp>

namespace halocline {

/// Copying a value recurses, so its depth is limited. Throws Error past that, and the library's own for bad syntax.
template <class Json>
Json parseShallowJson(const std::string& text)
{
    constexpr int deepest = 32;
    return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
        return depth < deepest ? true : throw Error("Its JSON nests deeper than the limit of {}.", +deepest);
    });
}

inline bool isUtf8(const std::string& text)
{
    using Handler = nlohmann::json::error_handler_t;
    const auto dumped = [&](Handler handler) { return nlohmann::json(text).dump(-1, ' ', false, handler); };
    return dumped(Handler::ignore) == dumped(Handler::replace);
}

/// The library's message, without the code in front.
inline std::string causeOf(const nlohmann::json::exception& error)
{
    const std::string message = error.what();
    return message.substr(message.find("] ") + 2);
}

} // namespace halocline
