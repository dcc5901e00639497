#include "compute/io/formats/netcdf_classic.h"

#include "compute/core/error.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace halocline {
namespace {

/// Walks the header, since the library does not tell where a variable begins. Sizes are doubles, which cannot overflow.
class Header {
public:
    explicit Header(const Bytes& file)
        : m_file(file)
        , m_version(file.text(3, 1)[0])
    {
    }

    /// The offset after the last value.
    double dataEnd()
    {
        const double records = count();
        for (Index left = listLength(); left > 0; --left) {
            skip(count());
            m_dimensions.push_back(count());
        }
        skipAttributes();
        std::vector<Extent> variables;
        for (Index left = listLength(); left > 0; --left)
            variables.push_back(variable());

        double recordBytes = 0;
        const auto recordVariables = std::ranges::count(variables, true, &Extent::perRecord);
        for (const Extent& extent : variables)
            recordBytes += !extent.perRecord ? 0 : recordVariables == 1 ? extent.bytes : padded(extent.bytes);
        double end = 0;
        for (const Extent& extent : variables)
            if (!extent.perRecord || records > 0)
                end = std::max(end, extent.begin + extent.bytes + (extent.perRecord ? (records - 1) * recordBytes : 0));
        return end;
    }

private:
    struct Extent {
        double begin = 0;
        double bytes = 1;
        bool perRecord = false;
    };

    static double padded(double bytes) { return 4 * std::ceil(bytes / 4); }

    double number(Index bytes)
    {
        m_file.require(m_offset, static_cast<double>(bytes));
        double value = 0;
        for (const unsigned char byte : m_file.text(static_cast<Index>(m_offset), bytes))
            value = 256 * value + byte;
        m_offset += static_cast<double>(bytes);
        return value;
    }

    double count() { return number(m_version == 5 ? 8 : 4); }
    void skip(double bytes) { m_offset += padded(bytes); }

    /// Each entry takes at least a byte, so a count past the file's size is damage.
    Index entries() { return static_cast<Index>(std::min(count(), static_cast<double>(m_file.size()))); }

    Index listLength()
    {
        number(4);
        return entries();
    }

    double elementBytes()
    {
        constexpr std::array<double, 12> sizes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
        const double type = number(4);
        return type < sizes.size() ? sizes[static_cast<std::size_t>(type)] : throw Error("Its header is damaged.");
    }

    void skipAttributes()
    {
        for (Index left = listLength(); left > 0; --left) {
            skip(count());
            const double bytes = elementBytes();
            skip(bytes * count());
        }
    }

    Extent variable()
    {
        Extent extent;
        skip(count());
        for (Index left = entries(); left > 0; --left) {
            const double dimension = count();
            if (dimension >= static_cast<double>(m_dimensions.size()))
                throw Error("Its header is damaged.");
            const double length = m_dimensions[static_cast<std::size_t>(dimension)];
            extent.perRecord = extent.perRecord || length == 0;
            extent.bytes *= std::max(length, 1.0);
        }
        skipAttributes();
        extent.bytes *= elementBytes();
        count();
        extent.begin = number(m_version == 1 ? 4 : 8);
        return extent;
    }

    const Bytes& m_file;
    char m_version;
    double m_offset = 4;
    std::vector<double> m_dimensions;
};

} // namespace

void requireWholeClassicFile(const Bytes& file)
{
    file.require(0, Header(file).dataEnd());
}

} // namespace halocline
