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

    /// How many bundles `run` may write: the line, and then any scratch.
    [[nodiscard]] Index room() const { return m_chirp.empty() ? std::ssize(m_places) : 2 * std::ssize(m_filter); }
    /// Where `run` leaves each bin.
    [[nodiscard]] std::span<const int> places() const { return m_places; }
    void run(Bundle<Real>* line, Lookahead& ahead) const;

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
    };

    /// out[i] = in[places[i]] · factors[i]
    using Multiply = void (*)(const Bundle<Real>* in, const int* places, std::span<const std::complex<Real>> factors,
                              Bundle<Real>* out);

private:
    void planChirp(Index length, Index padded);
    void runPasses(Bundle<Real>* block, std::size_t first, Lookahead& ahead) const;

    std::vector<Pass> m_passes;
    std::vector<int> m_places;

    // A length with a large prime factor becomes a convolution of a smooth length, as Bluestein showed.
    std::vector<std::complex<Real>> m_chirp, m_filter;
    std::vector<int> m_paddedPlaces, m_inversePlaces;
    Multiply m_multiply = nullptr;
};

extern template class BundleFft<float>;
extern template class BundleFft<double>;

} // namespace halocline
