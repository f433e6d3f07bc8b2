// Which targets exist, and the stored form of their programs.
#pragma once

#include <span>

#include "core/bytes.hpp"
#include "halation/program.hpp"

namespace halation {

using AnyProgram = CompiledProgram<AnyTarget>;

/// The fragment code to use instead if any of `samplers` has mipmaps. Its bindings are the same.
struct MipmapVariant {
  std::vector<std::string> samplers;
  std::string fragment_code;
};

/// A shader for one target, whatever the preset.
struct TargetProgram {
  AnyProgram program;
  std::optional<MipmapVariant> with_mipmaps{};
};

/// In HLSL, the specialisation constant of this number plus an integer texture's slot holds that
/// texture's Wrap. glslang keeps authors' own numbers below 2048.
inline constexpr std::uint32_t kFirstWrapConstant = 4096;

/// In rising order.
std::span<const int> versions_of(Language language);

/// Each language at its default version: what "all" means.
inline std::vector<AnyTarget> default_targets() { return {Spirv{}, Glsl{}, Hlsl{}, Msl{}}; }

/// Refuses a version that does not exist.
Result<> check_target(AnyTarget target);

/// Whether a program from storage keeps the bounds that its users rely on.
bool is_well_formed(const AnyProgram& program);

void fields(auto& archive, MaybeConst<AnyTarget> auto& target) {
  archive.enumeration(target.language, Language::Msl);
  archive(target.version);
}

void fields(auto& archive, MaybeConst<UniformMember> auto& member) {
  archive(member.name, member.offset);
  archive.enumeration(member.type, UniformType::Mat4);
}

void fields(auto& archive, MaybeConst<BufferBinding> auto& buffer) {
  archive.enumeration(buffer.kind, BufferBinding::Kind::PushConstants);
  archive(buffer.code_name, buffer.slot, buffer.size, buffer.members);
}

void fields(auto& archive, MaybeConst<TextureBinding> auto& texture) {
  archive(texture.name, texture.code_name, texture.slot, texture.sampler_slot);
  archive.enumeration(texture.sample_type, SampleType::Uint);
}

void fields(auto& archive, MaybeConst<VertexInput> auto& input) {
  archive(input.code_name, input.location);
}

void fields(auto& archive, MaybeConst<CompiledAst<AnyTarget>> auto& stage) {
  auto& map = stage.bindings;
  archive(stage.code, stage.entry_point, map.uniforms, map.push_constants, map.textures,
          map.inputs);
}

void fields(auto& archive, MaybeConst<MipmapVariant> auto& variant) {
  archive(variant.samplers, variant.fragment_code);
}

void fields(auto& archive, MaybeConst<AnyProgram> auto& program) {
  archive(program.vertex, program.fragment);
}

}  // namespace halation
