#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {

using namespace spirv;

void push_constants_to_buffer(reflect::VariantStage& stage) {
  Editor& module = stage.module;
  std::vector<Id> blocks;
  for (const auto& [result, global] : module.globals()) {
    if (global.op != Op::OpVariable) continue;
    if (global[0] == word(StorageClass::Uniform) || global[0] == word(StorageClass::PushConstant))
      blocks.push_back(result);
  }
  const auto make_uniform = [&](Instruction& pointer) {
    if (module.declaration(pointer.type)[0] != word(StorageClass::PushConstant)) return;
    pointer.type = module.pointer_type(StorageClass::Uniform, module.pointee(pointer.type));
  };
  for (const Id block : blocks) {
    Instruction& variable = module.declaration(block);
    module.remove_decorations(block);
    module.decorate(block, Decoration::DescriptorSet, 0);
    module.decorate(block, Decoration::Binding, variable[0] == word(StorageClass::Uniform) ? 0 : 1);
    make_uniform(variable);
    variable.operands[0] = literal(StorageClass::Uniform);
  }
  for (Instruction& instruction : module.code) {
    if (instruction.is_access_chain()) make_uniform(instruction);
  }
  if (stage.bindings.uniforms) stage.bindings.uniforms->slot = 0;
  if (stage.bindings.push_constants) {
    stage.bindings.push_constants->kind = BufferBinding::Kind::Buffer;
    stage.bindings.push_constants->slot = 1;
  }
}

}  // namespace halation::targets::rewrites
