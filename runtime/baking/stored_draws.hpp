// How the cache and packs hold optimised draws. docs/pack-format.md gives the grammar.
#pragma once

#include "core/digest.hpp"
#include "runtime/graph/optimized_draws.hpp"

namespace halation::runtime {

/// Says which draws are wanted.
struct OptimizeOrder {
  ChainSetup chain;
  std::vector<float> values;  ///< There is one for each parameter.
  FrameSizes sizes;
};

/// Returns a digest of all that the draws depend on, apart from the shaders' text. It fails if a
/// pass would be too large.
Result<Digest> pack_key_of(const OptimizeOrder& order, AnyTarget target);
/// The cache holds HLSL in the place of bytecode.
Result<Digest> cache_key_of(const OptimizeOrder& order);

std::string encode_draws(const OptimizedDraws& optimized);
/// Fails unless the bytes are well-formed draws that suit the order.
Result<OptimizedDraws> decode_draws(std::string_view bytes, const OptimizeOrder& order);

/// Under this key, a pack's entry has the sizes that it was optimised for.
Digest packed_sizes_key();
std::string encode_sizes(const FrameSizes& sizes);
std::optional<FrameSizes> decode_sizes(std::string_view bytes);

/// Returns the sizes for which the chain's pack has draws with these values, if it has any.
std::optional<FrameSizes> packed_sizes(const ChainSetup& chain, const std::vector<float>& values);
Result<OptimizedDraws> read_packed_draws(const OptimizeOrder& order);

}  // namespace halation::runtime
