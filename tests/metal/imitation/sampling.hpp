#pragma once

#include "resources.hpp"

namespace imitation {

/// Returns whether a sample's result depends on how far apart neighbouring pixels' samples are.
bool needs_gradients(const Texture& texture, const Sampler& sampler);

/// Answers a lookup that has its gradients, if it needs them. A read and a size take no sampler.
Value look_up(const Texture& texture, const Sampler* sampler, const Lookup& lookup);

}  // namespace imitation
