#include "compute/analysis/profile/resident_profiles.h"
#include "tests/support/reference.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

namespace {

/// A field with a halo of 2 in every second element of a buffer, as one member of an array of pairs would be.
class Interleaved {
public:
    Interleaved(const reference::Field& field, bool zFastest, Device& device)
        : m_device(device)
    {
        Index stride = 2;
        for (const std::size_t axis : zFastest ? std::array{2, 1, 0} : std::array{0, 1, 2}) {
            const reference::Axis& along = (*field.mesh)[3 - axis];
            const bool faces = field.onFaces[3 - axis];
            AxisLayout& layout = view.axes[axis] = {along.size(faces) + 4, stride, {2, 2}, along.periodic, faces};
            const double period = along.faces.back() - along.faces.front();
            for (Index i = -2; i < along.size(faces) + 2; ++i) {
                const Index inside = std::clamp<Index>(i, 0, along.size(faces) - 1);
                layout.coordinates.push_back(
                    i == along.cells() && faces ? along.faces.back()
                                                : along.node(inside, faces) + period * static_cast<double>(i - inside));
            }
            stride *= layout.size;
        }
        m_host.assign(stride, gap);
        m_buffer = device.upload(Buffer(Buffer(), m_host.data()), 8 * stride);
        view.data = static_cast<const double*>(m_buffer.get());
    }

    void store(const reference::Field& field, Index time)
    {
        const Shape shape = field.shape();
        forEachIndex({shape[1], shape[2], shape[3]}, [&](const Shape& at) {
            m_host[(at[0] + 2) * view.axes[2].stride + (at[1] + 2) * view.axes[1].stride
                   + (at[2] + 2) * view.axes[0].stride] = static_cast<double>(field.at({time, at[0], at[1], at[2]}));
        });
        m_device.uploadAgain(m_buffer, m_host.data(), 8 * std::ssize(m_host));
    }

    FieldView view;

private:
    Device& m_device;
    std::vector<double> m_host;
    Buffer m_buffer;
};

} // namespace

class ResidentProfile : public QObject {
    Q_OBJECT

private slots:
    void followsFieldsThatChangeInPlace_data() { addSeedRows(12, 2); }
    void followsFieldsThatChangeInPlace()
    {
        QFETCH(int, seed);
        Random random(seed);
        reference::Mesh mesh{
            {{{0, 1, 2, 3}}, {{-9, -5, -2, -1, 0}}, {{0, 2, 4, 6}, true}, {{0, 1, 2, 3, 4, 5, 6, 7}, seed % 4 < 2}}};
        const reference::Field t = randomField(mesh, {}, random, {}, 20, seed % 3 == 0 ? 0.1 : 0);
        const reference::Field w = randomField(mesh, {false, true, false, false}, random, {}, 0, 0);
        const reference::Axes over{false, false, true, true};
        const reference::Field atFaces = moved(t, w.onFaces);
        const reference::Field areas = cellSizes(w, over);
        const std::vector<double> flux = mean(
            combined(prime(w, atFaces, areas, over), prime(atFaces, w, areas, over), std::multiplies()), areas, over);
        const std::vector<double> slope = mean(derivative(t, 1), areas, over);

        DevicePool devices(testGpus);
        Device& device = devices.choose(currentDevice(), {});
        Interleaved temperature(t, seed % 2 == 1, device);
        Interleaved velocity(w, seed % 2 == 1, device);
        temperature.view.name = "T";
        velocity.view.name = "w";
        ResidentProfiles profiles(device, {temperature.view, velocity.view}, {"w'T'", "ddz(T)"}, {});
        for (Index time = 0; time < 3; ++time) {
            temperature.store(t, time);
            velocity.store(w, time);
            profiles.means().update();
            VERIFY_CLOSE(profiles.means().means(0), {&flux[5 * time], &flux[5 * time] + 5}, 1e-12);
            VERIFY_CLOSE(profiles.means().means(1), {&slope[5 * time], &slope[5 * time] + 5}, 1e-12);
        }
    }

    void namesWhatIsWrongWithAView()
    {
        DevicePool devices;
        const float value = 1;
        const auto with = [&](const AxisLayout& x, const std::string& quantity = "T") {
            return errorOf(
                [&] { const ResidentProfiles profiles(devices.cpu(), {{"T", &value, {x}}}, {quantity}, {}); });
        };
        QCOMPARE(with({}), "");
        VERIFY_CONTAINS(with({.stride = -1}), "positive size and stride");
        VERIFY_CONTAINS(with({.halo = {1, 0}}), "leaves nothing of axis x");
        VERIFY_CONTAINS(with({.coordinates = {1, 2}}), "has 2 coordinates");
        VERIFY_CONTAINS(with({}, "S"), "'S'");
    }
};

HALOCLINE_SUITE(ResidentProfile)
#include "tst_resident_profiles.moc"
