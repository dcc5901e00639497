#include "compute/analysis/profile/resident_profiles.h"
#include "compute/service/device_pool.h"

namespace halocline {

struct Profiler::State {
    State(const std::vector<FieldView>& fields, const Names& quantities, const ProfilerOptions& options)
        : profiles(deviceNamed(options.device), fields, quantities, options)
    {
    }

    Device& deviceNamed(const std::string& name)
    {
        if (DevicePool::isAuto(name))
            throw UsageError("Name the device that holds the fields: cpu, cuda or cuda:N.");
        return devices.choose(name, {});
    }

    DevicePool devices;
    ResidentProfiles profiles;
};

Profiler::Profiler(const std::vector<FieldView>& fields, const std::vector<std::string>& quantities,
                   const ProfilerOptions& options)
    : m_state(std::make_unique<State>(fields, quantities, options))
{
    // The first run starts the threads and loads the kernels.
    update();
}

Profiler::Profiler(Profiler&&) noexcept = default;
Profiler& Profiler::operator=(Profiler&&) noexcept = default;
Profiler::~Profiler() = default;

void Profiler::update()
{
    m_state->profiles.means().update();
}

std::span<const double> Profiler::values(std::size_t quantity) const
{
    return m_state->profiles.means().means(quantity);
}

} // namespace halocline
