// Resolves a shader's uniform and sampler names within one preset.
#pragma once

#include <span>
#include <unordered_map>

#include "halation/settings.hpp"
#include "reflect/interface.hpp"
#include "reflect/locator.hpp"

namespace halation::reflect {

class NameResolver {
 public:
  /// Fails if names clash. The result points into `parameters`.
  static Result<NameResolver> of(std::span<const Pass> passes, std::span<const Texture> textures,
                                 std::span<const Parameter> parameters);

  /// Makes a texture that only a preset could supply a warning instead of an error, unless its name
  /// looks like a typo of a known one. This is for checking a shader without a preset.
  void allow_missing_textures() { allows_missing_textures_ = true; }

  /// Checks every name that a pass's shader asks for, and finds the source of those that are bound.
  Result<PassInputs> resolve(std::uint32_t pass, const ShaderInterface& shader_interface,
                             const BindingMap& bindings, const Locator& locator,
                             Diagnostics& warnings) const;

  /// Returns an error for each name that does not resolve, where `resolve` gives only the first.
  Diagnostics errors(std::uint32_t pass, const ShaderInterface& shader_interface,
                     const Locator& locator) const;

  /// Returns the source of one sampler of a pass.
  Result<TextureSource> sampler(std::uint32_t pass, const std::string& name) const;

  /// Returns every name that `pass` could give a size uniform, with its source.
  std::map<std::string, UniformSource> size_uniforms(std::uint32_t pass) const;

 private:
  using Warn = std::function<void(std::string_view name, Diagnostic warning)>;

  bool allow_missing(const std::string& name, const Diagnostic& failure, const Warn& warn) const;
  Result<UniformSource> uniform(std::uint32_t pass, const ShaderInterface::Member& member,
                                const Warn& warn) const;
  Result<> check_readable(std::uint32_t pass, TextureSource source, std::string_view name) const;
  std::optional<TextureSource> named_texture(std::string_view name) const;
  std::vector<std::string> uniform_names() const;
  std::vector<std::string> texture_names(std::string_view suffix) const;

  bool allows_missing_textures_ = false;
  std::size_t pass_count_ = 0;
  std::size_t texture_count_ = 0;
  std::map<std::string, TextureSource, std::less<>> textures_;
  std::span<const Parameter> parameters_;
  std::unordered_map<std::string_view, std::uint32_t> parameter_indices_;
};

}  // namespace halation::reflect
