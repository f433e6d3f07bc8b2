#include "reflect/blocks.hpp"

#include <algorithm>

#include "core/alignment.hpp"
#include "reflect/builtins.hpp"

namespace halation::reflect {
namespace {

using namespace spirv;

// Returns the accesses to a block's members, each with the member that it selects.
std::vector<std::pair<Instruction*, const ReflectedMember*>> accesses(const BlockUse& use) {
  std::vector<std::pair<Instruction*, const ReflectedMember*>> found;
  if (!use.declared) return found;
  for (Instruction& instruction : use.editor.code) {
    if (!instruction.is_access_chain() || instruction[0] != use.declared->variable) continue;
    const Word index = use.editor.declaration(instruction[1])[0];
    found.emplace_back(&instruction, &*std::ranges::lower_bound(use.declared->members, index, {},
                                                                &ReflectedMember::index));
  }
  return found;
}

Id declare_type(Editor& editor, UniformType type) {
  switch (type) {
    case UniformType::Float: return editor.float_type();
    case UniformType::Int: return editor.int_type(true);
    case UniformType::Uint: return editor.int_type(false);
    case UniformType::Vec3: return editor.vector_type(editor.float_type(), 3);
    case UniformType::Vec4: return editor.vector_type(editor.float_type(), 4);
    case UniformType::Mat4: break;
  }
  return editor.declare(
      {Op::OpTypeMatrix, 0, 0, {id(declare_type(editor, UniformType::Vec4)), literal(4)}});
}

void redeclare(Editor& editor, Id variable, const BufferBinding& binding,
               const std::vector<ReflectedMember>& members) {
  Instruction declaration{Op::OpTypeStruct};
  for (const UniformMember& member : binding.members)
    declaration.operands.push_back(id(declare_type(editor, member.type)));
  const Id type = editor.add_global(declaration);
  editor.set_name(type, binding.code_name);
  editor.decorate(type, Decoration::Block);
  for (Word i = 0; i < members.size(); ++i) {
    editor.set_name(type, binding.members[i].name, i);
    editor.decorate(type, Decoration::Offset, binding.members[i].offset, i);
    if (binding.members[i].type != UniformType::Mat4) continue;
    editor.decorate(type, members[i].is_row_major ? Decoration::RowMajor : Decoration::ColMajor, {},
                    i);
    editor.decorate(type, Decoration::MatrixStride, 16, i);
  }
  const bool is_push = binding.kind == BufferBinding::Kind::PushConstants;
  editor.declaration(variable).type =
      editor.pointer_type(is_push ? StorageClass::PushConstant : StorageClass::Uniform, type);
  editor.set_name(variable, is_push ? "hal_push" : "hal_uniforms");
}

}  // namespace

void pack_block(BlockUse vertex, BlockUse fragment, BufferBinding::Kind kind) {
  std::vector<ReflectedMember> members;
  std::map<std::string, int> indices;
  for (const BlockUse& use : {vertex, fragment}) {
    for (const auto& access : accesses(use)) {
      if (indices.emplace(access.second->member.name, 0).second) members.push_back(*access.second);
    }
  }
  if (members.empty()) return;
  std::ranges::sort(members, {}, [](const ReflectedMember& each) {
    return std::tie(each.member.offset, each.member.name);
  });

  BufferBinding binding{kind,
                        kind == BufferBinding::Kind::PushConstants ? "hal_Push" : "hal_Uniforms",
                        (vertex.declared ? vertex.declared : fragment.declared)->binding};
  for (const ReflectedMember& each : members) {
    const auto [size, alignment] = layout_of(each.member.type);
    const std::uint32_t offset = round_up(binding.size, alignment);
    indices[each.member.name] = static_cast<int>(binding.members.size());
    binding.members.push_back({each.member.name, each.member.type, offset});
    binding.size = offset + size;
  }
  binding.size = round_up(binding.size, 16);

  for (const BlockUse& use : {vertex, fragment}) {
    const auto found = accesses(use);
    if (found.empty()) continue;
    for (const auto& [chain, member] : found)
      chain->operands[1] = id(use.editor.int_constant(indices[member->member.name]));
    redeclare(use.editor, use.declared->variable, binding, members);
    use.binding = binding;
  }
}

}  // namespace halation::reflect
