#include "compute/analysis/profile/resident_profiles.h"
#include "compute/gpu/cuda_device.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

/// A suite of its own, as it takes the stand-in a while.
class CudaLargeField : public QObject {
    Q_OBJECT

private slots:
    /// The field is zeros but for one level, and has more points than 32 bits can count.
    void theProfilerCountsEveryPoint()
    {
        constexpr Index side = 2048;
        constexpr Index levels = 1025;
        std::unique_ptr<CudaApi> api = std::move(standInGpus(std::make_shared<StandIn>(StandIn{{Card::h100()}}))()[0]);
        const std::shared_ptr<void> field = api->allocate(4 * side * side * levels);
        api->upload(field.get(), std::vector(side * side, 1.0F).data(), 4 * side * side);
        const std::unique_ptr<Device> device = makeCudaDevice(std::move(api));
        const FieldView view{
            "T", static_cast<const float*>(field.get()), {{{side, 1}, {side, side}, {levels, side * side}}}};
        ResidentProfiles profiles(*device, {view}, {"T"}, {.over = "x,y,z"});
        profiles.means().update();
        VERIFY_NEAR(profiles.means().means(0)[0], 1.0 / levels, 1e-15);
    }
};

HALOCLINE_SUITE(CudaLargeField)
#include "tst_cuda_large_field.moc"
