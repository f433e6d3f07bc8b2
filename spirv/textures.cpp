#include "spirv/textures.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace halation::spirv {

bool is_texture_pointer(const Editor& module, Id type) {
  const Instruction& pointer = module.declaration(type);
  return pointer.op == Op::OpTypePointer &&
         module.declaration(pointer[1]).op == Op::OpTypeSampledImage;
}

std::vector<Slots> trace_textures(const Editor& module) {
  std::vector<Slots> slots(module.bound());
  for (const auto& [result, global] : module.globals()) {
    if (global.op != Op::OpVariable || !is_texture_pointer(module, global.type)) continue;
    const Word binding = module.decoration(result, Decoration::Binding).value_or(0);
    if (binding < std::numeric_limits<Slots>::digits) slots[result] = Slots{1} << binding;
  }
  std::map<Id, std::size_t> function_starts;
  for (std::size_t at = 0; at < module.code.size(); ++at) {
    if (module.code[at].op == Op::OpFunction) function_starts[module.code[at].result] = at;
  }
  // A function may come before its callers, so a parameter that grows needs another round.
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const Instruction& each : module.code) {
      if (each.op == Op::OpLoad || each.op == Op::OpCopyObject) slots[each.result] = slots[each[0]];
      if (each.op != Op::OpFunctionCall) continue;
      for (std::size_t i = 1; i < each.operands.size(); ++i) {
        if (slots[each[i]] == 0) continue;
        Slots& parameter = slots[module.code.at(function_starts.at(each[0]) + i).result];
        has_grown |= (slots[each[i]] & ~parameter) != 0;
        parameter |= slots[each[i]];
      }
    }
  }
  return slots;
}

// Structured code keeps a loop's blocks between its header and its merge block.
std::vector<std::size_t> implicit_samples_in_loops(const Editor& module) {
  std::set<Id> repeated_functions;
  std::vector<std::size_t> samples;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    samples.clear();
    std::set<Id> open_loops;
    bool is_repeated = false;
    for (std::size_t at = 0; at < module.code.size(); ++at) {
      const Instruction& each = module.code[at];
      if (each.op == Op::OpFunction) is_repeated = repeated_functions.contains(each.result);
      if (each.op == Op::OpLoopMerge) open_loops.insert(each[0]);
      if (each.op == Op::OpLabel) open_loops.erase(each.result);
      if (open_loops.empty() && !is_repeated) continue;
      if (each.op == Op::OpFunctionCall) has_grown |= repeated_functions.insert(each[0]).second;
      if (is_implicit_sample(each.op)) samples.push_back(at);
    }
  }
  return samples;
}

}  // namespace halation::spirv
