#include "spirv/code_index.hpp"

namespace halation::spirv {
namespace {

bool is_writable_pointer(const Editor& module, Id type) {
  const Instruction& declared = module.declaration(type);
  return declared.op == Op::OpTypePointer &&
         (declared[0] == word(StorageClass::Function) ||
          declared[0] == word(StorageClass::Private) || declared[0] == word(StorageClass::Output));
}

}  // namespace

CodeIndex::CodeIndex(const Editor& module)
    : code(module.code),
      graph(module),
      blocks(code.size(), kNowhere),
      definitions(module.bound(), kNowhere),
      owners(module.bound()),
      functions_of_parameters(module.bound()),
      writes(module.bound()),
      jumps(module.bound()),
      calls(module.bound()),
      returns(module.bound()) {
  for (Index index = 0; const Block& block : graph.blocks) {
    for (Index at = block.label; at <= block.terminator; ++at) blocks[at] = index;
    const Instruction& terminator = code[block.terminator];
    for_each_successor(terminator, [&](Id label) { jumps.add(label, block.terminator); });
    if (terminator.op == Op::OpReturn || terminator.op == Op::OpReturnValue)
      returns.add(block.function, block.terminator);
    ++index;
  }
  for (const auto& [result, global] : module.globals()) {
    if (global.op == Op::OpVariable && is_writable_pointer(module, global.type))
      owners[result] = result;
  }
  Id function = 0;
  for (Index at = 0; at < code.size(); ++at) {
    const Instruction& each = code[at];
    const bool is_parameter = each.op == Op::OpFunctionParameter;
    definitions[each.result] = at;
    if (each.op == Op::OpFunction) function = each.result;
    if (is_parameter) functions_of_parameters[each.result] = function;
    if (each.op == Op::OpVariable || (is_parameter && is_writable_pointer(module, each.type)))
      owners[each.result] = each.result;
    if (each.is_access_chain()) owners[each.result] = owners[each[0]];
    if (each.op == Op::OpStore && owners[each[0]] != 0) writes.add(owners[each[0]], at);
    if (each.op != Op::OpFunctionCall) continue;
    calls.add(each[0], at);
    for (const Operand argument : each.operands) {
      if (owners[argument.value] != 0) writes.add(owners[argument.value], at);
    }
  }
}

}  // namespace halation::spirv
