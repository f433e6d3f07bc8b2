#include "targets/rewrites/constructs.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;
using spv::ImageOperandsMask;

// Calls `visit` with each instruction that a loop repeats. Structured code keeps a loop's blocks
// between its header and its merge block.
template <class Visit>
void for_each_in_loop(Editor& module, const std::set<Id>& repeated_functions, Visit visit) {
  std::set<Id> open_loops;
  Id function = 0;
  for (Instruction& instruction : module.code) {
    if (instruction.op == Op::OpFunction) function = instruction.result;
    if (instruction.op == Op::OpLoopMerge) open_loops.insert(instruction[0]);
    if (instruction.op == Op::OpLabel) open_loops.erase(instruction.result);
    if (!open_loops.empty() || repeated_functions.contains(function)) visit(instruction);
  }
}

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

}  // namespace

void keep_loops_with_derivatives(Editor& module) {
  const std::set<Id> with_derivatives = constructs_running(module, takes_derivatives);
  for (Instruction& merge : module.code) {
    if (merge.op == Op::OpLoopMerge && with_derivatives.contains(merge[0]))
      merge.operands[2] = literal(spv::LoopControlMask::DontUnroll);
  }
}

std::set<Id> sample_level_zero_in_loops(Editor& module) {
  std::set<Id> repeated;
  // A function that is called in a loop repeats too, and so do the functions that it calls.
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for_each_in_loop(module, repeated, [&](const Instruction& each) {
      if (each.op == Op::OpFunctionCall) has_grown |= repeated.insert(each[0]).second;
    });
  }
  std::vector<Id> loaded_from(module.bound());
  for (const Instruction& each : module.code) {
    if (each.op == Op::OpLoad) loaded_from[each.result] = each[0];
  }
  std::set<Id> variables;
  for_each_in_loop(module, repeated, [&](Instruction& each) {
    if (each.op != Op::OpImageSampleImplicitLod && each.op != Op::OpImageSampleProjImplicitLod)
      return;
    variables.insert(loaded_from[each[0]]);
    make_explicit(module, each);
  });
  return variables;
}

}  // namespace halation::targets::rewrites
