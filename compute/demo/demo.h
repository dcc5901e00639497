#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// A synthetic convecting ocean layer, the same on every run. It is staggered, stretched in z and has halos. Its
/// horizontal spectra fall as k^(-5/3), and w'T' equals `demoHeatFlux`. `sst` is an ensemble in three `group`s, whose
/// means differ in one patch.
Dataset makeDemo();

/// In K m/s, at height z in metres and a time in seconds.
double demoHeatFlux(double z, double time);

/// The middle of the patch where the groups differ, in metres.
constexpr double demoEffectX = 90;
constexpr double demoEffectY = 150;

} // namespace halocline
