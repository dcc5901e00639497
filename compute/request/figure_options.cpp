#include "compute/request/figure_options.h"

#include "compute/request/option_access.h"

namespace halocline {

std::string setting(const FigureSettings& settings, const std::string& name)
{
    return settings.contains(name) ? settings.at(name) : "";
}

std::span<const OptionOf<FigureOptions>> figureOptions()
{
    using enum Analysis;
    using enum Option::Place;
    static const std::vector<OptionOf<FigureOptions>> options{
#define OPTION(type, member, ...)                                                                                      \
    optionAt<FigureOptions, HALOCLINE_UNBRACKETED type, &FigureOptions::member>({__VA_ARGS__}),
#include "compute/request/figure_options.inc"
#undef OPTION
    };
    return options;
}

FigureOptions parseFigureOptions(const FigureSettings& settings, Analysis analysis)
{
    FigureOptions parsed;
    for (const OptionOf<FigureOptions>& option : figureOptions()) {
        if (option.serves(analysis))
            option.assign(parsed, {setting(settings, std::string(option.name))});
        requireUnderstood(option, parsed);
    }
    // An empty title differs from none given, which means the usual one.
    parsed.noTitle = parsed.noTitle || (settings.contains("title") && parsed.title.empty());
    return parsed;
}

} // namespace halocline
