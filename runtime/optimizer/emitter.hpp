// Writes a draw's terms as the two stages of a slang shader in SPIR-V.
#pragma once

#include <map>

#include "runtime/optimizer/formula.hpp"

namespace halation::runtime::optimizer {

struct EmittedShader {
  std::array<spirv::Words, 2> modules{};  ///< These are indexed by Stage.
  /// The key is a member's name. A Parameter source indexes `constants`.
  std::map<std::string, UniformSource> uniforms{};
  std::vector<float> constants{};
  std::vector<Texture> textures{};  ///< The first is at binding 1.
};

/// Returns nothing if the shader would have more varyings or textures than every device allows,
/// or an integer uniform that no float holds.
std::optional<EmittedShader> emit(const Formula& formula, const Color& color);

}  // namespace halation::runtime::optimizer
