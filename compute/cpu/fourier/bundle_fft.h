#pragma once

#include "compute/cpu/fourier/bundle.h"
#include "compute/cpu/rows/lookahead.h"

#include <complex>
#include <span>

namespace halocline {

/// The least length from `least` on that is a power of two, or three or five times one.
Index smoothLength(Index least);

/// exp(−2πi · power/order)
std::complex<double> rootOfUnity(Index power, Index order);

/// An unnormalised forward transform of each lane of a line of bundles, for any length. Any thread may run one.
template <class Real>
class BundleFft {
public:
    /// Past this, the bundles of one line outgrow a core's share of the cache.
    static constexpr Index longest = 65536;

    explicit BundleFft(Index length);

    [[nodiscard]] Index scratchSize() const { return std::ssize(m_filter); }
    /// How many bundles `run` may write, where the scratch follows the line.
    [[nodiscard]] Index room() const { return std::ssize(m_places) + scratchSize(); }
    /// Where `run` leaves each bin.
    [[nodiscard]] std::span<const int> places() const { return m_places; }
    void run(Bundle<Real>* line, Bundle<Real>* scratch, Lookahead& ahead) const;
    void run(Bundle<Real>* line, Lookahead& ahead) const { run(line, line + m_places.size(), ahead); }

    void run(Bundle<Real>* line) const
    {
        Lookahead nothing;
        run(line, nothing);
    }

    /// Butterflies that split each block of `radix · span` points into `radix` shorter transforms.
    struct Pass {
        Index radix = 1;
        Index span = 1;
        std::vector<std::complex<Real>> twiddles; ///< For each butterfly, those of its outputs but the first.
        void (*run)(const Pass& pass, Bundle<Real>* blocks, Index count, Lookahead& ahead) = nullptr;
        decltype(run) runBack = nullptr; ///< Its transpose, which takes bins where `run` leaves them.
    };

    /// For `count` blocks: the last pass, a product with the filter, and that pass's transpose.
    using Filter = void (*)(Bundle<Real>* blocks, Index count, const std::complex<Real>* filter);

    /// out[i] = in[places[i]] · factors[i]
    using Multiply = void (*)(const Bundle<Real>* in, const int* places, std::span<const std::complex<Real>> factors,
                              Bundle<Real>* out);

private:
    void planChirp(Index length, Index padded);
    void runPasses(Bundle<Real>* block, std::size_t first, Lookahead& ahead) const;
    void convolve(Bundle<Real>* blocks, Index count, std::size_t first, const std::complex<Real>* filter,
                  Lookahead& ahead) const;

    std::vector<Pass> m_passes;
    std::vector<int> m_places;

    // A length with a large prime factor becomes a convolution of a smooth length, as Bluestein showed.
    std::vector<std::complex<Real>> m_chirp, m_filter;
    std::vector<int> m_inversePlaces;
    Filter m_applyFilter = nullptr;
    Multiply m_multiply = nullptr;
};

extern template class BundleFft<float>;
extern template class BundleFft<double>;

} // namespace halocline
