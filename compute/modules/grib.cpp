#include "compute/modules/grib.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <eccodes.h>
#include <memory>
#include <mutex>
#include <stdexcept>

namespace halocline {
namespace {

using Handle = std::unique_ptr<codes_handle, decltype(&codes_handle_delete)>;

/// ecCodes keeps the state of messages with several fields in its one context.
std::mutex library;

void check(int status)
{
    if (status == CODES_PREMATURE_END_OF_FILE)
        throw std::runtime_error("Its last GRIB message is cut short.");
    if (status != CODES_SUCCESS)
        throw std::runtime_error(std::string("A GRIB message cannot be decoded (ecCodes: ")
                                 + codes_get_error_message(status) + ").");
}

class GribFile {
public:
    GribFile(const std::string& path, std::int64_t offset)
        : m_lock(library)
        , m_file(std::fopen(path.c_str(), "rb"))
    {
        if (!m_file)
            throw std::runtime_error("It can no longer be opened.");
        grib_context_set_logging_proc(codes_context_get_default(), [](const grib_context*, int, const char*) { });
        // By default a message that fails one of the library's assertions ends the program.
        codes_set_codes_assertion_failed_proc([](const char* text) {
            throw std::runtime_error(std::string("A GRIB message is damaged (") + text + ").");
        });
        codes_grib_multi_support_on(nullptr);
        static_cast<void>(fseeko(m_file, offset, SEEK_SET));
    }

    GribFile(const GribFile&) = delete;
    GribFile& operator=(const GribFile&) = delete;

    ~GribFile()
    {
        codes_grib_multi_support_reset_file(nullptr, m_file);
        static_cast<void>(std::fclose(m_file));
    }

    /// Null at the end.
    Handle next()
    {
        int status = CODES_SUCCESS;
        Handle handle(codes_handle_new_from_file(nullptr, m_file, PRODUCT_GRIB, &status), codes_handle_delete);
        check(status == CODES_END_OF_FILE ? CODES_SUCCESS : status);
        return handle;
    }

    Handle part(int index)
    {
        Handle handle = next();
        for (; index > 0 && handle; --index)
            handle = next();
        check(handle ? CODES_SUCCESS : CODES_PREMATURE_END_OF_FILE);
        return handle;
    }

    [[nodiscard]] std::int64_t position() const { return ftello(m_file); }

private:
    std::scoped_lock<std::mutex> m_lock;
    std::FILE* m_file;
};

/// Empty if the message lacks the key.
std::vector<double> arrayOf(const Handle& handle, const char* key)
{
    std::size_t size = 0;
    if (codes_get_size(handle.get(), key, &size) != CODES_SUCCESS)
        return {};
    std::vector<double> values(size);
    return codes_get_double_array(handle.get(), key, values.data(), &size) == CODES_SUCCESS ? values
                                                                                            : std::vector<double>();
}

} // namespace

void haloclineScanGrib(const std::string& path, const std::vector<std::string>& textKeys,
                       const std::vector<std::string>& numberKeys, std::vector<GribMessage>& messages)
{
    GribFile file(path, 0);
    for (std::int64_t before = 0; const Handle handle = file.next(); before = file.position()) {
        // A further field of the same message reads nothing more.
        const bool isFurther = file.position() == before && !messages.empty();
        GribMessage message{isFurther ? messages.back().offset : before, isFurther ? messages.back().part + 1 : 0};
        for (const std::string& key : textKeys) {
            std::array<char, 1024> text{};
            if (std::size_t length = text.size();
                codes_get_string(handle.get(), key.c_str(), text.data(), &length) == CODES_SUCCESS)
                message.texts[key] = text.data();
        }
        for (const std::string& key : numberKeys)
            if (double number = 0; codes_get_double(handle.get(), key.c_str(), &number) == CODES_SUCCESS
                                   && number != CODES_MISSING_DOUBLE && number != CODES_MISSING_LONG)
                message.numbers[key] = number;
        messages.push_back(std::move(message));
    }
}

void haloclineReadGrib(const std::string& path, const GribMessage& message, std::vector<double>& values)
{
    // The usual marker, 9999, is a height and a pressure that real fields have.
    constexpr double marker = 0x1p127;
    GribFile file(path, message.offset);
    const Handle handle = file.part(message.part);
    check(codes_set_double(handle.get(), "missingValue", marker));
    std::size_t size = 0;
    check(codes_get_size(handle.get(), "values", &size));
    values.resize(size);
    check(codes_get_double_array(handle.get(), "values", values.data(), &size));
    std::ranges::replace(values, marker, NAN);
}

void haloclineReadGribGrid(const std::string& path, const GribMessage& message, GribGrid& grid)
{
    GribFile file(path, message.offset);
    const Handle handle = file.part(message.part);
    grid = {arrayOf(handle, "longitudes"), arrayOf(handle, "latitudes"), arrayOf(handle, "pl"), arrayOf(handle, "pv")};
}

} // namespace halocline
