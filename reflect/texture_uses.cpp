#include "reflect/texture_uses.hpp"

#include "spirv/textures.hpp"

namespace halation::reflect {

TextureUses reflect_texture_uses(VariantStage& fragment) {
  const spirv::Editor& module = fragment.module;
  const std::vector<spirv::Slots> slots = spirv::trace_textures(module);
  TextureUses uses;
  spirv::Slots sampled = 0;
  for (const spirv::Instruction& each : module.code) {
    if (spirv::is_sample(each.op)) sampled |= slots[each[0]];
    if (each.op == spirv::Op::OpImageGather) uses.gathered |= slots[each[0]];
  }
  for (const std::size_t at : spirv::implicit_samples_in_loops(module))
    uses.sampled_in_loops |= slots[module.code[at][0]];
  for (TextureBinding& texture : fragment.bindings.textures)
    texture.is_filtered = (sampled >> texture.slot & 1) != 0;
  return uses;
}

}  // namespace halation::reflect
