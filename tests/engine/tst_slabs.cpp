#include "compute/core/random.h"
#include "compute/engine/planner.h"
#include "tests/support/suite.h"

using namespace halocline;

namespace {

Domain cube(Use time, Use z, Use y, Use x)
{
    return {{{"time", 10, time}, {"z", 100, z}, {"y", 100, y}, {"x", 100, x}}};
}

} // namespace

class Slabs : public QObject {
    Q_OBJECT

private slots:
    void walksWrapAndClampAsIndexArithmeticDoes()
    {
        Random random(1);
        for (int trial = 0; trial < 500; ++trial) {
            const Index extent = 1 + random.below(9);
            Walk walk(extent, 0, 1);
            std::vector<Index> expected = combinedOffsets({walk});
            for (int step = 0; step < 4; ++step) {
                const Index shift = random.below(5) - 2;
                const bool wrap = random.below(2) == 0;
                walk = walk.mapped(1, shift).confined(extent, wrap);
                for (Index& index : expected)
                    index = wrap ? (index + shift + 2 * extent) % extent
                                 : std::clamp<Index>(index + shift, 0, extent - 1);
            }
            QCOMPARE(combinedOffsets({walk}), expected);
            QCOMPARE(combinedOffsets({walk.sliced({extent / 2, extent})}),
                     std::vector(expected.begin() + extent / 2, expected.end()));
        }
    }

    void cutsTheSlowestAxesFirst()
    {
        using enum Use;
        QCOMPARE(planSlabShape(cube(Keep, Keep, Reduce, Reduce), {250000, 1000000, 1000000, Shape(4, 1)}),
                 (Shape{1, 25, 100, 100}));
    }

    void keepsManyPointsForEachCell()
    {
        using enum Use;
        QCOMPARE(planSlabShape(cube(Reduce, Keep, Keep, Keep), {200000, 1000000, 1000000, Shape(4, 1)}),
                 (Shape{10, 2, 100, 100}));
    }

    void followsChunksWithinTheMemoryLimit()
    {
        using enum Use;
        const Shape chunk{1, 100, 100, 100};
        QCOMPARE(planSlabShape(cube(Keep, Keep, Reduce, Reduce), {1000, 1000000, 1000000, chunk}), chunk);
        QCOMPARE(planSlabShape(cube(Keep, Keep, Reduce, Reduce), {1000, 500000, 1000000, chunk}),
                 (Shape{1, 50, 100, 100}));
    }

    void neverCutsAWholeAxis()
    {
        using enum Use;
        QCOMPARE(planSlabShape(cube(Whole, Keep, Reduce, Reduce), {500, 500, 1000, Shape(4, 1)}),
                 (Shape{10, 1, 1, 50}));
    }
};

HALOCLINE_SUITE(Slabs)
#include "tst_slabs.moc"
