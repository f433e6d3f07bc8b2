#include "targets/rewrites/texture_arguments.hpp"

#include "spirv/builder.hpp"

namespace halation::targets::rewrites {

using namespace spirv;

void pass_beside_textures(Editor& module, const std::function<bool(Id type)>& is_chosen,
                          std::map<Id, Operand>& companions) {
  rewrite(module, [&](Instruction& each, Builder& builder) {
    std::vector<Operand>& operands = each.operands;
    if (each.op == Op::OpFunction) {
      Instruction type{Op::OpTypeFunction};
      for (const Operand& part : module.declaration(each[1]).operands) {
        if (is_chosen(part.value)) type.operands.push_back(id(module.int_type()));
        type.operands.push_back(part);
      }
      operands[1] = id(module.declare(type));
    } else if (each.op == Op::OpFunctionParameter && is_chosen(each.type)) {
      companions[each.result] = builder.emit(Op::OpFunctionParameter, module.int_type(), {});
    } else if (each.op == Op::OpFunctionCall) {
      for (auto argument = operands.begin(); argument != operands.end(); ++argument) {
        if (companions.contains(argument->value))
          argument = operands.insert(argument, companions[argument->value]) + 1;
      }
    } else if ((each.op == Op::OpLoad || each.op == Op::OpCopyObject) &&
               companions.contains(each[0])) {
      companions[each.result] = companions[each[0]];
    }
  });
}

}  // namespace halation::targets::rewrites
