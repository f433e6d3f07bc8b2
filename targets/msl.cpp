#include <spirv_msl.hpp>

#include "targets/cross.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets {

CompiledAst<Msl> emit(reflect::VariantStage stage, Msl target) {
  rewrite_for_text(stage);
  rewrites::write_results_to_variables(stage.module);
  rewrites::bool_members_to_integers(stage.module);
  rewrites::split_gather_offsets(stage.module);

  spirv_cross::CompilerMSL compiler(stage.module.write());
  spirv_cross::CompilerMSL::Options options;
  const auto version = static_cast<std::uint32_t>(target.version);
  options.set_msl_version(version / 10, version % 10);
  options.enable_decoration_binding = true;
  options.enable_point_size_builtin = false;
  // A pass has no depth buffer, and Metal then refuses a shader that writes depth.
  options.enable_frag_depth_builtin = false;
  // Metal rejects an output with fewer components than its target.
  options.pad_fragment_output_components = true;
  compiler.set_msl_options(options);
  // Metal is C++, whose compiler may drop any code that leads to reading an unset variable.
  spirv_cross::CompilerGLSL::Options common = compiler.get_common_options();
  common.force_zero_initialized_variables = true;
  compiler.set_common_options(common);
  compiler.set_fragment_output_components(0, 4);
  return {compiler.compile(), "main0", std::move(stage.bindings)};
}

}  // namespace halation::targets
