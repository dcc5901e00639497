#include "compute/service/machine_rates.h"

#include "compute/core/files.h"
#include "compute/core/json.h"

#include <sys/utsname.h>

namespace halocline {
namespace {

constexpr auto members = std::to_array<std::pair<const char*, double Rates::*>>({
    {"start_s", &Rates::startSeconds},
    {"upload_bytes_s", &Rates::uploadBytes},
    {"read_bytes_s", &Rates::readBytes},
    {"transform_flops_s", &Rates::transformFlops},
    {"product_flops_s", &Rates::productFlops},
});

nlohmann::json jsonOf(const std::string& name, const Rates& rates)
{
    nlohmann::json json{{"name", name}};
    for (const auto& [key, member] : members)
        json[key] = std::min(rates.*member, std::numeric_limits<double>::max());
    return json;
}

Rates ratesIn(const nlohmann::json& json)
{
    Rates rates;
    for (const auto& [key, member] : members)
        rates.*member = json.at(key).get<double>();
    return rates;
}

} // namespace

std::filesystem::path MachineRates::usualFile()
{
    utsname machine{};
    uname(&machine);
    return userFolder("XDG_CACHE_HOME", ".cache") / fmt::format("rates-{}.json", machine.nodename);
}

std::optional<MachineRates> MachineRates::load(const std::filesystem::path& file)
{
    try {
        if (std::chrono::file_clock::now() - std::filesystem::last_write_time(file) > std::chrono::days(30))
            return std::nullopt;
        const auto json = parseShallowJson<nlohmann::json>(readFile(file));
        return MachineRates{json.at("cpu").at("name"), json.at("gpu").at("name"), ratesIn(json.at("cpu")),
                            ratesIn(json.at("gpu"))};
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void MachineRates::store(const std::filesystem::path& file) const
{
    writeCacheFile(file, nlohmann::json{{"cpu", jsonOf(cpuName, cpu)}, {"gpu", jsonOf(gpuName, gpu)}}.dump(2));
}

} // namespace halocline
