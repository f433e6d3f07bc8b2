#include "reflect/opaque_output.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace halation::reflect {

using namespace spirv;

bool has_opaque_output(const Editor& fragment) {
  const auto is_opaque_color = [&](const Instruction& value) {
    if (value.op != Op::OpCompositeConstruct && value.op != Op::OpConstantComposite) return false;
    const Instruction& type = fragment.declaration(value.type);
    return type.op == Op::OpTypeVector && type[1] == 4 &&
           fragment.declaration(type[0]).op == Op::OpTypeFloat &&
           fragment.constant_value(value.operands.back().value) == std::bit_cast<Word>(1.0F);
  };
  std::set<Id> colors;
  Id output = 0;
  for (const auto& [result, global] : fragment.globals()) {
    if (is_opaque_color(global)) colors.insert(result);
    if (global.op == Op::OpVariable && global[0] == word(StorageClass::Output) &&
        fragment.decoration(result, Decoration::Location) == 0)
      output = result;
  }
  for (const Instruction& each : fragment.code) {
    if (is_opaque_color(each)) colors.insert(each.result);
    const bool uses_output = std::ranges::any_of(
        each.operands, [&](Operand operand) { return operand.is_id && operand.value == output; });
    if (uses_output && each.op != Op::OpLoad &&
        !(each.op == Op::OpStore && colors.contains(each[1])))
      return false;
  }
  return output != 0;
}

}  // namespace halation::reflect
