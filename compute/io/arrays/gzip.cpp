#include "compute/io/arrays/gzip.h"

#include "compute/core/text.h"

#include <zlib.h>

#include <cstring>

namespace halocline {
namespace {

using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

GzipFile openGzip(const std::filesystem::path& path)
{
    GzipFile file(gzopen(path.c_str(), "rb"), gzclose);
    return file ? std::move(file) : throw Error("{} cannot be read: {}.", path.string(), std::strerror(errno));
}

std::size_t readSome(gzFile file, const std::filesystem::path& path, void* out, std::size_t most)
{
    const std::size_t got = gzfread(out, 1, most, file);
    int status = Z_OK;
    gzerror(file, &status);
    if (status != Z_OK)
        throw Error("The gzip data of {} are {}.", path.string(), status == Z_BUF_ERROR ? "cut short" : "damaged");
    return got;
}

} // namespace

std::string readInflated(const std::filesystem::path& path, std::size_t limit)
{
    constexpr std::size_t block = std::size_t{1} << 18;
    const GzipFile file = openGzip(path);
    // It grows with what is really there, not with what a header promises.
    std::string content;
    for (std::size_t got = 1; got > 0 && content.size() < limit;) {
        const std::size_t before = content.size();
        content.resize(before + std::min(block, limit - before));
        got = readSome(file.get(), path, &content[before], content.size() - before);
        content.resize(before + got);
    }
    return content;
}

BytesPtr inflatedBytes(const std::filesystem::path& path)
{
    return spilledBytes(std::bind_front(readSome, openGzip(path).get(), path));
}

void writeDeflated(OutputFile& file, const std::function<void(const PutBytes&)>& content)
{
    GzipFile out(gzopen(file.path().c_str(), lowerCase(file.target().string()).ends_with(".gz") ? "wb" : "wbT"),
                 gzclose);
    if (!out)
        file.fail();
    content([&](std::string_view bytes) {
        if (gzfwrite(bytes.data(), 1, bytes.size(), out.get()) != bytes.size())
            file.fail();
    });
    if (gzclose(out.release()) != Z_OK)
        file.fail();
}

} // namespace halocline
