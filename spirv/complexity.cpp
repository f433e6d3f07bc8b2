#include "spirv/complexity.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::spirv {
namespace {

struct Function {
  std::size_t instructions = 0;  // Once measured, these three take the callees into account.
  std::size_t blocks = 0;
  std::size_t call_depth = 1;
  std::vector<Id> callees;
  bool is_measured = false;
};

Result<> measure(std::map<Id, Function>& functions, Function& function, std::size_t depth) {
  const auto too_deep = [] {
    return error(Code::Limit, "function calls nest deeper than the limit of {}",
                 limits::kCallDepth);
  };
  if (function.is_measured) return {};
  if (depth > limits::kCallDepth) return too_deep();
  std::size_t callee_blocks = 0;
  for (const Id id : function.callees) {
    Function& callee = functions[id];
    RETURN_IF_FAILED(measure(functions, callee, depth + 1));
    function.instructions += callee.instructions;
    function.call_depth = std::max(function.call_depth, callee.call_depth + 1);
    callee_blocks = std::max(callee_blocks, callee.blocks);
  }
  function.blocks += callee_blocks;
  function.is_measured = true;
  if (function.call_depth > limits::kCallDepth) return too_deep();
  if (function.blocks > limits::kBranchDepth) {
    return error(Code::Limit,
                 "a function and those it calls branch into more than the limit of {} blocks",
                 limits::kBranchDepth);
  }
  if (function.instructions > limits::kInlinedInstructions) {
    return error(Code::Limit,
                 "with every call expanded, the shader is longer than the limit of {} instructions",
                 limits::kInlinedInstructions);
  }
  return {};
}

Result<std::map<Id, Function>> measure_all(const Editor& module) {
  std::map<Id, Function> functions;
  Function* current = nullptr;
  for (const Instruction& instruction : module.code) {
    if (instruction.op == Op::OpFunction || current == nullptr)
      current = &functions[instruction.result];
    ++current->instructions;
    if (instruction.op == Op::OpLabel) ++current->blocks;
    if (instruction.op == Op::OpFunctionCall) current->callees.push_back(instruction[0]);
  }
  for (auto& entry : functions) RETURN_IF_FAILED(measure(functions, entry.second, 1));
  return functions;
}

// Checks the sizes of arrays and structs, including lengths that only glslang could evaluate. One
// pass is enough, since glslang numbers a type after its parts.
Result<> check_types(const Editor& module) {
  std::map<Id, std::uint64_t> parts;
  const auto parts_of = [&](Id type) { return parts.contains(type) ? parts[type] : 1; };
  for (const auto& [result, type] : module.globals()) {
    std::uint64_t count = 0;
    if (type.op == Op::OpTypeArray) {
      const Instruction& length = module.declaration(type[1]);
      if (length.op != Op::OpConstant)
        return error(Code::Unsupported,
                     "an array's length depends on a specialisation constant in a way that cannot "
                     "be worked out");
      count = parts_of(type[0]) * length[0];
    } else if (type.op == Op::OpTypeStruct) {
      for (const Operand& member : type.operands) count += parts_of(member.value);
    } else {
      continue;
    }
    if (count > limits::kValueParts) return too_many_parts();
    parts[result] = count;
  }
  return {};
}

}  // namespace

Diagnostic too_many_parts() {
  return error(
      Code::Limit,
      "an array or a struct has more than the limit of {} parts; put large tables in a texture",
      limits::kValueParts);
}

Result<> check_complexity(const Editor& module) {
  RETURN_IF_FAILED(check_types(module));
  RETURN_IF_FAILED(measure_all(module));
  return {};
}

std::map<Id, std::size_t> inlined_sizes(const Editor& module) {
  std::map<Id, std::size_t> sizes;
  if (const auto functions = measure_all(module)) {
    for (const auto& [id, function] : *functions) sizes[id] = function.instructions;
  }
  return sizes;
}

}  // namespace halation::spirv
