#include "compute/core/files.h"
#include "compute/core/random.h"
#include "compute/io/arrays/pieces.h"
#include "tests/app/program.h"
#include "tests/support/sample_writers.h"

#include <QImage>
#include <ranges>

using namespace halocline;
using namespace halocline::test;

/// Inputs that are long or many. These tests count work, and never time it.
class LargeInputs : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    std::string output(const std::string& command)
    {
        const Outcome outcome = shell(command, m_scratch);
        return outcome.status == 0 ? outcome.out : throw Error("{}", outcome.errors);
    }

    void writeSeries(const std::vector<double>& values)
    {
        m_scratch.write("a.npy", npyBytes("<f8", fmt::format("{},", values.size()), false, test::bytesOf(values)));
    }

private slots:
    void moreClassicFilesThanDescriptors()
    {
        for (int file = 0; file < 100; ++file) {
            const std::vector value{static_cast<double>(file)};
            NetcdfSample{{{"time", 1}, {"x", 1}}, {{"time", {"time"}, value}, {"T", {"time", "x"}, value}}}.write(
                m_scratch / fmt::format("f{}.nc", file), 0);
        }
        QCOMPARE(output("ulimit -n 40; halocline profile f*.nc --over x,time"), "T\n49.5\n");
    }

    void moreCompressedImagesThanDescriptors()
    {
        writeSeries(ramp(8));
        output("halocline profile a.npy --over none -o s.nii.gz; for i in $(seq 100); do cp s.nii.gz s$i.nii.gz; done");
        VERIFY_CONTAINS(output("ulimit -n 40; halocline profile s*.nii.gz --over x,sample --stats count"),
                        "\n3.5,808\n");
    }

    void segmentsNeedNoRoomForTheWholeSeries()
    {
        Random random(1);
        std::vector<double> values(100'003);
        std::ranges::generate(values, [&] { return random.normal(); });
        writeSeries(values);
        const std::string call = "halocline spectrum a.npy --along x --select x=5: --segment 64 --overlap 25%";
        QCOMPARE(output(call + " --memory 64K"), output(call));
    }

    void aLargeChunkIsDecodedTwiceAtMost()
    {
        const Shape shape{64, 16384};
        int decodings = 0;
        const SourcePtr source = chunkedSource({Scalar::Float64, shape, shape, true, [&](const Shape&) {
                                                    ++decodings;
                                                    return memorySource(ramp(product(shape)), shape);
                                                }});
        for (Index row = 0; row < shape[0]; ++row) {
            const auto first = static_cast<double>(row * shape[1] + 7);
            QCOMPARE(source->readDoubles({{row, row + 1}, {7, 9}}), (Values{first, first + 1}));
        }
        QCOMPARE(decodings, 2);
    }

    void aLongCurveKeepsItsPeaksAndLosesWhatCannotShow()
    {
        std::vector<double> values(400'000);
        values[123'457] = 1;
        values[300'001] = -1;
        writeSeries(values);
        output("halocline profile a.npy --over none -o a.svg -o a.png");
        QCOMPARE_LT(std::filesystem::file_size(m_scratch / "a.svg"), 400'000U);
        const QImage image((m_scratch / "a.png").c_str());
        const auto crosses = [&](double height) {
            const int y = static_cast<int>(height * image.height());
            return std::ranges::any_of(std::views::iota(0, image.width()),
                                       [&](int x) { return qBlue(image.pixel(x, y)) > qRed(image.pixel(x, y)) + 60; });
        };
        QVERIFY(crosses(0.25) && crosses(0.8));
    }
};

HALOCLINE_SUITE(LargeInputs)
#include "tst_large_inputs.moc"
