#include "spirv/builder.hpp"

namespace halation::spirv {

Operand Builder::call(GLSLstd450 function, Id type, std::vector<Operand> arguments) {
  arguments.insert(arguments.begin(), {id(module.standard_library()), literal(function)});
  return emit(Op::OpExtInst, type, std::move(arguments));
}

Operand Builder::local_variable(Id type) {
  variables.push_back({Op::OpVariable,
                       module.pointer_type(StorageClass::Function, type),
                       module.new_id(),
                       {literal(StorageClass::Function)}});
  return id(variables.back().result);
}

void rewrite(Editor& module, const std::function<void(Instruction&, Builder&)>& visit) {
  Builder builder(module);
  std::vector<Instruction>& code = builder.code;
  code.reserve(module.code.size());
  std::size_t first_block = 0;
  for (Instruction& instruction : module.code) {
    visit(instruction, builder);
    if (instruction.op == Op::OpLabel && first_block == 0) first_block = code.size() + 1;
    if (instruction.op == Op::OpFunctionEnd) {
      code.insert(code.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_block, 0)),
                  builder.variables.begin(), builder.variables.end());
      builder.variables.clear();
    }
    code.push_back(std::move(instruction));
  }
  module.code = std::move(code);
}

void insert_before_returns(Editor& module, const std::function<void(Builder&)>& build) {
  const Id main = module.main_function();
  Id function = 0;
  rewrite(module, [&](const Instruction& instruction, Builder& builder) {
    if (instruction.op == Op::OpFunction) function = instruction.result;
    if (instruction.op == Op::OpReturn && function == main) build(builder);
  });
}

}  // namespace halation::spirv
