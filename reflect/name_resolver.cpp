#include "reflect/name_resolver.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "reflect/builtins.hpp"

namespace halation::reflect {
namespace {

using Kind = TextureSource::Kind;

std::string describe(TextureSource source) {
  if (source.kind == Kind::Texture) return "a texture";
  return fmt::format("{}pass {}", source.kind == Kind::PassFeedback ? "the feedback of " : "",
                     source.index);
}

// Authors build aliases from the built-in names, as in `Pass2Feedback`, `Source2` or `SourceB`.
// Those add to a name or move its number, whereas a typo drops, swaps or changes one letter.
bool is_typo_of_any(const std::string& name, const std::vector<std::string>& known) {
  const auto closest = closest_name(name, known, 1);
  if (!closest) return false;
  const auto [ours, theirs] = std::ranges::mismatch(name, *closest);
  const std::string_view rest(theirs, closest->end());
  const bool adds_a_suffix = name.size() > closest->size() && (rest.empty() || rest == "Size");
  return !adds_a_suffix && (ours == name.end() || !is_digit(*ours));
}

// The name `AFeedback` is made from the alias `A`. A pass with the whole name as its alias would
// satisfy the shader too, but with this frame's picture.
std::string feedback_advice(std::string_view name, std::string_view suffix) {
  if (!name.ends_with(suffix) || name == suffix) return {};
  return fmt::format("; to read a pass's last frame, give that pass the alias '{}'",
                     name.substr(0, name.size() - suffix.size()));
}

}  // namespace

Result<NameResolver> NameResolver::of(std::span<const Pass> passes,
                                      std::span<const Texture> textures,
                                      std::span<const Parameter> parameters) {
  NameResolver resolver;
  resolver.pass_count_ = passes.size();
  resolver.texture_count_ = textures.size();
  const auto add = [&](const std::string& name, TextureSource source) -> Result<> {
    const auto [earlier, is_new] = resolver.textures_.try_emplace(name, source);
    if (is_new) return {};
    return error(Code::NameClash,
                 "'{}' names both {} and {}; give one of them another alias or name", name,
                 describe(earlier->second), describe(source));
  };
  for (std::uint32_t i = 0; i < passes.size(); ++i) {
    if (passes[i].name.empty()) continue;
    RETURN_IF_FAILED(add(passes[i].name, {Kind::PassOutput, i}));
    RETURN_IF_FAILED(add(passes[i].name + "Feedback", {Kind::PassFeedback, i}));
  }
  for (std::uint32_t i = 0; i < textures.size(); ++i)
    RETURN_IF_FAILED(add(textures[i].name, {Kind::Texture, i}));
  resolver.parameters_ = parameters;
  resolver.parameter_indices_.reserve(parameters.size());
  for (std::uint32_t i = 0; i < parameters.size(); ++i)
    resolver.parameter_indices_.emplace(parameters[i].name, i);
  return resolver;
}

Result<PassInputs> NameResolver::resolve(std::uint32_t pass,
                                         const ShaderInterface& shader_interface,
                                         const BindingMap& bindings, const Locator& locator,
                                         Diagnostics& warnings) const {
  // Finding a warning's line scans the whole source, so the number of warnings is limited.
  std::size_t warned = 0;
  const Warn warn = [&](std::string_view name, Diagnostic warning) {
    if (++warned <= limits::kRepeatedWarnings)
      warnings.push_back(locator.at_name(name, std::move(warning)));
  };
  // These are sorted by name, as the interface's members are.
  std::vector<UniformSource> sources;
  for (const ShaderInterface::Member& member : shader_interface.members) {
    const auto source = uniform(pass, member, warn);
    if (!source &&
        !(member.type == UniformType::Vec4 && member.name.find("Size") != std::string::npos &&
          allow_missing(member.name, source.error(), warn))) {
      return locator.at_name(member.name, source.error());
    }
    sources.push_back(source ? *source : UniformSource{UniformSource::Kind::TextureSize});
  }
  for (const std::string& name : shader_interface.samplers) {
    const auto source = sampler(pass, name);
    if (!source && !allow_missing(name, source.error(), warn))
      return locator.at_name(name, source.error());
  }
  if (!shader_interface.has_both_vertex_inputs) {
    warnings.push_back(locator.in_shader(warning(
        Code::NotInRetroArch, "RetroArch requires vertex inputs at both locations 0 and 1")));
  }
  for (const std::string& name : shader_interface.unwritten_inputs) {
    warn(name, warning(Code::NotInRetroArch,
                       "the vertex stage has no output for '{}', which reads as zero; RetroArch's "
                       "glcore driver refuses that",
                       name));
  }

  PassInputs inputs;
  for (const auto& [block, feeds] : {std::pair{&bindings.uniforms, &inputs.uniforms},
                                     {&bindings.push_constants, &inputs.push_constants}}) {
    if (!*block) continue;
    for (const UniformMember& member : (*block)->members) {
      const auto found = std::ranges::lower_bound(shader_interface.members, member.name, {},
                                                  &ShaderInterface::Member::name);
      if (found == shader_interface.members.end() || found->name != member.name ||
          found->type != member.type) {
        return error(Code::BadPack, "a stored program binds '{}', which its shader lacks",
                     member.name);
      }
      feeds->push_back(sources[static_cast<std::size_t>(found - shader_interface.members.begin())]);
    }
  }
  for (const TextureBinding& texture : bindings.textures) {
    const auto source = sampler(pass, texture.name);
    if (!source && !allows_missing_textures_) return source.error();
    inputs.textures.push_back(source ? *source : TextureSource{});
  }
  return inputs;
}

Diagnostics NameResolver::errors(std::uint32_t pass, const ShaderInterface& shader_interface,
                                 const Locator& locator) const {
  Diagnostics found;
  const auto try_alone = [&](const ShaderInterface& one_name) {
    if (found.size() == limits::kRepeatedWarnings) return;
    Diagnostics ignored;
    const auto resolved = resolve(pass, one_name, {}, locator, ignored);
    if (!resolved) found.push_back(resolved.error());
  };
  for (const auto& member : shader_interface.members) try_alone({.members = {member}});
  for (const std::string& name : shader_interface.samplers) try_alone({.samplers = {name}});
  return found;
}

std::map<std::string, UniformSource> NameResolver::size_uniforms(std::uint32_t pass) const {
  std::vector<std::string> names{"OutputSize", "FinalViewportSize", "SourceSize", "OriginalSize",
                                 "OriginalHistorySize0"};
  for (const auto& [name, source] : textures_) names.push_back(name + "Size");
  for (std::uint32_t i = 0; i < pass; ++i) names.push_back(fmt::format("PassOutputSize{}", i));
  for (std::size_t i = 0; i < texture_count_; ++i) names.push_back(fmt::format("UserSize{}", i));
  std::map<std::string, UniformSource> sources;
  for (const std::string& name : names) {
    const auto source = uniform(pass, {name, UniformType::Vec4}, [](auto&&...) {});
    if (source) sources[name] = *source;
  }
  return sources;
}

bool NameResolver::allow_missing(const std::string& name, const Diagnostic& failure,
                                 const Warn& warn) const {
  if (!allows_missing_textures_ || failure.code == Code::Limit) return false;
  const bool is_misspelt =
      (failure.code == Code::UnknownUniform && is_typo_of_any(name, uniform_names())) ||
      (failure.code == Code::UnknownSampler && !find_builtin_texture(name) &&
       !find_builtin_size(name) && is_typo_of_any(name, texture_names("")));
  if (is_misspelt) return false;
  warn(name,
       warning(Code::NeedsPreset, "'{}' must come from a pass or a texture of the preset", name));
  return true;
}

Result<UniformSource> NameResolver::uniform(std::uint32_t pass,
                                            const ShaderInterface::Member& member,
                                            const Warn& warn) const {
  const std::string& name = member.name;
  const auto expect = [&](UniformType type, UniformSource source) -> Result<UniformSource> {
    if (member.type == type) return source;
    return error(Code::WrongType, "'{}' must be declared as {}, not {}", name,
                 name_of(kUniformTypes, type), name_of(kUniformTypes, member.type));
  };
  const auto parameter = parameter_indices_.find(name);
  const auto as_parameter = [&] {
    return expect(UniformType::Float,
                  {.kind = UniformSource::Kind::Parameter, .parameter = parameter->second});
  };

  if (parameter != parameter_indices_.end() && member.is_own_parameter) return as_parameter();
  if (const BuiltinUniform* builtin = find_builtin_uniform(name))
    return expect(builtin->type, {.builtin = builtin->builtin});
  auto texture = name.ends_with("Size")
                     ? named_texture(std::string_view(name).substr(0, name.size() - 4))
                     : std::nullopt;
  if (!texture) texture = find_builtin_size(name);
  if (texture) {
    RETURN_IF_FAILED(check_readable(pass, *texture, name));
    return expect(UniformType::Vec4,
                  {.kind = UniformSource::Kind::TextureSize, .texture = *texture});
  }
  if (parameter != parameter_indices_.end()) {
    warn(name, warning(Code::NotInRetroArch,
                       "only another pass declares the parameter '{}'; RetroArch requires its "
                       "#pragma parameter in this shader too",
                       name));
    return as_parameter();
  }

  const std::string hint =
      feedback_advice(name, "FeedbackSize") + suggestion(name, uniform_names());
  return error(Code::UnknownUniform,
               "the uniform '{}' is not a built-in, a parameter or a texture's size{}", name,
               !hint.empty()            ? hint
               : name.ends_with("Size") ? "; give a pass or a texture that name, without 'Size'"
                                        : "; declare it with #pragma parameter");
}

Result<TextureSource> NameResolver::sampler(std::uint32_t pass, const std::string& name) const {
  auto source = named_texture(name);
  if (!source) source = find_builtin_texture(name);
  if (!source) {
    const std::string hint =
        feedback_advice(name, "Feedback") + suggestion(name, texture_names(""));
    return error(
        Code::UnknownSampler,
        "the sampler '{}' is not a built-in, a pass's alias or a texture of the preset{}", name,
        hint.empty() ? "; list it under 'textures', or give an earlier pass that alias" : hint);
  }
  RETURN_IF_FAILED(check_readable(pass, *source, name));
  return *source;
}

Result<> NameResolver::check_readable(std::uint32_t pass, TextureSource source,
                                      std::string_view name) const {
  if (source.kind == Kind::PassOutput && source.index >= pass) {
    return error(Code::NotDrawnYet,
                 "'{}' is the output of pass {}, which is not drawn before pass {}; read its "
                 "output from the previous frame through PassFeedback{}",
                 name, source.index, pass, source.index);
  }
  if (source.kind == Kind::PassFeedback && source.index >= pass_count_) {
    return error(Code::UnknownSampler, "'{}' needs a pass {}, but there are only {} passes", name,
                 source.index, pass_count_);
  }
  if (source.kind == Kind::Texture && source.index >= texture_count_) {
    return error(Code::UnknownSampler, "'{}' needs a texture {}, but there are only {} textures",
                 name, source.index, texture_count_);
  }
  if (source.kind == Kind::History && source.index > limits::kHistoryIndex) {
    return error(Code::Limit, "'{}' goes back further than the limit of {} frames", name,
                 limits::kHistoryIndex);
  }
  return {};
}

std::optional<TextureSource> NameResolver::named_texture(std::string_view name) const {
  const auto found = textures_.find(name);
  return found == textures_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> NameResolver::uniform_names() const {
  std::vector<std::string> names = texture_names("Size");
  for (const auto& more : {names_in(kBuiltinUniforms), names_in(parameters_)})
    names.insert(names.end(), more.begin(), more.end());
  return names;
}

std::vector<std::string> NameResolver::texture_names(std::string_view suffix) const {
  std::vector<std::string> names;
  for (const auto& entry : textures_) names.push_back(fmt::format("{}{}", entry.first, suffix));
  for (const char* stem : {"Source", "Original"})
    names.push_back(fmt::format("{}{}", stem, suffix));
  for (const char* stem : {"OriginalHistory", "PassOutput", "PassFeedback"}) {
    for (int index = 0; index < 10; ++index)
      names.push_back(fmt::format("{}{}{}", stem, suffix, index));
  }
  return names;
}

}  // namespace halation::reflect
