#pragma once

// Included before Highway. Builds for the baseline, AVX2 and AVX-512; the variants between them add only build time.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
