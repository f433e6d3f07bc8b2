#include <algorithm>

#include "spirv/flow_graph.hpp"
#include "spirv/textures.hpp"
#include "targets/rewrites/constructs.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;
using spv::ImageOperandsMask;

void make_explicit(Editor& module, Instruction& sample) {
  std::vector<Operand>& operands = sample.operands;
  if (operands.size() == 2) operands.push_back(literal(0));
  // The Lod operand replaces any Bias operand. Either comes first among the image operands.
  if ((operands[2].value & word(ImageOperandsMask::Bias)) != 0)
    operands.erase(operands.begin() + 3);
  operands[2].value =
      (operands[2].value & ~word(ImageOperandsMask::Bias)) | word(ImageOperandsMask::Lod);
  operands.insert(operands.begin() + 3, id(module.float_constant(0)));
  sample.op = sample.op == Op::OpImageSampleImplicitLod ? Op::OpImageSampleExplicitLod
                                                        : Op::OpImageSampleProjExplicitLod;
}

bool takes_derivatives(Op op) {
  return (op >= Op::OpDPdx && op <= Op::OpFwidthCoarse) || op == Op::OpImageSampleImplicitLod ||
         op == Op::OpImageSampleProjImplicitLod || op == Op::OpImageQueryLod;
}

bool holds_array(const Editor& module, Id type) {
  const Instruction& declared = module.declaration(type);
  if (declared.op != Op::OpTypeStruct) return declared.op == Op::OpTypeArray;
  return std::ranges::any_of(declared.operands,
                             [&](Operand member) { return holds_array(module, member.value); });
}

// Returns, for each position in the code, how many earlier instructions may write to an array.
std::vector<Index> count_array_writes(const Editor& module) {
  std::vector<Id> types = module.result_types();
  std::vector<Index> counts{0};
  for (const Instruction& each : module.code) {
    // A part of a variable counts as the whole variable.
    if (each.is_access_chain()) types[each.result] = types[each[0]];
    const bool writes =
        each.op == Op::OpFunctionCall ||
        (each.op == Op::OpStore && holds_array(module, module.pointee(types[each[0]])));
    counts.push_back(counts.back() + (writes ? 1 : 0));
  }
  return counts;
}

}  // namespace

void end_loops_with_breaks(Editor& module) {
  const FlowGraph graph(module);
  const std::vector<Index> array_writes = count_array_writes(module);
  std::map<Id, int> jumps;
  for (const Block& block : graph.blocks)
    for_each_successor(module.code[block.terminator], [&](Id label) { ++jumps[label]; });

  std::set<Index> tests;
  for (const Block& block : graph.blocks) {
    const Instruction& branch = module.code[block.terminator];
    if (branch.op != Op::OpBranchConditional || block.merge != 0 || block.enclosing == kNowhere)
      continue;
    const Block& loop = graph.blocks[block.enclosing];
    const bool is_at_top = graph.block_of(branch[1]) > block.enclosing && branch[2] == loop.merge;
    if (!loop.is_loop_header() || !is_at_top || jumps[loop.merge] < 2) continue;
    const Index end = graph.blocks[graph.block_of(loop.merge)].label;
    if (array_writes[end] > array_writes[loop.label]) tests.insert(block.terminator);
  }

  Index at = 0;
  rewrite(module, [&](Instruction& test, Builder& builder) {
    if (!tests.contains(at++)) return;
    const Operand body = test.operands[1];
    const Id leave = module.new_id();
    builder.code.insert(builder.code.end(),
                        {{Op::OpSelectionMerge, 0, 0, {body, literal(0)}},
                         {Op::OpBranchConditional, 0, 0, {test.operands[0], body, id(leave)}},
                         {Op::OpLabel, 0, leave}});
    test = {Op::OpBranch, 0, 0, {test.operands[2]}};
  });
}

void keep_loops_with_derivatives(Editor& module) {
  const std::set<Id> with_derivatives = constructs_running(module, takes_derivatives);
  for (Instruction& merge : module.code) {
    if (merge.op == Op::OpLoopMerge && with_derivatives.contains(merge[0]))
      merge.operands[2] = literal(spv::LoopControlMask::DontUnroll);
  }
}

void sample_level_zero_in_loops(Editor& module) {
  for (const std::size_t at : implicit_samples_in_loops(module))
    make_explicit(module, module.code[at]);
}

}  // namespace halation::targets::rewrites
