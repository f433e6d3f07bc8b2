#include "targets/rewrites/constructs.hpp"

#include <utility>

namespace halation::targets::rewrites {

using namespace spirv;

std::set<Id> functions_running(const Editor& module, bool (*matches)(Op)) {
  std::set<Id> functions;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    Id function = 0;
    for (const Instruction& each : module.code) {
      if (each.op == Op::OpFunction) function = each.result;
      if (each.op == Op::OpFunctionCall ? functions.contains(each[0]) : matches(each.op))
        has_grown |= functions.insert(function).second;
    }
  }
  return functions;
}

// Structured code keeps a construct's blocks between its header and its merge block.
std::set<Id> constructs_running(const Editor& module, bool (*matches)(Op)) {
  const std::set<Id> functions = functions_running(module, matches);
  std::set<Id> constructs;
  std::set<Id> open;
  for (const Instruction& each : module.code) {
    if (each.op == Op::OpLabel) open.erase(each.result);
    if (each.op == Op::OpFunctionCall ? functions.contains(each[0]) : matches(each.op))
      constructs.merge(std::exchange(open, {}));
    if (each.op == Op::OpLoopMerge || each.op == Op::OpSelectionMerge) open.insert(each[0]);
  }
  return constructs;
}

}  // namespace halation::targets::rewrites
