#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace halocline {

/// A failure that the user can act on, such as an unreadable file. The message is a sentence that names the cause.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...))
    {
    }
};

/// A wrong call: an unknown field, axis or option value.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A fault of the GPU or its driver. The CPU remains usable.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// The GPU is unharmed, but cannot do this work: it is too small for it, or a library is missing.
class DeviceUnavailable : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// Other programs have the GPU or its memory, so any work would fail for now.
class DeviceOccupied : public DeviceUnavailable {
public:
    using DeviceUnavailable::DeviceUnavailable;
};

/// The same work may succeed in smaller slabs.
class OutOfDeviceMemory : public DeviceOccupied {
public:
    using DeviceOccupied::DeviceOccupied;
};

/// For users, of whatever was thrown.
inline std::string messageOf(const std::exception& error)
{
    return dynamic_cast<const std::bad_alloc*>(&error)
               ? "There is not enough memory for this result. Select less, or average over more axes."
               : error.what();
}

class Cancelled : public std::runtime_error {
public:
    Cancelled()
        : std::runtime_error("Cancelled.")
    {
    }
};

} // namespace halocline
