#include "runtime/sampled_textures.hpp"

#include <algorithm>
#include <set>

#include "core/spirv/module.hpp"
#include "core/text.hpp"

namespace halation {
namespace {

bool spirv_may_filter(const std::string& code, const TextureBinding& texture) {
  const auto module = spirv::Module::read_bytes(code);
  return !module || std::ranges::any_of(module->sampled_variables(), [&](spirv::Id variable) {
    return module->decoration(variable, spv::Decoration::Binding).value_or(texture.slot) ==
           texture.slot;
  });
}

std::string_view word_at(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

// Finds the first argument of `texture(`, `textureLod(` and the like.
std::set<std::string_view> sampled_in_glsl(std::string_view code) {
  constexpr std::string_view kUnfiltered[] = {"textureSize", "textureGather", "textureQuery"};
  std::set<std::string_view> names;
  for (auto at = code.find("texture"); at != std::string_view::npos;
       at = code.find("texture", at + 1)) {
    const std::string_view function = word_at(code.substr(at));
    std::string_view rest = code.substr(at + function.size());
    // The author's own names end in an underscore.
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
  for (auto at = code.find(method); at != std::string_view::npos; at = code.find(method, at + 1)) {
    std::size_t start = at;
    while (start > 0 && is_word_character(code[start - 1])) --start;
    names.insert(code.substr(start, at - start));
  }
  return names;
}

}  // namespace

bool may_filter(const CompiledAst<AnyTarget>& stage, Language language,
                const TextureBinding& texture) {
  if (language == Language::Spirv) return spirv_may_filter(stage.code, texture);
  const std::set<std::string_view> sampled =
      language == Language::Hlsl  ? sampled_by_method(stage.code, ".Sample")
      : language == Language::Msl ? sampled_by_method(stage.code, ".sample(")
                                  : sampled_in_glsl(stage.code);
  return std::ranges::any_of(sampled, [&](std::string_view name) {
    return name == texture.code_name ||
           std::ranges::count(stage.bindings.textures, name, &TextureBinding::code_name) == 0;
  });
}

}  // namespace halation
