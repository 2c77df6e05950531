#pragma once

// Turns settings into the library's values. Each function throws UsageError for a malformed one.

#include <spectral/spectral.hpp>
#include <variant>

#include "settings.hpp"

namespace examples {

// A variant of policies is a policy, so one pipeline type serves every combination of flags.
using AnyKernel = std::variant<spectral::AutoKernel, spectral::Gaussian, spectral::Exponential,
                               spectral::LocalGaussian, spectral::Unweighted>;
using AnyGraph = std::variant<spectral::AutoGraph, spectral::KnnGraph, spectral::MutualKnnGraph,
                              spectral::EpsilonGraph, spectral::FullGraph, spectral::GridGraph>;
using AnyLaplacian = std::variant<spectral::AutoLaplacian, spectral::UnnormalizedLaplacian,
                                  spectral::RandomWalkLaplacian, spectral::SymmetricLaplacian,
                                  spectral::RegularizedLaplacian>;
using AnyClusterer = std::variant<spectral::AutoClusterer, spectral::KMeans, spectral::PivotedQr,
                                  spectral::Discretize>;
using AnyPipeline = spectral::SpectralClustering<AnyKernel, AnyGraph, AnyLaplacian, AnyClusterer>;

AnyPipeline choose_pipeline(const PolicySettings& policies);
spectral::ClusterCount choose_count(const RunSettings& run);
spectral::Options choose_options(const RunSettings& run);

}  // namespace examples
