#include "targets/rewrites/rewrites.hpp"

namespace halation::rewrites {

using namespace spirv;

void build_aggregates_in_variables(Editor& module) {
  const auto local_pointer = [&](Id type) {
    return module.pointer_type(StorageClass::Function, type);
  };
  std::vector<Instruction> code;
  std::vector<Instruction> variables;
  std::size_t first_block = 0;
  for (Instruction& instruction : module.code) {
    const Op type = instruction.op == Op::OpCompositeConstruct ? module.global(instruction.type)->op
                                                               : Op::OpNop;
    if (type == Op::OpTypeArray || type == Op::OpTypeStruct) {
      const Id variable = module.emit(variables, Op::OpVariable, local_pointer(instruction.type),
                                      {literal(StorageClass::Function)});
      for (Word i = 0; i < instruction.operands.size(); ++i) {
        const Id part = module.emit(code, Op::OpAccessChain,
                                    local_pointer(module.part_type(instruction.type, i)),
                                    {id(variable), id(module.int_constant(static_cast<int>(i)))});
        code.push_back({Op::OpStore, 0, 0, {id(part), instruction.operands[i]}});
      }
      instruction = {Op::OpLoad, instruction.type, instruction.result, {id(variable)}};
    }
    if (instruction.op == Op::OpLabel && first_block == 0) first_block = code.size() + 1;
    if (instruction.op == Op::OpFunctionEnd) {
      code.insert(code.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_block, 0)),
                  variables.begin(), variables.end());
      variables.clear();
    }
    code.push_back(std::move(instruction));
  }
  module.code = std::move(code);
}

}  // namespace halation::rewrites
