// What a shader asks of any preset that uses it.
#pragma once

#include <map>
#include <span>

#include "halation/bindings.hpp"
#include "halation/image.hpp"

namespace halation::reflect {

/// Says how a variant reads its textures. In each set, bit N stands for slot N.
struct TextureUses {
  std::uint32_t gathered = 0;
  std::uint32_t sampled_in_loops = 0;  ///< These samples also take derivatives.
};

struct ShaderInterface {
  struct Member {
    std::string name{};
    UniformType type = UniformType::Float;
    bool is_own_parameter = false;  ///< The shader has a `#pragma parameter` of this name.
  };

  std::vector<Member> members{};        ///< The uniforms that `main` can reach, even in dead code.
  std::vector<std::string> samplers{};  ///< Every declared sampler, used or not.
  bool has_both_vertex_inputs = true;
  TextureUses texture_uses{};

  // The cache keeps the rest, and packs do not.
  std::vector<std::string> unwritten_inputs{};  ///< Fragment inputs that the vertex stage lacks.
  bool is_plain_copy = false;
  bool is_opaque = false;
};

/// Parameter values to turn into constants, by name.
using BakedValues = std::map<std::string, float>;
/// Size uniforms, such as `SourceSize`, to turn into constants.
using BakedSizes = std::map<std::string, Size>;

/// Returns the sorted names of the parameters that the shader reads. Only their values can change
/// a variant.
std::vector<std::string> parameters_read(const ShaderInterface& shader_interface);

/// Returns the values in `baked` whose names are among `names`.
BakedValues select_values(const BakedValues& baked, std::span<const std::string> names);

}  // namespace halation::reflect
