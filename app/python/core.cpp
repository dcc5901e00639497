// halocline._core: the installed library's general call, for Python. halocline/_core.pyi has its types.
#include <halocline/analyser.h>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <atomic>
#include <cstring>

namespace nb = nanobind;

/// File names and attributes need not be UTF-8, so their other bytes travel as Python's own file names do.
template <>
struct nb::detail::type_caster<std::string> {
    NB_TYPE_CASTER(std::string, const_name("str")) // NOLINT(readability-identifier-naming)

    bool from_python(handle source, std::uint8_t, cleanup_list*) noexcept // NOLINT(readability-identifier-naming)
    {
        const auto encoded = steal<bytes>(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
        if (encoded.is_valid())
            value.assign(encoded.c_str(), encoded.size());
        PyErr_Clear();
        return encoded.is_valid();
    }

    // NOLINTNEXTLINE(readability-identifier-naming): nanobind names it.
    static handle from_cpp(const std::string& text, rv_policy, cleanup_list*) noexcept
    {
        return PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
    }
};

namespace halocline {
namespace {

using Extents = std::vector<std::int64_t>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// What one thread watches while another computes.
struct Watch {
    std::atomic<double> fraction;
    std::stop_source stop;
};

std::string typeOf(const nb::dlpack::dtype& type)
{
    using enum nb::dlpack::dtype_code;
    static const std::map<nb::dlpack::dtype_code, std::string> kinds{
        {Int, "int"}, {UInt, "uint"}, {Float, "float"}, {Bfloat, "bfloat"}, {Complex, "complex"}, {Bool, "b"}};
    const auto kind = kinds.find(static_cast<nb::dlpack::dtype_code>(type.code));
    return kind == kinds.end() ? "unknown" : kind->second + std::to_string(kind->first == Bool ? 1 : type.bits);
}

/// The memory is the producer's for as long as the returned owner lives.
nb::object takeDlpack(NamedArray& array, const nb::ndarray<nb::ro>& tensor)
{
    const bool onHost
        = tensor.device_type() == nb::device::cpu::value || tensor.device_type() == nb::device::cuda_host::value;
    array.data = tensor.data();
    array.type = typeOf(tensor.dtype());
    array.device = onHost ? "cpu" : "cuda:" + std::to_string(tensor.device_id());
    for (std::size_t axis = 0; axis < tensor.ndim(); ++axis) {
        array.shape.push_back(static_cast<std::int64_t>(tensor.shape(axis)));
        array.strides.push_back(tensor.stride(axis) * static_cast<std::int64_t>(tensor.itemsize()));
    }
    return nb::capsule(new nb::ndarray<nb::ro>(tensor),
                       [](void* held) noexcept { delete static_cast<nb::ndarray<nb::ro>*>(held); });
}

/// The caller keeps the function alive. Copies of a reader are made on threads that lack the GIL, so they own nothing.
void takeReader(NamedArray& array, nb::handle function)
{
    array.read = [function](std::span<const std::int64_t> begin, std::span<const std::int64_t> end, void* out) {
        const nb::gil_scoped_acquire gil;
        const auto box = nb::cast<nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>>(
            function(Extents(begin.begin(), begin.end()), Extents(end.begin(), end.end())));
        std::memcpy(out, box.data(), box.nbytes());
    };
}

void raiseInPython(const std::exception_ptr& thrown, void*)
{
    try {
        std::rethrow_exception(thrown);
    } catch (const CallError& error) {
        constexpr std::array names{"Error", "UsageError", "DeviceError", "Error"};
        const nb::object type
            = nb::module_::import_("halocline._errors").attr(names[static_cast<std::size_t>(error.kind())]);
        PyErr_SetObject(type.ptr(), nb::cast(std::string(error.what())).ptr());
    }
}

void addArrays(nb::module_& module)
{
    nb::class_<NamedArray>(module, "NamedArray")
        .def(nb::init())
        .def_rw("name", &NamedArray::name)
        .def_rw("shape", &NamedArray::shape)
        .def_rw("type", &NamedArray::type)
        .def_rw("strides", &NamedArray::strides)
        .def_rw("dimensions", &NamedArray::dimensions)
        .def_rw("attributes", &NamedArray::attributes)
        .def_rw("chunk", &NamedArray::chunk)
        .def_rw("texts", &NamedArray::texts)
        .def("take_address",
             [](NamedArray& array, std::uintptr_t address) {
                 array.data = reinterpret_cast<const void*>(address); // NOLINT(performance-no-int-to-ptr)
             })
        .def("take_dlpack", takeDlpack)
        .def("take_reader", takeReader)
        .def("read_into", [](const NamedArray& array, const Extents& begin, const Extents& end,
                             const nb::ndarray<nb::c_contig, nb::device::cpu>& out) {
            const nb::gil_scoped_release released;
            array.read(begin, end, out.data());
        });
    nb::class_<ArraySet>(module, "ArraySet")
        .def(nb::init())
        .def_rw("arrays", &ArraySet::arrays, nb::rv_policy::copy)
        .def_rw("attributes", &ArraySet::attributes)
        .def_ro("notes", &ArraySet::notes)
        .def_ro("warnings", &ArraySet::warnings);
}

void addCalls(nb::module_& module)
{
    nb::class_<AnalysisCall>(module, "Call")
        .def(nb::init())
        .def_rw("analysis", &AnalysisCall::analysis)
        .def_rw("files", &AnalysisCall::files)
        .def_rw("data", &AnalysisCall::data)
        .def_rw("options", &AnalysisCall::options);
    nb::class_<Watch>(module, "Watch")
        .def(nb::init())
        .def("fraction", [](const Watch& watch) { return watch.fraction.load(); })
        .def("stop", [](Watch& watch) { watch.stop.request_stop(); });
    const auto run = [](Analyser& analyser, AnalysisCall call, Watch& watch) {
        call.progress = [&](double fraction) { watch.fraction = fraction; };
        call.stop = watch.stop.get_token();
        return analyser.run(call);
    };
    nb::class_<Analyser>(module, "Analyser").def(nb::init()).def("run", run, WithoutGil());
    module.def("open_fields", openFields, WithoutGil());
    module.def("recipe_of", recipeOfCall);
    module.def("program_path", programPath);
}

void addHelp(nb::module_& module)
{
    using Keyword = AnalysisHelp::Keyword;
    nb::class_<Keyword>(module, "Keyword")
        .def_ro("name", &Keyword::name)
        .def_ro("help", &Keyword::help)
        .def_prop_ro("is_flag", [](const Keyword& keyword) { return keyword.form == Keyword::Form::Flag; })
        .def_prop_ro("repeats", [](const Keyword& keyword) { return keyword.form == Keyword::Form::List; });
    nb::class_<AnalysisHelp>(module, "AnalysisHelp")
        .def_ro("name", &AnalysisHelp::name)
        .def_ro("summary", &AnalysisHelp::summary)
        .def_ro("options", &AnalysisHelp::options, nb::rv_policy::copy);
    module.def("analysis_help", analysisHelp);
}

} // namespace
} // namespace halocline

NB_MODULE(_core, module) // NOLINT(performance-unnecessary-value-param)
{
    // Analysers wait in a pool until the process ends.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(halocline::raiseInPython);
    halocline::addArrays(module);
    halocline::addCalls(module);
    halocline::addHelp(module);
}
