#include "tests/support/sample_writers.h"

#include "compute/io/formats/netcdf_handle.h"

#include <numeric>

namespace halocline::test {
namespace {

void putAttributes(int file, int variable, nc_type type, const NetcdfSample::Attributes& attributes)
{
    for (const auto& [name, value] : attributes) {
        if (const auto* text = std::get_if<std::string>(&value))
            checkNetcdf(nc_put_att_text(file, variable, name.c_str(), text->size(), text->data()));
        else
            checkNetcdf(nc_put_att_double(file, variable, name.c_str(), name == "_FillValue" ? type : NC_DOUBLE, 1,
                                          &std::get<double>(value)));
    }
}

} // namespace

std::string NetcdfSample::write(const std::string& path, int mode) const
{
    int file = 0;
    checkNetcdf(nc_create(path.c_str(), mode, &file));
    std::map<std::string, std::pair<int, Index>> known;
    for (const auto& [name, length] : dimensions) {
        known[name].second = length;
        checkNetcdf(nc_def_dim(file, name.c_str(), name == "time" ? NC_UNLIMITED : length, &known[name].first));
    }
    putAttributes(file, NC_GLOBAL, NC_DOUBLE, attributes);
    for (const Array& array : arrays) {
        std::vector<int> ids;
        for (const std::string& name : array.dimensions)
            ids.push_back(known.at(name).first);
        int variable = 0;
        checkNetcdf(
            nc_def_var(file, array.name.c_str(), array.type, static_cast<int>(ids.size()), ids.data(), &variable));
        putAttributes(file, variable, array.type, array.attributes);
    }
    checkNetcdf(nc_enddef(file));
    for (int variable = 0; variable < std::ssize(arrays); ++variable) {
        std::vector<std::size_t> count;
        for (const std::string& name : arrays[variable].dimensions)
            count.push_back(known.at(name).second);
        if (!arrays[variable].values.empty())
            checkNetcdf(nc_put_vara_double(file, variable, std::vector<std::size_t>(count.size()).data(), count.data(),
                                           arrays[variable].values.data()));
    }
    checkNetcdf(nc_close(file));
    return path;
}

std::string npyBytes(const std::string& descr, const std::string& shape, bool fortran, std::string_view data)
{
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", descr,
                                           fortran ? "True" : "False", shape);
    return fmt::format("\x93NUMPY\1{0}v{0}{1:<117}\n{2}", '\0', header, data);
}

std::vector<double> ramp(Index count)
{
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

} // namespace halocline::test
