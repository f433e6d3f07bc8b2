#include "reflect/builtins.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace halation::reflect {
namespace {

using Kind = TextureSource::Kind;

constexpr Named<Kind> kNumberedTextures[] = {
    {Kind::History, "OriginalHistory"},
    {Kind::PassOutput, "PassOutput"},
    {Kind::PassFeedback, "PassFeedback"},
    {Kind::Texture, "User"},
};

std::optional<TextureSource> find(std::string_view name, std::string_view suffix) {
  const auto after = [&](std::string_view stem) -> std::optional<std::string_view> {
    std::string_view rest = name;
    return consume(rest, stem) && consume(rest, suffix) ? std::optional(rest) : std::nullopt;
  };
  if (after("Source") == "") return TextureSource{Kind::Source};
  if (after("Original") == "") return TextureSource{Kind::History};
  for (const auto& [kind, stem] : kNumberedTextures) {
    if (const auto index = parse_index(after(stem).value_or("")))
      return TextureSource{kind, *index};
  }
  return std::nullopt;
}

}  // namespace

const BuiltinUniform* find_builtin_uniform(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltinUniforms, name, &BuiltinUniform::name);
  return found == std::end(kBuiltinUniforms) ? nullptr : found;
}

std::optional<TextureSource> find_builtin_texture(std::string_view name) { return find(name, ""); }
std::optional<TextureSource> find_builtin_size(std::string_view name) { return find(name, "Size"); }

std::string builtin_name(Builtin builtin) {
  return std::string(std::ranges::find(kBuiltinUniforms, builtin, &BuiltinUniform::builtin)->name);
}

std::string builtin_name(TextureSource source) {
  if (source.kind == Kind::Source) return "Source";
  if (source == TextureSource{Kind::History}) return "Original";
  return std::string(name_of(kNumberedTextures, source.kind)) + std::to_string(source.index);
}

}  // namespace halation::reflect
