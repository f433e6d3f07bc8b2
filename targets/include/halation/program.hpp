// A shader compiled for one graphics API.
#pragma once

#include <string_view>

#include "halation/bindings.hpp"
#include "halation/result.hpp"

namespace halation {

/// SPIR-V 1.0 for Vulkan 1.0.
struct Spirv {
  using Code = std::vector<std::uint32_t>;
};

struct Glsl {
  using Code = std::string;
  int version = 450;  ///< 150, or 330 to 460; with `es`, 300 to 320.
  bool es = false;
};

struct Hlsl {
  using Code = std::string;
  int shader_model = 50;  ///< 40 for 4.0, and so on.
};

struct Msl {
  using Code = std::string;
  int version = 20;  ///< 20 for 2.0, and so on.
};

/// For WebGPU. Buffers are in group 0, textures in group 1, and samplers in group 2. The code draws
/// the border itself, so a sampler for clamp_to_border must clamp to the edge.
struct Wgsl {
  using Code = std::string;
};

/// HLSL that FXC has compiled, for Direct3D 11 and 12. Only Windows can compile to it.
struct Dxbc {
  using Code = std::vector<std::uint8_t>;
  int shader_model = 50;  ///< 40, 41 or 50.
};

/// HLSL that DXC has compiled, for Direct3D 12. It needs ContextOptions::dxc_library.
struct Dxil {
  using Code = std::vector<std::uint8_t>;
  int shader_model = 60;  ///< 60 to 68.
};

enum class Language { Spirv, Glsl, GlslEs, Hlsl, Msl, Dxbc, Dxil, Wgsl };

/// A target that is chosen at run time.
struct AnyTarget {
  using Code = std::string;  ///< Text, bytecode, or SPIR-V words as bytes.

  AnyTarget() = default;
  constexpr AnyTarget(Spirv /*target*/) {}
  constexpr AnyTarget(Glsl target)
      : language(target.es ? Language::GlslEs : Language::Glsl), version(target.version) {}
  constexpr AnyTarget(Hlsl target) : language(Language::Hlsl), version(target.shader_model) {}
  constexpr AnyTarget(Msl target) : language(Language::Msl), version(target.version) {}
  constexpr AnyTarget(Wgsl /*target*/) : language(Language::Wgsl) {}
  constexpr AnyTarget(Dxbc target) : language(Language::Dxbc), version(target.shader_model) {}
  constexpr AnyTarget(Dxil target) : language(Language::Dxil), version(target.shader_model) {}

  bool operator==(const AnyTarget&) const = default;

  Language language = Language::Spirv;
  int version = 0;
};

/// Parses a target's name, such as "spirv", "glsl", "glsl:300es", "hlsl:50", "msl:2.0" or "wgsl".
HALATION_CXX_API Result<AnyTarget> parse_target(std::string_view text);
HALATION_CXX_API std::string to_string(AnyTarget target);

/// Holds the compiled code of one stage. It is plain data, and refers to no compiler object.
template <class Target>
struct CompiledAst {
  typename Target::Code code{};
  std::string entry_point{};
  BindingMap bindings{};
  /// The code tests for NaN or infinity, so its compiler must not assume that floats are finite.
  bool needs_strict_floats = false;

  bool operator==(const CompiledAst&) const = default;
};

template <class Target>
struct CompiledProgram {
  CompiledAst<Target> vertex{};
  CompiledAst<Target> fragment{};

  bool operator==(const CompiledProgram&) const = default;

  /// Returns the bindings of both stages together.
  BindingMap bindings() const {
    const BindingMap& first = vertex.bindings;
    const BindingMap& second = fragment.bindings;
    return {first.uniforms ? first.uniforms : second.uniforms,
            first.push_constants ? first.push_constants : second.push_constants, second.textures,
            first.inputs};
  }
};

}  // namespace halation
