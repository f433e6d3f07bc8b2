#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

// Adds a function that only discards. A `discard` ends its block, so no `return` can follow it, but
// one can follow a call to this function.
void add_discarding_function(Editor& module, Id function) {
  const Id nothing = module.declare({Op::OpTypeVoid});
  const Id type = module.declare({Op::OpTypeFunction, 0, 0, {id(nothing)}});
  module.set_name(function, "hal_discard");
  module.code.insert(module.code.end(),
                     {{Op::OpFunction, nothing, function, {literal(0), id(type)}},
                      {Op::OpLabel, 0, module.new_id()},
                      {Op::OpKill},
                      {Op::OpFunctionEnd}});
}

}  // namespace

void return_on_every_path(Editor& module) {
  std::set<Id> undefined;
  for (const auto& [result, global] : module.globals()) {
    if (global.op == Op::OpUndef) undefined.insert(result);
  }
  Id result_type = 0;
  Id discard = 0;
  rewrite(module, [&](Instruction& instruction, Builder& builder) {
    if (instruction.op == Op::OpFunction) result_type = instruction.type;
    if (instruction.op == Op::OpUndef) undefined.insert(instruction.result);
    if (instruction.op == Op::OpTerminateInvocation) instruction.op = Op::OpKill;
    const bool lacks_value =
        instruction.op == Op::OpKill || instruction.op == Op::OpUnreachable ||
        (instruction.op == Op::OpReturnValue && undefined.contains(instruction[0]));
    if (!lacks_value || module.declaration(result_type).op == Op::OpTypeVoid) return;
    if (instruction.op == Op::OpKill) {
      if (discard == 0) discard = module.new_id();
      builder.emit(Op::OpFunctionCall, module.declare({Op::OpTypeVoid}), {id(discard)});
    }
    instruction = {Op::OpReturnValue, 0, 0, {id(module.null_constant(result_type))}};
  });
  if (discard != 0) add_discarding_function(module, discard);
}

void drop_control_flow_hints(Editor& module) {
  for (Instruction& instruction : module.code) {
    if (instruction.op != Op::OpLoopMerge && instruction.op != Op::OpSelectionMerge) continue;
    instruction.operands.resize(instruction.op == Op::OpLoopMerge ? 2 : 1);
    instruction.operands.push_back(literal(0));
  }
}

}  // namespace halation::targets::rewrites
