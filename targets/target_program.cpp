#include "targets/target_program.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "reflect/builtins.hpp"

namespace halation::targets {
namespace {

bool is_well_formed(const std::optional<BufferBinding>& buffer, std::size_t largest) {
  return !buffer ||
         (buffer->slot < limits::kBindings && buffer->size > 0 && buffer->size <= largest &&
          std::ranges::all_of(buffer->members, [&](const UniformMember& member) {
            return std::uint64_t{member.offset} + reflect::layout_of(member.type).size <=
                   buffer->size;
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

bool is_well_formed(const AnyProgram& program) {
  const BindingMap& vertex = program.vertex.bindings;
  const BindingMap& fragment = program.fragment.bindings;
  const auto agree = [](const auto& a, const auto& b) { return !a || !b || a == b; };
  return is_well_formed(vertex) && is_well_formed(fragment) &&
         agree(vertex.uniforms, fragment.uniforms) &&
         agree(vertex.push_constants, fragment.push_constants);
}

}  // namespace halation::targets
