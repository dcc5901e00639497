#include "compute/service/service.h"

#include "compute/demo/demo.h"
#include "compute/request/open_inputs.h"
#include "compute/service/analyse.h"

namespace halocline {

Service::Service(DevicePool::GpuFinder gpus)
    : m_devices(std::move(gpus))
{
}

void Service::expectManyRequests()
{
    m_expectsMany = true;
    m_devices.cpu().cache().setCapacity(m_devices.cpu().info().memory / 8);
}

Dataset Service::open(const Request& request)
{
    m_dataset = request.files.empty() ? makeDemo() : openFiles(request);
    m_opened = request;
    if (m_expectsMany) {
        m_devices.forgetFields();
        m_devices.keepGpuReady();
    }
    return m_dataset;
}

const Dataset& Service::datasetFor(const Request& request)
{
    checkOptions(request);
    if (!m_opened || !servesBoth(m_dataset, *m_opened, request))
        open(request);
    return m_dataset;
}

Result Service::run(const Request& request, const Job& job)
{
    return run(datasetFor(request), request, job);
}

Result Service::run(const Dataset& dataset, const Request& request, const Job& job)
{
    return analyse(dataset, request, m_devices, job);
}

Comparison Service::compare(const Request& request, const Job& job)
{
    return compareDevices(datasetFor(request), request, m_devices, job);
}

Sweep Service::sweep(const Request& request, const Job& job)
{
    return sweepSizes(datasetFor(request), request, m_devices, job);
}

Names Service::deviceNames()
{
    Names names = m_devices.ids();
    names.insert(names.begin(), "auto");
    return names;
}

bool servesBoth(const Dataset& dataset, const Request& opened, const Request& other)
{
    return dataset.geometry ? opened.files == other.files && sameSideInputs(opened, other) : sameInputs(opened, other);
}

} // namespace halocline
