#include "reflect/spirv/printing.hpp"

#include <algorithm>

namespace halation::spirv {

void remove_debug_printing(Editor& module) {
  const auto import = std::ranges::find_if(module.header, [](const Instruction& each) {
    return each.op == Op::OpExtInstImport && each.text(0) == "NonSemantic.DebugPrintf";
  });
  if (import == module.header.end()) return;
  const Id library = import->result;
  std::erase_if(module.code, [&](const Instruction& each) {
    return each.op == Op::OpExtInst && each[0] == library;
  });
  std::erase_if(module.header, [&](const Instruction& each) {
    return each.result == library ||
           (each.op == Op::OpExtension && each.text(0) == "SPV_KHR_non_semantic_info");
  });
}

}  // namespace halation::spirv
