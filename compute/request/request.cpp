#include "compute/request/request.h"

#include <algorithm>
#include <array>

namespace halocline {
namespace {

template <class... Analyses>
constexpr unsigned only(Analyses... analyses)
{
    return ((1U << static_cast<unsigned>(analyses)) | ...);
}

using enum Analysis;

constexpr std::size_t datasetOptionCount = 9;

constexpr auto options = std::to_array<Option>({
    {"axes", &Request::axes, "ROLES", "Roles of the dimensions in the order of 'info', such as time,z,y,x"},
    {"halo", &Request::halo, "HALO", "Stored cells to drop: auto (default), 3, or x=3,y=3,z=1:2"},
    {"location", &Request::locations, "NAME=CCF", "Centre or face along x, y and z, such as w=ccf"},
    {"periodic", &Request::periodic, "AXES", "The periodic axes, or none; overrides the file"},

    {"library", &Request::library, "FILE", "Your own named quantities, one 'name = formula' a line"},

    {"shape", &Request::rawShape, "N,N,N", "Reads the files as raw binary of this shape, as NumPy would list it"},
    {"type", &Request::rawType, "TYPE", "Of raw binary: float32, float64, int16 and so on; >f4 or >f8 if big-endian"},
    {"order", &Request::rawOrder, "C|F", "Of raw binary: C has the last axis fastest; F has the first, as x,y,z"},
    {"offset", &Request::rawOffset, "BYTES", "Of raw binary: the length of a header to skip (default: 0)"},
    {"variable", &Request::quantities, "QUANTITY", "A field or a formula, such as T or \"w'T'\""},
    {"define", &Request::definitions, "NAME=FORMULA", "Names a formula for the others to use"},
    {"select", &Request::select, "AXIS=PART",
     "time=-1, z=2:10, z=@-25, time=@0:@3600 or z=@-8,@-20; @ marks a coordinate"},
    {"over", &Request::over, "AXES",
     "The axes to average, or none (default: the horizontal ones that are not transformed)", ~only(Fft, Fmap)},
    {"primes-about", &Request::primesAbout, "AXES", "The axes of the mean that a prime departs from"},
    {"weights", &Request::weights, "WEIGHTS", "auto (default: cell sizes and the land mask), none, or a quantity"},
    {"walls", &Request::walls, "full|half", "The weight of faces on a wall (default: full, as models do)"},
    {"mask", &Request::mask, "QUANTITY", "Keeps the points where it is non-zero, also for primes"},
    {"where", &Request::where, "CONDITION", "Averages only where it holds, and adds the fraction kept"},
    {"stats", &Request::stats, "LIST", "Adds any of std, min, max, count", only(Profile)},

    {"along", &Request::along, "AXES", "The axes to transform", only(Spectrum, Fft)},
    {"radial", &Request::radial, "", "Sums over rings of equal wavenumber", only(Spectrum)},
    {"cross", &Request::cross, "QUANTITY", "Adds the cospectrum, quadrature, coherence and phase with this",
     only(Spectrum)},
    {"window", &Request::window, "WINDOW",
     "auto (default: none if periodic, else hann), none, hann, hamming, blackman, tukey or tukey:ALPHA",
     only(Spectrum)},
    {"detrend", &Request::detrend, "TREND", "What each line or plane loses first: mean (default), linear or none",
     only(Spectrum)},
    {"segment", &Request::segment, "N", "Averages over Welch segments of N points", only(Spectrum)},
    {"overlap", &Request::overlap, "OVERLAP", "Of segments: points, a fraction or a percentage (default: 50%)",
     only(Spectrum)},
    {"gaps", &Request::gaps, "refuse|skip", "What to do with lines that have gaps (default: refuse)",
     only(Spectrum, Fft)},
    {"angular", &Request::angular, "", "Wavenumbers in radians, not cycles", only(Spectrum, Fft)},
    {"inverse", &Request::inverse, "", "The inverse transform", only(Fft)},

    {"samples", &Request::samples, "AXIS", "The axis of the samples (default: the files, else time, else the slowest)",
     only(Fmap)},
    {"groups", &Request::groups, "FILE",
     "CSV, TSV, or PLINK .bed or .raw (default: the file's own fields along the samples)", only(Fmap)},
    {"column", &Request::columns, "NAME",
     "The column of groups; repeat it, or end it in *, for many (default: the only one, or every SNP)", only(Fmap)},
    {"covariate", &Request::covariates, "NAME", "A column to allow for: numbers, or labels", only(Fmap)},
    {"covariate-table", &Request::covariateTable, "FILE", "Where covariates and blocks are, if not with the groups",
     only(Fmap)},
    {"welch", &Request::welch, "", "Welch's F, for unequal variances", only(Fmap)},
    {"permutations", &Request::permutations, "N",
     "Adds the family-wise p of N shuffles; exact if there are no more labellings", only(Fmap)},
    {"seed", &Request::seed, "N", "Of the shuffles (default: 0)", only(Fmap)},
    {"blocks", &Request::blocks, "NAME", "A column of blocks that shuffles stay inside", only(Fmap)},
    {"map", &Request::map, "NAME",
     "What .npy and NIfTI hold: F (default), p, q, p_fwe, logp, eta2, df1, df2, best, mean, or thresholded: F where it "
     "passes",
     only(Fmap)},
    {"underlay", &Request::underlay, "FILE", "An image to draw under the map (default: the mean)", only(Fmap)},

    {"bins", &Request::bins, "N[,N]", "The number of bins (default: 64, or 40 by 40)", only(Histogram)},
    {"range", &Request::range, "LOW:HIGH[,LOW:HIGH]", "The ends of the bins (default: those of the data)",
     only(Histogram)},
    {"mean-of", &Request::meanOf, "QUANTITY", "Adds its mean in each bin", only(Histogram)},

    {"device", &Request::device, "DEVICE", "auto (default), cpu, cuda or cuda:N"},
    {"threads", &Request::threads, "N", "CPU threads (default: all)"},
    {"memory", &Request::memory, "SIZE", "Limit on working memory, such as 512M (default: a quarter of the machine's)"},
});

} // namespace

std::span<const Option> requestOptions()
{
    return options;
}

bool takesOption(Analysis analysis, std::string_view name)
{
    return std::ranges::any_of(options,
                               [&](const Option& option) { return option.name == name && option.serves(analysis); });
}

std::span<const Option> datasetOptions()
{
    return requestOptions().first(datasetOptionCount);
}

} // namespace halocline
