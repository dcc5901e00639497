#include "compute/formats/gzip.h"

#include "compute/core/text.h"

#include <zlib.h>

#include <cstring>
#include <mutex>

namespace halocline {
namespace {

using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

class LazySource final : public ArraySource {
public:
    LazySource(Scalar type, Shape shape, std::function<SourcePtr()> make)
        : ArraySource(type, std::move(shape))
        , m_make(std::move(make))
    {
    }

    void read(const Box& box, std::byte* out) const override
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_source)
            m_source = m_make();
        m_source->read(box, out);
    }

private:
    std::function<SourcePtr()> m_make;
    mutable std::mutex m_mutex;
    mutable SourcePtr m_source;
};

} // namespace

std::string readInflated(const std::filesystem::path& path, std::size_t limit)
{
    constexpr std::size_t block = std::size_t{1} << 18;
    const GzipFile file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file)
        throw Error("{} cannot be read: {}.", path.string(), std::strerror(errno));
    // It grows with what is really there, not with what a header promises.
    std::string content;
    for (std::size_t got = 1; got > 0 && content.size() < limit;) {
        const std::size_t before = content.size();
        content.resize(before + std::min(block, limit - before));
        got = gzfread(&content[before], 1, content.size() - before, file.get());
        content.resize(before + got);
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK)
        throw Error("The gzip data of {} are {}.", path.string(), status == Z_BUF_ERROR ? "cut short" : "damaged");
    return content;
}

void writeDeflated(OutputFile& file, std::string_view content)
{
    GzipFile out(gzopen(file.path().c_str(), lowerCase(file.target().string()).ends_with(".gz") ? "wb" : "wbT"),
                 gzclose);
    if (!out || gzfwrite(content.data(), 1, content.size(), out.get()) != content.size()
        || gzclose(out.release()) != Z_OK)
        file.fail();
}

SourcePtr lazySource(Scalar type, Shape shape, std::function<SourcePtr()> make)
{
    return std::make_shared<LazySource>(type, std::move(shape), std::move(make));
}

} // namespace halocline
