#include "targets/target.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/builtins.hpp"

namespace halation {
namespace {

constexpr Language kLanguages[] = {Language::Spirv, Language::Glsl, Language::GlslEs,
                                   Language::Hlsl, Language::Msl};

std::vector<AnyTarget> every_target() {
  std::vector<AnyTarget> targets;
  for (const Language language : kLanguages) {
    for (const int version : versions_of(language)) {
      AnyTarget& target = targets.emplace_back();
      target.language = language;
      target.version = version;
    }
  }
  return targets;
}

Diagnostic unknown_target(std::string_view text) {
  const std::string prefix = std::string(text.substr(0, text.find(':'))) + ":";
  std::string versions;
  for (const AnyTarget target : every_target()) {
    const std::string name = to_string(target);
    if (name.starts_with(prefix))
      versions += (versions.empty() ? "" : ", ") + name.substr(prefix.size());
  }
  if (versions.empty())
    return error("bad-target", "'{}' is no target; there are spirv, glsl, hlsl and msl", text);
  return error("bad-target", "'{}' is no target; after '{}' comes one of {}", text, prefix,
               versions);
}

bool is_well_formed(const std::optional<BufferBinding>& buffer, std::size_t largest) {
  return !buffer ||
         (buffer->slot < limits::kBindings && buffer->size > 0 && buffer->size <= largest &&
          std::ranges::all_of(buffer->members, [&](const UniformMember& member) {
            return std::uint64_t{member.offset} + size_of(member.type) <= buffer->size;
          }));
}

bool is_well_formed(const BindingMap& map) {
  return is_well_formed(map.uniforms, limits::kMebibyte) &&
         is_well_formed(map.push_constants, limits::kPushConstantBytes) &&
         map.textures.size() <= limits::kBindings &&
         std::ranges::all_of(
             map.textures,
             [](const TextureBinding& texture) { return texture.slot < limits::kBindings; }) &&
         std::ranges::all_of(map.inputs,
                             [](const VertexInput& input) { return input.location < 2; });
}

}  // namespace

std::span<const int> versions_of(Language language) {
  static constexpr int kSpirv[] = {0};
  static constexpr int kGlsl[] = {150, 330, 400, 410, 420, 430, 440, 450, 460};
  static constexpr int kGlslEs[] = {300, 310, 320};
  static constexpr int kHlsl[] = {40, 41, 50, 51, 60, 61, 62, 63, 64, 65, 66, 67, 68};
  static constexpr int kMsl[] = {12, 20, 21, 22, 23, 24, 30, 31, 32};
  switch (language) {
    case Language::Spirv: return kSpirv;
    case Language::Glsl: return kGlsl;
    case Language::GlslEs: return kGlslEs;
    case Language::Hlsl: return kHlsl;
    case Language::Msl: return kMsl;
  }
  return {};
}

Result<> check_target(AnyTarget target) {
  if (std::ranges::binary_search(versions_of(target.language), target.version)) return {};
  return unknown_target(to_string(target));
}

std::string to_string(AnyTarget target) {
  switch (target.language) {
    case Language::Spirv: return "spirv";
    case Language::Glsl: return fmt::format("glsl:{}", target.version);
    case Language::GlslEs: return fmt::format("glsl:{}es", target.version);
    case Language::Hlsl: return fmt::format("hlsl:{}", target.version);
    case Language::Msl: return fmt::format("msl:{}.{}", target.version / 10, target.version % 10);
  }
  return "unknown";
}

Result<AnyTarget> parse_target(std::string_view text) {
  if (text == "glsl") return AnyTarget(Glsl{});
  if (text == "hlsl") return AnyTarget(Hlsl{});
  if (text == "msl") return AnyTarget(Msl{});
  // A version may have a point after its first digit, or none.
  const auto without_point = [](std::string spelling) {
    const std::size_t colon = spelling.find(':');
    if (colon != std::string::npos && spelling.find('.') == colon + 2) spelling.erase(colon + 2, 1);
    return spelling;
  };
  const std::string wanted = without_point(std::string(text));
  for (const AnyTarget target : every_target()) {
    if (without_point(to_string(target)) == wanted) return target;
  }
  return unknown_target(text);
}

bool is_well_formed(const AnyProgram& program) {
  const BindingMap& vertex = program.vertex.bindings;
  const BindingMap& fragment = program.fragment.bindings;
  const auto agree = [](const auto& a, const auto& b) { return !a || !b || a == b; };
  return is_well_formed(vertex) && is_well_formed(fragment) &&
         agree(vertex.uniforms, fragment.uniforms) &&
         agree(vertex.push_constants, fragment.push_constants);
}

}  // namespace halation
