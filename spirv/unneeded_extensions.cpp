#include "spirv/unneeded_extensions.hpp"

#include <algorithm>

namespace halation::spirv {
namespace {

// Returns whether the module declared the extension.
bool remove_extension(Editor& module, std::string_view name) {
  return std::erase_if(module.header, [&](const Instruction& each) {
           return each.op == Op::OpExtension && each.text(0) == name;
         }) > 0;
}

}  // namespace

void remove_unneeded_extensions(Editor& module) {
  if (remove_extension(module, "SPV_EXT_descriptor_indexing")) {
    module.remove_decoration(Decoration::NonUniform);
    std::erase(module.header,
               Instruction{Op::OpCapability, 0, 0, {literal(spv::Capability::ShaderNonUniform)}});
  }
  const auto import = std::ranges::find_if(module.header, [](const Instruction& each) {
    return each.op == Op::OpExtInstImport && each.text(0) == "NonSemantic.DebugPrintf";
  });
  if (import == module.header.end()) return;
  const Id library = import->result;
  module.header.erase(import);
  remove_extension(module, "SPV_KHR_non_semantic_info");
  std::erase_if(module.code, [&](const Instruction& each) {
    return each.op == Op::OpExtInst && each[0] == library;
  });
}

}  // namespace halation::spirv
