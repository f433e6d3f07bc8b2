#include <algorithm>

#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {

using namespace spirv;

void index_output_through_variable(Editor& module) {
  const auto indexing = std::ranges::find_if(module.code, [&](const Instruction& chain) {
    const Instruction* base = chain.is_access_chain() ? module.global(chain[0]) : nullptr;
    return base != nullptr && (*base)[0] == word(StorageClass::Output) &&
           module.width_of(module.pointee(base->type)) > 1 && !module.constant_value(chain[1]);
  });
  if (indexing == module.code.end() ||
      module.entry_point()[0] != word(spv::ExecutionModel::Fragment))
    return;
  const Operand output = indexing->operands[0];
  const Id type = module.pointee(module.declaration(output.value).type);
  const Operand variable = id(module.add_global({Op::OpVariable,
                                                 module.pointer_type(StorageClass::Private, type),
                                                 0,
                                                 {literal(StorageClass::Private)}}));
  for (Instruction& instruction : module.code) {
    std::ranges::replace(instruction.operands, output, variable);
    if (instruction.is_access_chain() && instruction.operands[0] == variable)
      instruction.type =
          module.pointer_type(StorageClass::Private, module.pointee(instruction.type));
  }
  insert_before_returns(module, [&](Builder& builder) {
    builder.store(output, builder.emit(Op::OpLoad, type, {variable}));
  });
}

}  // namespace halation::targets::rewrites
