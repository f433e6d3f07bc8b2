#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "halation/spirv.hpp"
#include "loader/pack/migration/migration.hpp"

namespace halation::loader::migration {
namespace {

// If any function samples its parameter, every texture that is passed to a function counts.
void infer_filters_from_spirv(CompiledAst<AnyTarget>& stage) {
  const auto module = spirv::Module::read_bytes(stage.code);
  if (!module) return;
  const auto slot_of = [&](spirv::Id variable) {
    return module->decoration(variable, spirv::Decoration::Binding);
  };
  for (TextureBinding& texture : stage.bindings.textures) {
    const bool is_passed =
        std::ranges::count(module->call_arguments(), std::optional(texture.slot), slot_of) > 0;
    texture.is_filtered = std::ranges::any_of(module->sampled_variables(), [&](spirv::Id variable) {
      return slot_of(variable) ? slot_of(variable) == texture.slot : is_passed;
    });
  }
}

std::string_view word_before(std::string_view text, std::size_t end) {
  std::size_t start = end;
  while (start > 0 && is_word_character(text[start - 1])) --start;
  return text.substr(start, end - start);
}

// Finds the first argument of `texture(`, `textureLod(` and the like.
std::set<std::string_view> sampled_in_glsl(std::string_view code) {
  constexpr std::string_view kUnfiltered[] = {"textureSize", "textureGather", "textureQuery"};
  std::set<std::string_view> names;
  for (auto at = code.find("texture"); at != std::string_view::npos;
       at = code.find("texture", at + 1)) {
    const std::string_view function = word_at(code.substr(at));
    std::string_view rest = code.substr(at + function.size());
    // A name with an underscore is the shader's own function, since `protect_names` appends one.
    if (function.find('_') == std::string_view::npos && consume(rest, "(") &&
        std::ranges::none_of(kUnfiltered,
                             [&](std::string_view each) { return function.starts_with(each); }))
      names.insert(word_at(rest));
  }
  return names;
}

// Finds the objects whose `method` is called, as in HLSL and MSL.
std::set<std::string_view> sampled_by_method(std::string_view code, std::string_view method) {
  std::set<std::string_view> names;
  for (auto at = code.find(method); at != std::string_view::npos; at = code.find(method, at + 1))
    names.insert(word_before(code, at));
  return names;
}

// Returns whether `name` is a whole argument, other than the first of a built-in function.
bool is_passed_to_function(std::string_view code, std::string_view name) {
  for (auto at = code.find(name, 1); at != std::string_view::npos; at = code.find(name, at + 1)) {
    const std::string_view after = code.substr(at + name.size());
    if (is_word_character(code[at - 1]) || !(after.starts_with(',') || after.starts_with(')')))
      continue;
    if (code[at - 1] != '(' || word_before(code, at - 1).find('_') != std::string_view::npos)
      return true;
  }
  return false;
}

void infer_filters_from_text(CompiledAst<AnyTarget>& stage, Language language) {
  const std::set<std::string_view> sampled =
      language == Language::Hlsl  ? sampled_by_method(stage.code, ".Sample")
      : language == Language::Msl ? sampled_by_method(stage.code, ".sample(")
                                  : sampled_in_glsl(stage.code);
  const bool samples_parameter = std::ranges::any_of(sampled, [&](std::string_view name) {
    return std::ranges::count(stage.bindings.textures, name, &TextureBinding::code_name) == 0;
  });
  for (TextureBinding& texture : stage.bindings.textures) {
    // HLSL's samples of integers have become fetches.
    if (language == Language::Hlsl && texture.sample_type != SampleType::Float) continue;
    texture.is_filtered =
        sampled.contains(texture.code_name) ||
        (samples_parameter && is_passed_to_function(stage.code, texture.code_name));
  }
}

reflect::TextureUses infer_uses(const PackedProgram& packed) {
  reflect::TextureUses uses;
  for (const TextureBinding& texture : packed.stored.program.fragment.bindings.textures) {
    uses.gathered |= 1U << texture.slot;
    if (packed.with_mipmaps && std::ranges::count(packed.with_mipmaps->samplers, texture.name) > 0)
      uses.sampled_in_loops |= 1U << texture.slot;
  }
  return uses;
}

}  // namespace

void infer_reflection(PackedProgram& packed, Language language) {
  if (language == Language::Dxbc || language == Language::Dxil) return;
  targets::AnyProgram& program = packed.stored.program;
  packed.stored.shader_interface.texture_uses = infer_uses(packed);
  if (language == Language::Spirv) return infer_filters_from_spirv(program.fragment);
  infer_filters_from_text(program.fragment, language);
  for (CompiledAst<AnyTarget>* stage : {&program.vertex, &program.fragment}) {
    stage->needs_strict_floats = stage->code.find("isnan(") != std::string::npos ||
                                 stage->code.find("isinf(") != std::string::npos;
  }
}

}  // namespace halation::loader::migration
