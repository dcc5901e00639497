#include "compute/io/formats/open.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <blosc.h>
#include <boost/crc.hpp>
#include <zlib.h>
#include <zstd.h>

using namespace halocline;
using namespace halocline::test;

namespace {

std::string compressed(const std::string& codec, const std::string& bytes)
{
    std::string out(bytes.size() + 128, '\0');
    if (codec == "zstd") {
        out.resize(ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 3));
    } else if (codec == "blosc") {
        out.resize(
            blosc_compress_ctx(5, BLOSC_SHUFFLE, 8, bytes.size(), bytes.data(), out.data(), out.size(), "lz4", 0, 1));
    } else {
        z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data())),
                        .avail_in = static_cast<uInt>(bytes.size()),
                        .next_out = reinterpret_cast<Bytef*>(out.data()),
                        .avail_out = static_cast<uInt>(out.size())};
        deflateInit2(&stream, 6, Z_DEFLATED, codec == "gzip" ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
        deflate(&stream, Z_FINISH);
        deflateEnd(&stream);
        out.resize(stream.total_out);
    }
    return codec.empty() ? bytes : out;
}

/// The 2 by 2 chunk at (row, column) of an array whose element (j, i) is 10·j + i.
std::string chunk(int row, int column, bool fortran = false)
{
    const double first = 20 * row + 2 * column;
    return test::bytesOf(std::vector{first, first + (fortran ? 10 : 1), first + (fortran ? 1 : 10), first + 11});
}

std::string withCrc(const std::string& bytes)
{
    boost::crc_basic<32> crc(0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true);
    crc.process_bytes(bytes.data(), bytes.size());
    return bytes + test::bytesOf(std::vector{static_cast<std::uint32_t>(crc.checksum())});
}

std::string zarray(const std::string& codec, char order = 'C', const std::string& fill = "NaN",
                   const std::string& chunks = "2,2")
{
    return fmt::format(
        R"({{"zarr_format":2,"shape":[3,3],"chunks":[{}],"dtype":"<f8","order":"{}","fill_value":{},"filters":null,"compressor":{}}})",
        chunks, order, fill, codec.empty() ? "null" : R"({"id":")" + codec + "\"}");
}

std::string zarrJson(const std::string& chunkShape, const std::string& codecs)
{
    return R"({"zarr_format":3,"node_type":"array","shape":[3,3],"data_type":"float64","fill_value":-1,"dimension_names":["y","x"],
        "attributes":{"_FillValue":"AAAAAAAAJkA="},"chunk_key_encoding":{"name":"default"},
        "chunk_grid":{"name":"regular","configuration":{"chunk_shape":)"
           + chunkShape + R"(}},"codecs":)" + codecs + "}";
}

std::vector<double> valuesIn(const std::string& path)
{
    return run(openFile(path), {.over = "none", .memory = "1K"}).variables[0].values();
}

} // namespace

