#include <spirv_hlsl.hpp>

#include "core/text.hpp"
#include "spirv/indices.hpp"
#include "targets/cross.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets {

CompiledAst<Hlsl> emit(reflect::VariantStage stage, Hlsl target, const SamplerKey& samplers) {
  if (!samplers.has_mipmaps_in_loops) rewrites::sample_level_zero_in_loops(stage.module);
  rewrite_for_text(stage);
  rewrites::write_results_to_variables(stage.module);
  rewrites::build_aggregates_in_variables(stage.module);
  rewrites::select_indexed_components(stage.module);
  // Unrolling may reveal a bad index. The rewrite above has dropped writes past a vector's end.
  spirv::clamp_indices(stage.module);
  rewrites::fold_float_bits(stage.module);
  rewrites::guard_integer_divisors(stage.module);
  rewrites::snap_interpolation_offsets(stage.module);
  rewrites::inverse_hyperbolics_to_logarithms(stage.module);
  rewrites::split_gather_offsets(stage.module);
  rewrites::gathers_to_samples(stage.module, /*integers_only=*/target.shader_model >= 50);
  rewrites::integer_samples_to_fetches(stage.module, samplers.integer_wraps);
  rewrites::end_loops_with_breaks(stage.module);
  rewrites::roll_repeated_calls(stage.module);
  rewrites::keep_loops_with_derivatives(stage.module);

  spirv_cross::CompilerHLSL compiler(stage.module.write());
  spirv_cross::CompilerGLSL::Options common;
  // Direct3D's compiler rejects a read of a variable that may be uninitialised.
  common.force_zero_initialized_variables = true;
  compiler.set_common_options(common);
  spirv_cross::CompilerHLSL::Options options;
  options.shader_model = static_cast<std::uint32_t>(target.shader_model);
  options.point_size_compat = true;
  options.point_coord_compat = true;
  compiler.set_hlsl_options(options);
  std::string code = compiler.compile();
  // SPIRV-Cross 1.3.239 misspells this function.
  replace_all(code, "EvaluateAttributeAtCentroid(", "EvaluateAttributeCentroid(");
  return {std::move(code), "main", std::move(stage.bindings)};
}

}  // namespace halation::targets
