#include "compute/io/arrays/foreign_array.h"
#include "compute/io/conventions/labelled.h"
#include "compute/request/open_inputs.h"
#include "tests/support/noise.h"

#include <cstring>

using namespace halocline;
using namespace halocline::test;

class ForeignArrays : public QObject {
    Q_OBJECT

    const Shape m_shape{6, 4, 5, 8};
    const Values m_memory = noise(8000, 1);
    int m_downloads = 0;

    /// Every analysis of a view of `m_memory`, against the same of a dense copy.
    void compareWithACopy(const Shape& strides, Index first, const std::string& computesOn)
    {
        Device& device = sharedDevice(currentDevice());
        const Buffer there = device.upload(Buffer(Buffer(), m_memory.data()), 8 * std::ssize(m_memory));
        const auto* const base = static_cast<const std::byte*>(there.get());
        ForeignArray::Layout layout{base + 8 * first, {'f', 8}, m_shape, {}, device.info().id};
        for (const Index stride : strides)
            layout.strides.push_back(8 * stride);
        const auto download = [&](const void* from, void* to, Index bytes) {
            ++m_downloads;
            std::memcpy(to, m_memory.data() + (static_cast<const std::byte*>(from) - base) / 8, bytes);
        };
        const Dataset view
            = openArrays({.arrays = {{.path = "a", .source = std::make_shared<ForeignArray>(layout, download)}}}, {});
        Values dense;
        forEachIndex(m_shape, [&](const Shape& at) { dense.push_back(m_memory[first + offsetOf(at, strides)]); });
        const Dataset copy{.variables = {arrayOf("a", m_shape, dense)}};

        using enum Analysis;
        for (const Request& request : {Request{.quantities = {"a", "a'a'", "ddx(a)", "cumint(a, z)"}, .halo = "y=1"},
                                       {.analysis = Spectrum, .along = "x"},
                                       {.analysis = Spectrum, .along = "x,y", .radial = true},
                                       {.analysis = Fft, .along = "y,z"},
                                       {.analysis = Fmap, .model = "1", .permutations = "20"},
                                       {.analysis = Histogram},
                                       {.analysis = Modes, .modes = "2"}})
            QCOMPARE_LT(largestDifference(run(view, request, computesOn), run(copy, request)), 1e-9);
    }

private slots:
    void init() { m_downloads = 0; }

    void areComputedWhereTheyLie_data() { addDeviceRows(); }
    void areComputedWhereTheyLie()
    {
        // Every second element of odd rows; Fortran's order; and axes in neither order.
        for (const Shape& strides : {Shape{411, 101, 17, 2}, {1, 6, 24, 120}, {32, 1, 192, 4}})
            compareWithACopy(strides, 3, currentDevice());
        QCOMPARE(m_downloads, 0);
    }

    void mayBeReversedOrRepeated_data() { addDeviceRows(); }
    void mayBeReversedOrRepeated()
    {
        compareWithACopy({160, -40, 8, -1}, 127, currentDevice());
        compareWithACopy({160, 0, 8, 1}, 0, "cpu");
        QCOMPARE(m_downloads, currentDevice() == "cpu" ? 0 : 2);
    }
};

HALOCLINE_SUITE(ForeignArrays)
#include "tst_foreign_arrays.moc"
