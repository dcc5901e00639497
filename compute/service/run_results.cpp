#include "compute/service/run_results.h"

#include "compute/field/derived.h"
#include "compute/field/units.h"

#include <algorithm>

namespace halocline {
namespace {

std::string extentOf(const Dimension& axis)
{
    return fmt::format("{} points of {} from {} to {}", axis.size, axis.key(), axis.format(axis.node(0)),
                       axis.format(axis.node(axis.size - 1)));
}

/// Empty if two variables lie on the same points.
std::string whatDiffers(const Variable& a, const Variable& b)
{
    if (a.dims.size() != b.dims.size())
        return fmt::format("{} axes against {}", a.dims.size(), b.dims.size());
    for (std::size_t i = 0; i < a.dims.size(); ++i) {
        const Dimension& x = a.dims[i];
        const Dimension& y = b.dims[i];
        const auto near = [noise = std::max(x.coordinateNoise(), y.coordinateNoise())](double u, double v) {
            return std::abs(u - v) <= noise;
        };
        if (x.key() == y.key() && Units(x.nodeUnits()) != Units(y.nodeUnits()) && x.nodeUnits() != y.nodeUnits())
            return fmt::format("{} in '{}' against '{}'", x.key(), x.nodeUnits(), y.nodeUnits());
        if (x.key() != y.key() || x.labels != y.labels || !std::ranges::equal(x.allNodes(), y.allNodes(), near))
            return fmt::format("{} against {}", extentOf(x), extentOf(y));
    }
    return {};
}

template <class Real>
void subtract(std::byte* values, const std::vector<std::byte>& others)
{
    const std::span own(reinterpret_cast<Real*>(values), others.size() / sizeof(Real));
    std::ranges::transform(own, std::span(reinterpret_cast<const Real*>(others.data()), own.size()), own.begin(),
                           std::minus{});
}

SourcePtr differenceOf(const Variable& own, const Variable& base)
{
    if (!isComplex(own.source->type()))
        return derivedVariable(own.name, {own, base},
                               [](DerivedInput both) {
                                   std::ranges::transform(both.values[0], both.values[1], both.values[0].begin(),
                                                          std::minus{});
                                   return std::move(both.values[0]);
                               })
            .source;
    if (own.source->type() != base.source->type())
        throw UsageError("--minus needs transforms of one precision, and one run is float32 and the other float64.");
    return computedSource(own.source->type(), own.source->shape(), own.source->granule(),
                          [a = own.source, b = base.source](const Box& box, std::byte* out) {
                              std::vector<std::byte> others(product(shapeOf(box)) * bytesOf(b->type()));
                              a->read(box, out);
                              b->read(box, others.data());
                              (isSingle(a->type()) ? subtract<float> : subtract<double>)(out, others);
                          });
}

Result differenceOf(const Result::Run& run, const Result::Run& base)
{
    Result result = *run.result;
    for (Variable& variable : result.variables) {
        const Variable& other = base.result->at(variable.name);
        if (const std::string cause = whatDiffers(variable, other); !cause.empty())
            throw UsageError(
                "--minus needs the same axes in every run, and {} has {} in {} and {}. Make them agree with "
                "--select, --levels or --range, or average over that axis.",
                variable.name, cause, run.name, base.name);
        if (!variable.units.empty() && !other.units.empty() && Units(variable.units) != Units(other.units))
            throw UsageError("--minus needs the same units, and {} is in {} in {} and in {} in {}.", variable.name,
                             variable.units, run.name, other.units, base.name);
        // These say where a value lies, or are no numbers.
        if (variable.labels.empty() && !(variable.auxiliary && variable.quantity.empty()))
            variable.source = differenceOf(variable, other);
        variable.parseval.reset();
    }
    result.report.isDifference = true;
    result.report.method += fmt::format("{}less that of {}", result.report.method.empty() ? "" : ", ", base.name);
    result.report.peaks.reset();
    result.report.clusters.reset();
    return result;
}

/// What only some runs say is put after their names.
Names remarksOf(const std::vector<Result::Run>& runs, Names Dataset::* kind)
{
    Names all;
    for (const auto& [name, result] : runs) {
        for (const std::string& remark : *result.*kind) {
            const auto says = [&](const Result::Run& run) { return contains(*run.result.*kind, remark); };
            addOnce(all, std::ranges::all_of(runs, says) ? remark : fmt::format("{}: {}", name, remark));
        }
    }
    return all;
}

SourcePtr stacked(std::vector<SourcePtr> parts)
{
    const ArraySource& first = *parts[0];
    const bool isMixed
        = std::ranges::any_of(parts, [&](const SourcePtr& part) { return part->type() != first.type(); });
    const Scalar type = isMixed ? Scalar::Float64 : first.type();
    const Shape shape = inFrontOf(std::ssize(parts), first.shape());
    return computedSource(type, shape, inFrontOf(1, first.granule()), [=](const Box& box, std::byte* out) {
        const Box inner(box.begin() + 1, box.end());
        for (const Index run : indicesIn(box[0])) {
            if (isMixed)
                std::ranges::copy(parts[run]->readDoubles(inner), reinterpret_cast<double*>(out));
            else
                parts[run]->read(inner, out);
            out += product(shapeOf(inner)) * bytesOf(type);
        }
    });
}

void addStacked(Result& all, const Variable& first, const Dimension& axis)
{
    std::vector<SourcePtr> parts;
    for (const Result::Run& run : all.runs)
        if (const Variable* own = run.result->find(first.name);
            own && whatDiffers(first, *own).empty() && own->units == first.units
            && (!isComplex(first.source->type()) || own->source->type() == first.source->type()))
            parts.push_back(own->source);
    if (parts.size() == all.runs.size()) {
        Variable& variable = all.variables.emplace_back(first);
        variable.dims.insert(variable.dims.begin(), axis);
        variable.inputPlaces = first.inputPlaces.empty() ? Shape() : inFrontOf(-1, first.inputPlaces);
        variable.source = stacked(std::move(parts));
        variable.parseval.reset();
        return;
    }
    for (const auto& [name, result] : all.runs)
        if (const Variable* own = result->find(first.name))
            all.variables.emplace_back(*own).name += "_" + name;
}

/// A table has no place to say so.
void warnOfUnlikeUnits(const Result::Run& first, const Result::Run& other, Names& warnings)
{
    const auto compare = [&](const std::string& what, const std::string& a, const std::string& b) {
        if (a != b && !a.empty() && !b.empty() && Units(a) != Units(b))
            addOnce(warnings,
                    fmt::format("{} is in '{}' in {}, and in '{}' in {}.", what, a, first.name, b, other.name));
    };
    for (const Variable& own : first.result->variables) {
        const Variable* same = other.result->find(own.name);
        for (std::size_t i = 0; same && i < std::min(own.dims.size(), same->dims.size()); ++i)
            compare(own.dims[i].key(), own.dims[i].nodeUnits(), same->dims[i].nodeUnits());
        compare(own.name, own.units, same ? same->units : "");
    }
}

} // namespace

Result combinedRuns(std::vector<Result::Run> runs, const std::string& minus)
{
    Names notes = remarksOf(runs, &Dataset::notes);
    Names warnings = remarksOf(runs, &Dataset::warnings);
    for (const Result::Run& run : runs)
        warnOfUnlikeUnits(runs[0], run, warnings);
    Timings timings;

    Labels selections = runs[0].result->report.selections;
    for (const auto& [name, result] : runs) {
        for (const auto stage : {&Timings::read, &Timings::upload, &Timings::compile, &Timings::compute,
                                 &Timings::download, &Timings::total, &Timings::bytes, &Timings::flops})
            timings.*stage += result->report.timings.*stage;
        std::erase_if(selections,
                      [&](const Label& place) { return std::ranges::count(result->report.selections, place) == 0; });
    }
    for (const auto& [name, result] : runs)
        if (result->report.selections != selections)
            notes.push_back(fmt::format("{} is at {}.", name, joinLabels(result->report.selections).plain));
    if (const auto found = std::ranges::find(runs, minus, &Result::Run::name); found != runs.end()) {
        const Result::Run base = std::move(*found);
        runs.erase(found);
        for (Result::Run& run : runs)
            run.result = std::make_shared<const Result>(differenceOf(run, base));
    }
    Result all = *runs[0].result;
    all.notes = std::move(notes);
    all.warnings = std::move(warnings);
    all.report.timings = timings;
    all.report.selections = std::move(selections);
    all.runs = std::move(runs);
    return all;
}

Result stackedRuns(const Result& result)
{
    Result all = result;
    if (result.runs.empty())
        return all;
    Dimension axis{.name = "run", .size = std::ssize(result.runs), .keepsName = true};
    std::ranges::transform(result.runs, std::back_inserter(axis.labels), &Result::Run::name);
    all.variables.clear();
    for (const Variable& first : result.variables)
        addStacked(all, first, axis);
    return all;
}

} // namespace halocline
