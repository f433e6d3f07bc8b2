// Any change to the bytes that this file writes needs a new recipe number.
#include "loader/cache_entries.hpp"

#include "core/bytes.hpp"
#include "loader/recipe.hpp"
#include "presets/formats.hpp"

// ByteReader and ByteWriter find `fields` by argument-dependent lookup, so these overloads are in
// their namespace.
namespace halation {

void fields(auto& archive, MaybeConst<Parameter> auto& parameter) {
  archive(parameter.name, parameter.label, parameter.value, parameter.initial, parameter.minimum,
          parameter.maximum, parameter.step);
}

void fields(auto& archive, MaybeConst<loader::ShaderSummary> auto& shader) {
  archive(shader.digest, shader.name);
  archive.enumeration(shader.format, presets::kLastFormat);
}

void fields(auto& archive, MaybeConst<loader::Manifest::Include> auto& include) {
  archive(include.includer, include.written, include.file, include.is_spelt_exactly);
}

void fields(auto& archive, MaybeConst<loader::Manifest::Warning> auto& warning) {
  archive(warning.file, warning.line, warning.code, warning.message);
}

void fields(auto& archive, MaybeConst<loader::Manifest> auto& manifest) {
  archive(manifest.files, manifest.includes, manifest.shaders, manifest.parameters,
          manifest.warnings);
}

void fields(auto& archive, MaybeConst<Location> auto& location) {
  archive(location.file, location.line);
}

void fields(auto& archive, MaybeConst<Diagnostic> auto& diagnostic) {
  archive.enumeration(diagnostic.severity, Severity::Error);
  archive(diagnostic.code, diagnostic.message, diagnostic.location, diagnostic.source_line,
          diagnostic.chain);
}

void fields(auto& archive, MaybeConst<loader::ShaderIdentity> auto& shader) {
  archive(shader.text, shader.whole_source);
}

void fields(auto& archive, MaybeConst<loader::LinkedCode> auto& code) {
  archive(code.modules[0], code.modules[1], code.own_parameters, code.parameters_read);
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
  archive(texture.name, texture.code_name, texture.slot, texture.sampler_slot, texture.is_filtered);
  archive.enumeration(texture.sample_type, SampleType::Uint);
}

void fields(auto& archive, MaybeConst<VertexInput> auto& input) {
  archive(input.code_name, input.location);
}

void fields(auto& archive, MaybeConst<CompiledAst<AnyTarget>> auto& stage) {
  auto& map = stage.bindings;
  archive(stage.code, stage.entry_point, map.uniforms, map.push_constants, map.textures, map.inputs,
          stage.needs_strict_floats);
}

void fields(auto& archive, MaybeConst<reflect::TextureUses> auto& uses) {
  archive(uses.gathered, uses.sampled_in_loops);
}

void fields(auto& archive, MaybeConst<reflect::ShaderInterface::Member> auto& member) {
  archive(member.name, member.is_own_parameter);
  archive.enumeration(member.type, UniformType::Mat4);
}

void fields(auto& archive, MaybeConst<loader::StoredProgram> auto& stored) {
  auto& shader_interface = stored.shader_interface;
  archive(shader_interface.members, shader_interface.samplers,
          shader_interface.has_both_vertex_inputs, shader_interface.unwritten_inputs,
          shader_interface.is_plain_copy, shader_interface.is_opaque, shader_interface.texture_uses,
          stored.program.vertex, stored.program.fragment);
}

}  // namespace halation

namespace halation::loader {
namespace {

// Raise this whenever a lint of a shader's code finds or says something else.
constexpr std::uint32_t kLintRules = 2;

template <class T>
std::optional<T> decode_after_compilers(std::string_view bytes) {
  ByteReader reader(bytes);
  std::string compilers;
  reader(compilers);
  return reader.ok() ? from_bytes<T>(reader.rest()) : std::nullopt;
}

}  // namespace

Digest manifest_key(const std::vector<Digest>& shaders, std::uint32_t slot) {
  return digest_of("manifest", kRecipe, shaders, slot);
}
std::string encode_manifest(const Manifest& manifest) { return to_bytes(manifest); }
std::optional<Manifest> decode_manifest(std::string_view bytes) {
  return from_bytes<Manifest>(bytes);
}

Digest linked_key(const ShaderIdentity& shader) { return digest_of("linked", kRecipe, shader); }
std::string encode_linked(const LinkedCode& code, std::string_view compilers) {
  return to_bytes(compilers, code);
}
std::optional<LinkedCode> decode_linked(std::string_view bytes) {
  return decode_after_compilers<LinkedCode>(bytes);
}

Digest parameters_key(const ShaderIdentity& shader) {
  return digest_of("parameters", kRecipe, shader);
}
std::string encode_parameters(const std::vector<std::string>& names) { return to_bytes(names); }
std::optional<std::vector<std::string>> decode_parameters(std::string_view bytes) {
  return from_bytes<std::vector<std::string>>(bytes);
}

Digest lints_key(const Digest& text, const std::vector<std::string>& paths) {
  return digest_of("lints", kRecipe, kLintRules, text, paths);
}
std::string encode_lints(const Diagnostics& warnings) { return to_bytes(warnings); }
std::optional<Diagnostics> decode_lints(std::string_view bytes) {
  return from_bytes<Diagnostics>(bytes);
}

Digest program_key(const ShaderIdentity& shader, const reflect::BakedValues& baked,
                   const reflect::BakedSizes& sizes, AnyTarget target,
                   const targets::SamplerKey& samplers) {
  ByteWriter key;
  key("program", kRecipe, shader, to_string(target), targets::encode(samplers),
      static_cast<std::uint32_t>(baked.size()));
  for (const auto& [name, value] : baked) key(name, value);
  for (const auto& [name, size] : sizes) key(name, size.width, size.height);
  return Digest::of(key.take());
}

Digest outline_key(const Digest& program) { return digest_of("outline", program); }

std::string encode_program(const StoredProgram& program, std::string_view compilers) {
  return to_bytes(compilers, program);
}

std::shared_ptr<const StoredProgram> decode_program(std::string_view bytes) {
  auto stored = decode_after_compilers<StoredProgram>(bytes);
  if (!stored || !is_well_formed(*stored)) return nullptr;
  return std::make_shared<const StoredProgram>(*std::move(stored));
}

}  // namespace halation::loader
