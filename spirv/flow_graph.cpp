#include "spirv/flow_graph.hpp"

namespace halation::spirv {

FlowGraph::FlowGraph(const Editor& module) : block_of_(module.bound(), kNowhere) {
  Id function = 0;
  std::vector<Index> open;
  for (Index at = 0; at < module.code.size(); ++at) {
    const Instruction& each = module.code[at];
    const auto next_block = static_cast<Index>(blocks.size());
    switch (each.op) {
      case Op::OpFunction:
        function = each.result;
        block_of_[function] = next_block;
        open.clear();
        continue;
      case Op::OpFunctionParameter:
      case Op::OpFunctionEnd: continue;
      case Op::OpLabel:
        if (!open.empty() && blocks[open.back()].merge == each.result) open.pop_back();
        block_of_[each.result] = next_block;
        blocks.push_back({function, at, at, 0, 0, open.empty() ? kNowhere : open.back()});
        continue;
      case Op::OpLoopMerge: blocks.at(next_block - 1).continue_target = each[1]; [[fallthrough]];
      case Op::OpSelectionMerge:
        blocks.at(next_block - 1).merge = each[0];
        open.push_back(next_block - 1);
        continue;
      default: blocks.at(next_block - 1).terminator = at;
    }
  }
}

Id successor_for(const Instruction& terminator, Word value) {
  if (terminator.op == Op::OpBranchConditional) return terminator[value != 0 ? 1 : 2];
  for (std::size_t i = 2; i < terminator.operands.size(); i += 2) {
    if (terminator[i] == value) return terminator[i + 1];
  }
  return terminator[1];
}

}  // namespace halation::spirv
