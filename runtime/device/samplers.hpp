#pragma once

#include "halation/plan.hpp"

namespace halation::runtime {

/// The count of distinct Samplers: two filters, three mip filters and four wrap modes.
inline constexpr std::size_t kSamplerCount = std::size_t{2} * 3 * 4;

/// Numbers the distinct Samplers, so that a backend can keep its own in an array.
constexpr std::size_t number_of(Sampler sampler) {
  return (static_cast<std::size_t>(sampler.wrap) * 3 + static_cast<std::size_t>(sampler.mip)) * 2 +
         (sampler.linear ? 1 : 0);
}

}  // namespace halation::runtime
