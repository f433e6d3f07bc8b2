#include "spirv/dead_code.hpp"

#include "spirv/branches.hpp"
#include "spirv/liveness.hpp"

namespace halation::spirv {
namespace {

void keep_only(Editor& module, const std::vector<bool>& is_kept) {
  std::vector<Instruction> kept;
  kept.reserve(module.code.size());
  for (std::size_t at = 0; at < module.code.size(); ++at) {
    if (is_kept[at]) kept.push_back(std::move(module.code[at]));
  }
  module.code = std::move(kept);
}

// Removes each parameter that is not live from its function's type and from every call.
void drop_dead_parameters(Editor& module, const std::vector<bool>& is_live) {
  std::vector<Instruction>& code = module.code;
  const auto keep_live = [&](std::vector<Operand>& operands, Index function) {
    std::size_t kept = 1;
    for (std::size_t i = 1; i < operands.size(); ++i) {
      if (is_live.at(function + i)) operands[kept++] = operands[i];
    }
    operands.resize(kept);
  };
  std::vector<Index> positions(module.bound());
  for (Index at = 0; at < code.size(); ++at) {
    if (code[at].op != Op::OpFunction) continue;
    positions[code[at].result] = at;
    std::vector<Operand> signature = module.declaration(code[at][1]).operands;
    keep_live(signature, at);
    code[at].operands[1] = id(module.declare({Op::OpTypeFunction, 0, 0, std::move(signature)}));
  }
  for (Instruction& each : code) {
    if (each.op == Op::OpFunctionCall) keep_live(each.operands, positions[each[0]]);
  }
}

}  // namespace

std::vector<bool> remove_dead_code(Editor& module) {
  Liveness liveness = find_live_code(module, ControlFlow::Keep);
  keep_only(module, liveness.is_live);
  return std::move(liveness.is_used);
}

void remove_dead_control_flow(Editor& module) {
  std::vector<bool> is_kept = find_live_code(module, ControlFlow::IfNeeded).is_live;
  drop_dead_parameters(module, is_kept);
  for (const Block& block : FlowGraph(module).blocks) {
    if (block.merge != 0 && !is_kept[block.terminator])
      module.code[block.terminator] = {Op::OpBranch, 0, 0, {id(block.merge)}};
    is_kept[block.label] = is_kept[block.terminator] = true;
  }
  for (std::size_t at = 0; at < module.code.size(); ++at) {
    const Op op = module.code[at].op;
    if (op == Op::OpFunction || op == Op::OpFunctionEnd) is_kept[at] = true;
  }
  keep_only(module, is_kept);
  remove_dead_branches(module);
}

}  // namespace halation::spirv
