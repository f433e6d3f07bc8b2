#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {

using namespace spirv;

void build_aggregates_in_variables(Editor& module) {
  rewrite(module, [&](Instruction& instruction, Builder& builder) {
    if (instruction.op != Op::OpCompositeConstruct) return;
    const Op type = module.declaration(instruction.type).op;
    if (type != Op::OpTypeArray && type != Op::OpTypeStruct) return;
    const Operand variable = builder.local_variable(instruction.type);
    for (Word i = 0; i < instruction.operands.size(); ++i) {
      const Id pointer =
          module.pointer_type(StorageClass::Function, module.part_type(instruction.type, i));
      builder.store(builder.emit(Op::OpAccessChain, pointer,
                                 {variable, id(module.int_constant(static_cast<int>(i)))}),
                    instruction.operands[i]);
    }
    instruction = {Op::OpLoad, instruction.type, instruction.result, {variable}};
  });
}

void keep_stores_to_parameters(Editor& module) {
  std::set<Id> parameters;
  rewrite(module, [&](Instruction& each, Builder& builder) {
    if (each.op == Op::OpFunctionParameter) parameters.insert(each.result);
    if (each.op != Op::OpStore || !parameters.contains(each[0])) return;
    const Instruction* constant = module.global(each[1]);
    if (constant != nullptr && module.declaration(constant->type).op == Op::OpTypeArray)
      each.operands[1] = builder.emit(Op::OpCopyObject, constant->type, {each.operands[1]});
  });
}

}  // namespace halation::targets::rewrites
