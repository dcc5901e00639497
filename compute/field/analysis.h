#pragma once

namespace halocline {

/// Every analysis, in the order of the command line's help.
#define HALOCLINE_ANALYSES(EACH)                                                                                       \
    EACH(Profile)                                                                                                      \
    EACH(Spectrum)                                                                                                     \
    EACH(Fft)                                                                                                          \
    EACH(Fmap)                                                                                                         \
    EACH(Histogram)                                                                                                    \
    EACH(Modes)                                                                                                        \
    EACH(Field)

#define HALOCLINE_ENUMERATOR(name) name,
enum class Analysis { HALOCLINE_ANALYSES(HALOCLINE_ENUMERATOR) };

} // namespace halocline