class Zarr : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private slots:
    void readsVersion2WithEachCodecAndOrder()
    {
        for (const std::string codec : {"", "zlib", "gzip", "zstd", "blosc"}) {
            for (const char order : {'C', 'F'}) {
                const std::string folder = codec + order + ".zarr";
                m_scratch.write(folder + "/.zarray", zarray(codec, order));
                for (const auto& [row, column] : {std::pair{0, 0}, {0, 1}, {1, 1}})
                    m_scratch.write(fmt::format("{}/{}.{}", folder, row, column),
                                    compressed(codec, chunk(row, column, order == 'F')));
                VERIFY_CLOSE(valuesIn(m_scratch / folder), {0, 1, 2, 10, 11, 12, gap, gap, 22}, 0);

                const std::string whole = compressed(codec, chunk(1, 1));
                m_scratch.write(folder + "/1.1", whole.substr(0, whole.size() - 3));
                VERIFY_ERROR(valuesIn(m_scratch / folder), "1.1 cannot be read. A chunk is cut short");
            }
        }
    }

    void aFillValueOfZeroIsNoGap()
    {
        m_scratch.write("zero/.zarray", zarray("", 'C', "0"));
        m_scratch.write("zero/.zattrs", R"({"_ARRAY_DIMENSIONS":["y","x"],"valid_max":NaN})");
        m_scratch.write("zero/0.0", chunk(0, 0));
        VERIFY_CLOSE(valuesIn(m_scratch / "zero"), {0, 1, 0, 10, 11, 0, 0, 0, 0}, 0);
        VERIFY_CONTAINS(join(openFile(m_scratch / "zero").warnings), "zeros count as data");
        m_scratch.write("zero/.zattrs", R"({"_ARRAY_DIMENSIONS":["y","x"],"add_offset":1})");
        VERIFY_CLOSE(valuesIn(m_scratch / "zero"), {gap, 2, gap, 11, 12, gap, gap, gap, gap}, 0);
        m_scratch.write("zero/.zattrs", R"({"_ARRAY_DIMENSIONS":["y","x"]})");
        m_scratch.write("zero/.zarray", zarray("", 'C', "10"));
        VERIFY_CLOSE(valuesIn(m_scratch / "zero/.zarray"), {0, 1, gap, gap, 11, gap, gap, gap, gap}, 0);
    }

    void readsVersion3()
    {
        m_scratch.write("v3/zarr.json", R"({"zarr_format":3,"node_type":"group"})");
        m_scratch.write(
            "v3/T/zarr.json",
            zarrJson(
                "[2,2]",
                R"([{"name":"transpose","configuration":{"order":[1,0]}},{"name":"bytes"},{"name":"zstd"},{"name":"crc32c"}])"));
        m_scratch.write("v3/T/c/0/0", withCrc(compressed("zstd", chunk(0, 0, true))));
        VERIFY_CLOSE(valuesIn(m_scratch / "v3"), {0, 1, -1, 10, gap, -1, -1, -1, -1}, 0);
    }

    void readsShards()
    {
        const std::string sharding = R"([{"name":"sharding_indexed","configuration":{"chunk_shape":[2,2],
            "codecs":[{"name":"bytes"},{"name":"gzip"}],"index_codecs":[{"name":"bytes"},{"name":"crc32c"}]}}])";
        m_scratch.write("shards/zarr.json", zarrJson("[4,4]", sharding));
        const std::string last = compressed("gzip", chunk(1, 1));
        const std::string second = compressed("gzip", chunk(0, 1));
        const std::string shard = last + second
                                  + withCrc(test::bytesOf(Shape{-1, -1, std::ssize(last), std::ssize(second), -1, -1, 0,
                                                                std::ssize(last)}));
        m_scratch.write("shards/c/0/0", shard);
        VERIFY_CLOSE(valuesIn(m_scratch / "shards"), {-1, -1, 2, -1, -1, 12, -1, -1, 22}, 0);
        m_scratch.write("shards/c/0/0", shard.substr(0, shard.size() - 1));
        VERIFY_ERROR(valuesIn(m_scratch / "shards"), "checksum fails");
    }

    void refusesWhatItCannotRead()
    {
        m_scratch.write("bad/0.0", chunk(0, 0));
        const auto with = [&](const std::string& metadata) {
            m_scratch.write("bad/.zarray", metadata);
            return errorOf([&] { valuesIn(m_scratch / "bad"); });
        };
        VERIFY_CONTAINS(with(zarray("lzma")), "The codec lzma is not supported");
        VERIFY_CONTAINS(with(zarray("zstd").substr(0, 40)), "bad cannot be opened. Its metadata are damaged");
        VERIFY_CONTAINS(with(zarray("zstd", 'C', "0", "1000000,1000000")), "limit of 4 GiB");
        VERIFY_CONTAINS(with(zarray("zstd", 'C', "0", "0,2")), "chunks are empty");
        VERIFY_CONTAINS(with(std::string(99, '[')), "nests deeper");
        VERIFY_CONTAINS(with(""), ".zarray is empty");
    }
};

HALOCLINE_SUITE(Zarr)
#include "tst_zarr.moc"
