#include <spirv_glsl.hpp>

#include "targets/cross.hpp"
#include "targets/packing_functions.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets {

CompiledAst<Glsl> emit(reflect::VariantStage stage, Glsl target) {
  rewrite_for_text(stage);
  // Browsers on Windows turn WebGL's code into HLSL, for Direct3D's compiler.
  if (target.es && target.version == 300) {
    rewrites::fold_float_bits(stage.module);
    rewrites::roll_repeated_calls(stage.module);
  }
  if (target.es) {
    rewrites::cancel_perspective(stage.module);
    rewrites::index_output_through_variable(stage.module);
  }
  if (target.version < (target.es ? 310 : 430)) rewrites::wrap_inner_arrays(stage.module);
  if (target.version < (target.es ? 320 : 400)) {
    rewrites::split_gather_offsets(stage.module);
    rewrites::fma_to_arithmetic(stage.module);
  }
  if (target.version < (target.es ? 310 : 400)) rewrites::gathers_to_samples(stage.module);

  spirv_cross::CompilerGLSL compiler(stage.module.write());
  spirv_cross::CompilerGLSL::Options options;
  options.version = static_cast<std::uint32_t>(target.version);
  options.es = target.es;
  options.enable_420pack_extension = false;
  options.vertex.support_nonzero_base_instance = false;
  options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
  options.fragment.default_int_precision = spirv_cross::CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);
  if (const std::string functions = missing_packing_functions(stage.module, target);
      !functions.empty())
    compiler.add_header_line(functions);
  return {compiler.compile(), "main", std::move(stage.bindings)};
}

}  // namespace halation::targets
