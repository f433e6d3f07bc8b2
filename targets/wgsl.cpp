#include "targets/cross.hpp"
#include "targets/rewrites/rewrites.hpp"
#include "targets/wgsl/functions.hpp"

namespace halation::targets {

CompiledAst<Wgsl> emit(reflect::VariantStage stage, Wgsl /*target*/, const SamplerKey& samplers) {
  using spirv::Op;
  rewrite_for_text(stage);
  rewrites::phis_to_variables(stage.module);
  rewrites::fold_float_bits(stage.module);
  rewrites::split_gather_offsets(stage.module);
  rewrites::gathers_to_samples(stage.module, /*integers_only=*/true);
  rewrites::integer_samples_to_fetches(stage.module, samplers.integer_wraps);

  // Writing drops the unused declarations, and numbers the rest in order.
  spirv::Editor module = *spirv::Editor::parse(stage.module.write());
  const bool is_vertex = module.entry_point()[0] == spirv::word(spv::ExecutionModel::Vertex);
  const spirv::FlowGraph graph(module);
  wgsl::Symbols symbols(module);
  std::string functions;
  auto start = module.code.cbegin();
  for (auto each = start; each != module.code.cend(); ++each) {
    if (each->op == Op::OpFunction) start = each;
    if (each->op == Op::OpFunctionEnd)
      functions += wgsl::function_text(symbols, graph, {start, each});
  }
  // Presets sample within branches, as GLSL lets them.
  std::string code = is_vertex ? "" : "diagnostic(off, derivative_uniformity);\n\n";
  code += symbols.declarations() + functions + wgsl::entry_point_text(symbols, is_vertex);
  return {std::move(code), "main", std::move(stage.bindings)};
}

}  // namespace halation::targets
